"""The readings of a turn's rivals, put together."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.network import Floats
from chinchon_bots.expert_parts.reading import (
    CLOSES_WITH,
    DROPS,
    EXTENDS,
    HOLDS,
    MELDS,
    POINTS_ABOVE,
    POINTS_STEP,
    TAKEN,
    UNSEEN,
    Clues,
)
from chinchon_bots.expert_parts.stakes import chance_to_outlast
from chinchon_bots.expert_parts.turn import Turn
from chinchon_bots.outlook import ROW
from chinchon_protocol.cards import SUITS

_STEPS: Final = np.arange(ROW, dtype=np.float32)
# The middle of each band of loose points that POINTS_ABOVE marks off.
_BAND_POINTS: Final = np.maximum(np.arange(ROW + 1) * POINTS_STEP - 1.5, 0).astype(np.float32)
_POINTS_IF_CAUGHT: Final = np.arange(64, dtype=np.float32)
_POINTS_IF_CLOSING: Final = np.arange(8, dtype=np.float32)
_A_CLOSERS_POINTS: Final = 2


class Beliefs:
    """Each attribute has a row per turn. `readings` has one per rival of each turn."""

    def __init__(self, turns: Sequence[Turn], clues: Clues, readings: Floats) -> None:
        counts = self._counts = np.array([len(turn.rivals) for turn in turns])
        first = self._first = counts.cumsum() - counts
        unseen, taken = clues.planes[:, UNSEEN], clues.planes[:, TAKEN]
        self.in_stock = np.maximum(1 - np.add.reduceat(readings[:, HOLDS], first), 0.02)
        """By card: the chance that it is in the stock, if unseen."""
        self.offered = readings[first + counts - 1, DROPS]
        """By card: the chance that it tops the pile at this seat's next turn."""
        self.extends = self._mean(readings[:, EXTENDS])
        self.rivals_hold = np.add.reduceat(taken + readings[:, HOLDS] * unseen, first)
        self.next_wants = readings[first, MELDS:POINTS_ABOVE]

        draws = unseen * self.in_stock.repeat(counts, axis=0)
        draws /= draws.sum(axis=1, keepdims=True)
        on_draw = (readings[:, CLOSES_WITH:POINTS_ABOVE] @ draws[:, :, None])[:, :, 0]
        above = readings[:, POINTS_ABOVE].reshape(-1, len(SUITS), ROW).sum(axis=1) / len(SUITS)
        rooms = np.array([[t.stakes.rooms[rival]] for t in turns for rival in t.rivals], np.float32)
        goes_out = above * np.maximum(1 - np.abs(_STEPS - rooms / POINTS_STEP), 0)
        threats = np.concatenate(
            [
                on_draw * (4, 4, 30),
                above[:, (1, 3, 6)],
                above.sum(axis=1, keepdims=True) / 6,
                goes_out.sum(axis=1, keepdims=True),
                taken.sum(axis=1, keepdims=True) / 3,
            ],
            axis=1,
            dtype=np.float32,
        )
        self.threats = np.concatenate([self._mean(threats), threats[first, :1]], axis=1)
        self.if_caught, self.if_closing = self._showdowns(turns, rooms, above)
        """By this seat's loose points: what it gains if a rival closes now, and if it does."""

    def _showdowns(self, turns: Sequence[Turn], rooms: Floats, above: Floats) -> list[Floats]:
        own = [
            (t.stakes.room, t.setting.rules.clean_close, t.stakes.equity, t.stakes.unit)
            for t in turns
        ]
        room, clean_close, equity, unit = np.array(own, np.float32).T[:, :, None]
        closers_room = room - _POINTS_IF_CLOSING
        closers_room[:, :1] -= clean_close
        in_band = np.zeros((len(above), ROW + 1), np.float32)
        in_band[:, 0] = 1
        in_band[:, 1:] = above
        in_band[:, :-1] -= above
        closing = chance_to_outlast(
            closers_room.repeat(self._counts, axis=0)[:, :, None], (rooms - _BAND_POINTS)[:, None]
        )
        caught = chance_to_outlast(
            room.repeat(self._counts, axis=0) - _POINTS_IF_CAUGHT,
            np.maximum(rooms - _A_CLOSERS_POINTS, 0),
        )
        chances = caught, (closing @ in_band[:, :, None])[:, :, 0]
        return [(self._mean(chance) - equity) / unit for chance in chances]

    def _mean(self, by_rival: Floats) -> Floats:
        means: Floats = np.add.reduceat(by_rival, self._first)
        means /= self._counts[:, None]
        return means
