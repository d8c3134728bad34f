"""A game and its seats make a record; a record replays through the same runner."""
