# Right means: the fewest points, whatever the stock holds.
title: Put the joker where it saves most
weight: 2
explanation: >
  The joker could make a run of the 2 and 3, or a set of the kings. With the kings it saves 20
  points, and then the dearest loose card is the 7. The round ends with this turn, so your loose
  cards are your score.
rules: {preset: classic, jokers: 2, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, XX 2h 3h Kc Kd 7s 5d]
    top: 6h
    stock: Qs 4c
    moves: [stock discard Qs]
    expect:
      moves: [stock discard 7s]
