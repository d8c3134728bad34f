"""The game as pure state: no I/O, clock or JSON."""
