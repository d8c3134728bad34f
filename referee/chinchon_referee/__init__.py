"""The referee: the game, bot processes, matches, statistics and tournaments."""
