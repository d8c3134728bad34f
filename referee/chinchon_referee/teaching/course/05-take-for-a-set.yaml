# Right means: the fewest points, whatever the stock holds.
title: Take a card that makes a set
weight: 1
explanation: >
  The queen on the pile makes a set of three, which saves 20 points. No card of the stock does
  better. The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, Qs Qh 2d 4c 6h As Kd]
    top: 7s
    stock: Qd 5s
    moves: [stock discard Qd]
    expect:
      moves: [pile discard Kd]
