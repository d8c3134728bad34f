"""The built-in bots, and the starters that `chinchon new` copies."""

BUILT_INS = {
    "random": "chinchon_bots.random_bot",
    "greedy": "chinchon_bots.greedy",
    "lookahead": "chinchon_bots.lookahead",
    "expert": "chinchon_bots.expert",
    "model": "chinchon_bots.model",
}
