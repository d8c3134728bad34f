# Right means: the fewest points, whatever the stock holds.
title: Runs do not wrap round
weight: 1
explanation: >
  The ace is low only, so Q-K-A is no run. The queen and the king are loose, and one of them has
  to go. The round ends with this turn, so your loose cards are your score.
rules: {preset: classic, max_turns: 1}
seats: [{name: Rival}, {bot: student}]
rounds:
  - hands: [any, Qs Ks As 2h 3d 4c 6h]
    top: 7c
    stock: Jd 5d
    moves: [stock discard Jd]
    expect:
      moves: [stock discard Qs or Ks]
