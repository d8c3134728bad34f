# Faces at their number in a 40-card Spanish deck, and one loose card at most to close with.
#   chinchon match greedy lookahead --rules examples/rules/fournier.yaml
preset: classic
face_points: [8, 9, 10] # sota, caballo, rey
max_loose_cards: 1
first_turn_close: false
clean_close: -10
lay_off: unless_clean
