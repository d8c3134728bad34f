# Right means: the fewest points, whatever the stock holds.
title: After 7 comes J
weight: 1
explanation: >
  This deck has no 8, 9 or 10, so 6-7-J of one suit is a run. Take the jack. The round ends with
  this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 6s 7s 2h 4d Ac 3c Kh]
    top: Qd
    stock: Js 5d
    moves: [stock discard Js]
    expect:
      moves: [pile discard Kh]
