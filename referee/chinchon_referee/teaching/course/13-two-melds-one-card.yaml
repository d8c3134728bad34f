# Right means: the fewest points, whatever the stock holds.
title: A card wanted by two melds
weight: 2
explanation: >
  One 7 fits both 6-7-J and the set of 7s. Melding the run and then dropping the dearest card
  leaves 7 points. Melding the set and dropping the jack leaves 6. Try every discard, and meld
  each hand afresh. The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, 6s 7s Js 7h 7d Kc Kh]
    top: 2c
    stock: Kd Qh
    moves: [stock discard Kd]
    expect:
      moves: [pile discard Js]
