# Right means: any legal move.
title: A legal move
weight: 1
explanation: >
  Answer `draw` with the stock or the pile. Then answer `discard` with a card from its
  `can_discard`.
rules: classic
seats: [{bot: student}, {name: Rival}]
rounds:
  - hands: [As 4h 7d Jc Qs 5c 2d, any]
    top: Kh
    stock: 6s
    expect:
      moves: [any]
