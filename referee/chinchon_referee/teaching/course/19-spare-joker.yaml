# Right means: the fewest points, whatever the stock holds.
title: A loose joker costs 25
weight: 2
explanation: >
  These rules allow one joker in a meld, so 2-joker-joker-5 is no run. One joker joins the
  kings. The other has no meld, and is your dearest card. The round ends with this turn, so your
  loose cards are your score.
rules: {preset: classic, jokers: 2, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 2h XX XX 5h Kc Kd Ks]
    top: 6s
    stock: Jh 7c
    moves: [stock discard Jh]
    expect:
      moves: [stock discard XX]
