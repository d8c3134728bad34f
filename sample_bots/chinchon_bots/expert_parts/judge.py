"""The two networks together: one reads the rivals, and the other values each option."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.beliefs import Beliefs
from chinchon_bots.expert_parts.features import describe
from chinchon_bots.expert_parts.network import Floats, Network
from chinchon_bots.expert_parts.reading import Clues, read
from chinchon_bots.expert_parts.turn import CLOSES, Option, Turn
from chinchon_protocol.messages import Move

WEIGHTS: Final = Path(__file__).with_name("weights.npz")
_SURE: Final = 0.99


class Judge:
    def __init__(self, reader: Network, valuer: Network) -> None:
        self.reader = reader
        self.valuer = valuer

    def beliefs(self, turns: Sequence[Turn]) -> Beliefs:
        clues = Clues(turns)
        return Beliefs(turns, clues, read(self.reader, clues.inputs()))

    def best(self, turn: Turn, options: list[Option], beliefs: Beliefs) -> Move:
        if len(options) == 1:
            return options[0][0]
        features = describe([turn], [options], beliefs)
        values = self.values(features)
        # The network can rate a chinchón chase above certainty, so a sure win is not left to it.
        equities = turn.stakes.equity + features[:, -1] * turn.stakes.unit
        wins = [at for at, way in enumerate(options) if way[1] == CLOSES and equities[at] > _SURE]
        return options[max(wins, key=equities.__getitem__) if wins else values.argmax()][0]

    def values(self, features: Floats) -> Floats:
        """The change in equity to expect from each option, in its seat's units."""
        return self.valuer(features)[:, 0] + features[:, -1]

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, *self.reader.parameters, *self.valuer.parameters)


@cache
def load_judge(path: Path = WEIGHTS) -> Judge:
    """The file holds the reader's parameters, then as many of the valuer's."""
    with np.load(path) as file:
        parameters = list(file.values())
    half = len(parameters) // 2
    return Judge(Network(parameters[:half]), Network(parameters[half:]))
