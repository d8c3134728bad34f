# Right means: the fewest points, and nothing that a rival can lay off.
title: Count the cards that are gone
weight: 3
explanation: >
  Closing with the 3 or with the 7 scores -10, but rivals may lay cards off on your melds. The 2
  below your low run and the 7 below your high run are buried in the pile, so after closing with
  the 7 no card in a rival's hand fits. Closing with the 3 lets a jack on. The round ends with
  this turn, so your loose cards are your score.
rules: {preset: spanish, jokers: 0, max_turns: 1}
seats: [{name: Left}, {name: Right}, {bot: student}]
rounds:
  - hands: [any, any, 3d 4d 5d 7d Jc Qc Kc]
    top: 7c
    stock: 2d Qh 6d
    moves: [stock discard 2d, stock discard Qh]
    expect:
      moves: [stock close 7d melds 3d 4d 5d 6d | Jc Qc Kc]
