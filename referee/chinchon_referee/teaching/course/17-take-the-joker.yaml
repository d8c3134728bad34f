# Right means: the fewest points, whatever the stock holds.
title: A joker stands for any card
weight: 2
explanation: >
  The joker on the pile makes a set of your two jacks, and in a meld it costs nothing. The round
  ends with this turn, so your loose cards are your score.
rules: {preset: classic, jokers: 2, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, Js Jh 2d 4c 6s Ah Kd]
    top: 7c
    stock: XX 5d
    moves: [stock discard XX]
    expect:
      moves: [pile discard Kd]
