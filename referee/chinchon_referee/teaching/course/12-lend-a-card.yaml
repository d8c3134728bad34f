# Right means: the fewest points, whatever the stock holds.
title: A long run can spare a card
weight: 2
explanation: >
  A run needs only three cards. With the 6 from the pile, 3-4-5 stays a run and its 6 joins a
  set. The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 3h 4h 5h 6h 6s Kd 7c]
    top: Qs
    stock: 6c 2d
    moves: [stock discard 6c]
    expect:
      moves: [pile discard Kd]
