# Right means: the fewest points, whatever the stock holds.
title: The taken card may be the dearest
weight: 1
explanation: >
  The king makes the run J-Q-K. It has the highest rank in your hand, but it is melded, and
  `can_discard` leaves it out. Drop the dearest loose card. The round ends with this turn, so
  your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, Jh Qh 2s 5s 3d 6c Ac]
    top: 4d
    stock: Kh 7s
    moves: [stock discard Kh]
    expect:
      moves: [pile discard 6c]
