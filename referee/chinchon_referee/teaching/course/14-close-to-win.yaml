# Right means: a certain win.
title: Close when it wins
weight: 2
explanation: >
  This is the last round, and the lower total wins. The jack makes a set, and closing with the 7
  adds 5 points, which leaves you ahead whatever the rival holds. Playing on gives the rival a
  chance.
rules: {preset: classic, max_rounds: 1}
seats: [{name: Rival}, {bot: student}]
scores: [10, 0]
rounds:
  - hands: [any, As 2s 3s Jh Jd 5d 7c]
    top: Kh
    stock: Jc Qh
    moves: [stock discard Jc]
    expect:
      moves: [pile close 7c]
