# Right means: a certain win.
title: A chinchón has no joker
weight: 3
explanation: >
  With the 7 you have several closes that leave nothing loose, and they score -10. Only seven
  natural cards are a chinchón, which wins the match: put the joker face down.
rules: spanish
seats: [{name: Rival}, {bot: student}]
scores: [0, 90]
rounds:
  - hands: [any, Ad 2d 3d 4d 5d 6d XX]
    top: Kc
    stock: 7d Qs
    moves: [stock discard 7d]
    expect:
      moves: [pile close XX]
