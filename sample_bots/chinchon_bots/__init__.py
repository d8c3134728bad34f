"""The built-in bots, and the starters that `chinchon new` copies."""
