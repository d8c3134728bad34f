"""Reading a rival's hand from what it took, dropped and passed over.

One network looks at one suit at a time, beside the sum of all four, so no suit is special.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.network import Floats, Network, sigmoid
from chinchon_bots.expert_parts.planes import by_plane, by_suit, table_of
from chinchon_bots.expert_parts.turn import Turn
from chinchon_bots.outlook import SLOTS
from chinchon_protocol.cards import SUITS

# What is told of each card. The rival holds it unseen; will discard it next; could meld it; could
# add it to a meld that it has; could close with it; gains points by it; is near a chinchón with
# it. The last is no card's: its nth slot is the chance of more than n * POINTS_STEP loose points.
HOLDS, DROPS, MELDS, EXTENDS, CLOSES_WITH, GAINS, CHASES, POINTS_ABOVE = range(8)
ANSWERS: Final = 8
POINTS_STEP: Final = 4

TAKEN, UNSEEN = 0, -1  # Among the clues' planes.
_PLANES: Final = 8


class Clues:
    """The public facts about each rival of each turn, in that order."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        planes = []
        numbers: list[float] = []
        for turn in turns:
            seen, slot = turn.seen, turn.setting.outlook.slot
            for rival in turn.rivals:
                held, dropped = seen.held[rival], seen.discarded[rival]
                lists = (held, dropped, dropped[-1:], dropped[-2:-1], seen.passed[rival])
                marks = bytearray((_PLANES - 1) * SLOTS)
                start = 0
                for cards in (*lists, seen.recycled, turn.hand):
                    for card in cards:
                        marks[start + slot[card]] = 1
                    start += SLOTS
                planes += [marks, turn.unseen]
                room, moves = turn.stakes.rooms[rival], len(dropped)
                numbers += turn.setting.features
                numbers += (
                    min(moves, 16) / 4,
                    1 / (1 + moves),
                    len(held) / 2,
                    len(turn.rivals) / 3,
                    min(seen.reshuffles, 2),
                    1 / (1 + room / 8),
                    max(-2, min(2, (room - turn.stakes.room) / 40)),
                )
        self.planes = table_of(planes, "u1").reshape(-1, _PLANES, SLOTS)
        self._numbers = np.array(numbers, np.float32).reshape(len(self.planes), 1, -1)

    def inputs(self) -> Floats:
        """(rivals, suits, the network's inputs)."""
        suits = by_suit(self.planes)
        shared = np.concatenate([suits.sum(axis=1, keepdims=True), self._numbers], axis=2)
        return np.concatenate([suits, shared.repeat(len(SUITS), axis=1)], axis=2)


def read(network: Network, inputs: Floats) -> Floats:
    """Chances, as (rivals, answers, slots)."""
    logits = network(inputs.reshape(-1, inputs.shape[-1]))
    return by_plane(sigmoid(logits).reshape(len(inputs), len(SUITS), -1))
