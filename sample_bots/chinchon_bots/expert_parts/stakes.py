"""What a round's points are worth: the match score that a seat can expect from the totals."""

import math
from collections.abc import Sequence
from typing import Final

from chinchon_protocol.rules import Rules

# The first two are fitted to the round scores of self-play. The last allows for a chinchón.
_STEEPNESS: Final = 0.22
_LAST_ROUND_POINTS: Final = 7
_UPSETS: Final = 0.012


def chance_to_outlast(room: int, rival_room: int) -> float:
    """A seat's room is how many points it can still take. Below 0, it is out."""
    if room < 0 or rival_room < 0:
        return 0.5 if room == rival_room else float(room > rival_room)
    lead = math.sqrt(room + _LAST_ROUND_POINTS) - math.sqrt(rival_room + _LAST_ROUND_POINTS)
    return 0.5 + (0.5 - _UPSETS) * math.erf(_STEEPNESS * lead)


def equity(room: int, rival_rooms: Sequence[int]) -> float:
    """The share of these rivals that a seat can expect to finish ahead of."""
    return sum(chance_to_outlast(room, rival) for rival in rival_rooms) / len(rival_rooms)


class Stakes:
    """One seat's standing as a round starts. Moves are valued in `unit`s of equity."""

    def __init__(self, rules: Rules, totals: Sequence[int], playing: list[int], seat: int) -> None:
        self.rooms = [rules.limit - total for total in totals]
        room = self.room = self.rooms[seat]
        rivals = [self.rooms[other] for other in playing if other != seat]
        now = self.equity = equity(room, rivals)
        self.unit = 0.02 + 0.4 * math.sqrt(now * (1 - now))
        bonus = rules.chinchon_points
        outcomes = [
            1.0 if bonus is None else equity(room - bonus, rivals),
            equity(room - rules.clean_close, rivals),
            *(equity(room - points, rivals) for points in (4, 12, 30)),
            *(equity(room, [rival - points for rival in rivals]) for points in (4, 12, 30)),
        ]
        changes = [(outcome - now) / self.unit for outcome in outcomes]
        self.chinchon_gain = changes[0]
        self.features = [
            2 * now - 1,
            changes[0] / 4,
            *(change / 2 for change in changes[1:]),
            now / self.unit / 4,
            *(min(left, 150) / 100 for left in (room, min(rivals))),
            *(1 / (1 + left / 8) for left in (room, min(rivals))),
        ]
