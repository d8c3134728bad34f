# 48 cards and two jokers, with prizes for seven-card runs.
preset: spanish
deck: 48 # adds the 8s and 9s
face_points: [10, 11, 12]
joker_points: 50
joker_run_points: [-50, -25] # with one joker, and with two
chinchon_points: -100 # instead of winning the match
