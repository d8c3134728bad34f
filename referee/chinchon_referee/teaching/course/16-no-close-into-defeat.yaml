# Right means: anything but a certain defeat.
title: Do not close into defeat
weight: 3
explanation: >
  You have 97 points. A close is legal, but its 5 points would take you past 100 and lose the
  match. Closing is a choice: look at the totals in `round_start`, and play on.
rules: classic
seats: [{name: Rival}, {bot: student}]
scores: [20, 97]
rounds:
  - hands: [any, 4d 5d 6d Ks Kh Kc 5s]
    top: 2h
    stock: Qh 7c
    moves: [stock discard Qh]
    expect:
      moves: [any discard]
