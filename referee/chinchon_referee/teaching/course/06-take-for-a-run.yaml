# Right means: the fewest points, whatever the stock holds.
title: Take a card that makes a run
weight: 1
explanation: >
  The 6 on the pile fills the gap in 5-6-7 of one suit. Then either of the loose faces may go.
  The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 5h 7h Ks 2c 4d As Qc]
    top: 3s
    stock: 6h Jd
    moves: [stock discard 6h]
    expect:
      moves: [pile discard Ks or Qc]
