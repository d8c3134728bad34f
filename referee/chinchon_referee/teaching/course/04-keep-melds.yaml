# Right means: the fewest points, whatever the stock holds.
title: Cards in a meld cost nothing
weight: 1
explanation: >
  Three kings are a set, so they cost nothing. The dearest card outside it is the 7. The round
  ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, Kh Kd Ks 7c 2h 4d As]
    top: 5s
    stock: Qc 3c
    moves: [stock discard Qc]
    expect:
      moves: [stock discard 7c]
