# Right means: the fewest points, whatever the stock holds.
title: Drop the dearest card
weight: 1
explanation: >
  A loose ace costs 1, a number its value, and J, Q and K 10 each. With no melds, the king has
  to go, and the queen on the pile is no better. The round ends with this turn, so your loose
  cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, As 2h 4d 3c 6s 5h Kd]
    top: 7c
    stock: Qc Ah
    moves: [stock discard Qc]
    expect:
      moves: [stock discard Kd]
