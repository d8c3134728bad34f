"""The in-process API, for search and learning. docs/python.md describes it."""

from chinchon_protocol.messages import PILE, STOCK, Close, Discard, Draw, Move
from chinchon_protocol.rules import CLASSIC, SPANISH, Rules
from chinchon_protocol.solver import solver_for
from chinchon_referee.game.showdown import IllegalMove
from chinchon_referee.game.state import State, new_game, sample_state
from chinchon_referee.game.view import View
from chinchon_referee.match.in_process import play_bots

__all__ = [
    "CLASSIC",
    "PILE",
    "SPANISH",
    "STOCK",
    "Close",
    "Discard",
    "Draw",
    "IllegalMove",
    "Move",
    "Rules",
    "State",
    "View",
    "new_game",
    "play_bots",
    "sample_state",
    "solver_for",
]
