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
from chinchon_bots.expert_parts.turn import Option, Turn
from chinchon_protocol.messages import Move

WEIGHTS: Final = Path(__file__).with_name("weights.npz")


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
        return options[self.values(describe([turn], [options], beliefs)).argmax()][0]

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
