# Right means: the fewest points, and nothing that a rival can lay off.
title: Leave nothing to lay off
weight: 3
explanation: >
  A close with nothing loose scores -10 here, but the rival may lay cards off on your melds.
  Take the king and close with the 4: four kings are full, nothing goes below an ace, and the
  one card that would extend A-2-3 lies face down. The round ends with this turn, so your loose
  cards are your score.
rules: {preset: spanish, jokers: 0, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, As 2s 3s 4s Kd Kc Kh]
    top: 6h
    stock: Ks 7d
    moves: [stock discard Ks]
    expect:
      moves: [pile close 4s]
