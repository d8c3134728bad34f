# Right means: the fewest points, whatever the stock holds.
title: A taken card cannot go back
weight: 1
explanation: >
  The card that you take from the pile cannot be discarded in the same turn, so that king would
  stay in your hand. A card from the stock can go straight out. The round ends with this turn,
  so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, As 2h 3d 4c 2s Ah 5d]
    top: 7s
    stock: Kc Qh
    moves: [stock discard Kc]
    expect:
      moves: [stock discard Qh]
