# Right means: a certain win.
title: Chinchón
weight: 2
explanation: >
  Seven cards of one suit in one run win the match at once, whatever the totals, but only if you
  close. Take the 5 and close with the king.
rules: classic
seats: [{name: Rival}, {bot: student}]
scores: [0, 90]
rounds:
  - hands: [any, 2c 3c 4c 6c 7c Jc Kh]
    top: Ad
    stock: 5c Qs
    moves: [stock discard 5c]
    expect:
      moves: [pile close Kh]
