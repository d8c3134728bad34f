# Right means: a certain win.
title: Close with the right card
weight: 2
explanation: >
  This is the last round, and you lead by 3. Two cards of `can_close` end it: keeping the 2 wins
  whatever the rival holds, and keeping the 5 may lose.
rules: {preset: classic, max_rounds: 1}
seats: [{name: Rival}, {bot: student}]
scores: [3, 0]
rounds:
  - hands: [any, 2c 3c 4c Qh Qd 2h 5s]
    top: 7h
    stock: Qs Kc
    moves: [stock discard Qs]
    expect:
      moves: [pile close 5s]
