"""What a round's points are worth: the match score that a seat can expect from the totals.

That expectation is its equity. A seat's room is how many points it can take and still be in.
"""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from chinchon_bots.expert_parts.network import Floats
from chinchon_protocol.rules import Rules

# The first two are fitted to the round scores of self-play. The last allows for a chinchón.
_STEEPNESS: Final = 0.22
_LAST_ROUND_POINTS: Final = 7
_UPSETS: Final = 0.012


def chance_to_outlast(rooms: ArrayLike, rival_rooms: ArrayLike) -> Floats:
    """For each pair of rooms, as numpy broadcasts them."""
    own, rival = np.asarray(rooms, np.float32), np.asarray(rival_rooms, np.float32)
    lead = _STEEPNESS * (_staying_power(own) - _staying_power(rival))
    error_function = np.tanh(lead * (1.128 + 0.1 * lead * lead))  # To three places.
    edge = np.where(
        (own < 0) | (rival < 0), np.sign(own - rival), (1 - 2 * _UPSETS) * error_function
    )
    return (0.5 + 0.5 * edge).astype(np.float32, copy=False)


def _staying_power(rooms: Floats) -> Floats:
    power: Floats = np.sqrt(np.maximum(rooms, 0) + _LAST_ROUND_POINTS)
    return power


class Stakes:
    """One seat's standing as a round starts. Moves are valued in `unit`s of equity."""

    def __init__(self, rules: Rules, totals: Sequence[int], playing: list[int], seat: int) -> None:
        self.rooms = [rules.limit - total for total in totals]
        room = self.room = self.rooms[seat]
        rivals = [self.rooms[other] for other in playing if other != seat]
        own_points = np.array([0, rules.chinchon_points or 0, rules.clean_close, 12, 0, 0])
        rival_points = np.array([0, 0, 0, 0, 4, 12])
        chances = chance_to_outlast(room - own_points, np.array(rivals)[:, None] - rival_points)
        now, *outcomes = (chances.sum(axis=0) / len(rivals)).tolist()
        if rules.chinchon_points is None:
            outcomes[0] = 1.0
        self.equity: float = now
        self.unit = 0.02 + 0.4 * math.sqrt(now * (1 - now))
        changes: list[float] = [(outcome - now) / self.unit for outcome in outcomes]
        self.chinchon_gain = changes[0]
        self.features = [
            2 * now - 1,
            changes[0] / 4,
            *changes[1:],
            now / self.unit / 4,
            *(min(left, 150) / 100 for left in (room, min(rivals))),
            *(1 / (1 + left / 8) for left in (room, min(rivals))),
        ]
