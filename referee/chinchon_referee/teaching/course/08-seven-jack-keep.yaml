# Right means: the fewest points, whatever the stock holds.
title: 7-J-Q is a run
weight: 1
explanation: >
  The jack follows the 7, so 7-J-Q of one suit is a run and costs nothing. The dearest loose
  card is the 6. The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 7d Jd Qd 6c 2h 3s Ah]
    top: 5s
    stock: Kc 4c
    moves: [stock discard Kc]
    expect:
      moves: [stock discard 6c]
