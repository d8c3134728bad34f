# Right means: any legal move.
title: Three turns in a row
weight: 1
explanation: >
  Your hand and the pile change from turn to turn, and a rival may take what you discard. Choose
  from the request that you are answering, and not from an earlier one.
rules: classic
seats: [{bot: student}, {name: Rival}]
rounds:
  - hands: [Ks Qh Jd 7c 6s 4h 2d, 3c 5d Ah Kc Qd Js 7h]
    top: Ac
    stock: 3s 5c 6d 4d
    moves: [pile discard 5d, stock discard 3c]
    expect:
      moves: [any, any, any]
