"""Sets of cards as rows of numbers, a column per slot, and the shapes that cards make."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Final

import numpy as np

from chinchon_bots.expert_parts.network import Floats
from chinchon_bots.outlook import JOKER_SLOT, ROW, SLOTS
from chinchon_protocol.bags import FIRST_TWIN, JOKER_SHIFT, LANE_BITS, Bag
from chinchon_protocol.cards import HAND_SIZE, SUITS

_ROWS: Final = range(0, SLOTS, ROW)
_RANKS: Final = range(ROW - 1)
_BIT_OF_SLOT: Final = np.array([slot // ROW * LANE_BITS + slot % ROW for slot in range(SLOTS)])


def _shapes(groups: Iterable[Iterable[int]]) -> Floats:
    """A column per group, so that `plane @ shapes` counts the cards held of each."""
    members = [set(group) for group in groups]
    return np.array([[slot in group for group in members] for slot in range(SLOTS)], np.float32)


def _runs(length: int) -> list[range]:
    return [range(row + low, row + low + length) for row in _ROWS for low in range(ROW - length)]


CHINCHONES: Final = _shapes(_runs(HAND_SIZE))
RUNS_OF_THREE: Final = _shapes(_runs(3))
MELDS_OF_THREE: Final = _shapes(
    [
        *_runs(3),
        *([row + rank for row in rows] for rank in _RANKS for rows in combinations(_ROWS, 3)),
    ]
)
SHARE_NO_CARD: Final = (MELDS_OF_THREE.T @ MELDS_OF_THREE == 0).astype(np.float32)
WHOLE_SUITS: Final = _shapes([row + rank for rank in _RANKS] for row in _ROWS)


def plane_of(bags: Sequence[Bag]) -> Floats:
    """1 for each natural card held, however many copies; and the count of jokers."""
    packed = np.array([bag % FIRST_TWIN for bag in bags], "<u8")
    bits = np.unpackbits(packed.view(np.uint8), bitorder="little").reshape(len(bags), -1)
    plane = bits.take(_BIT_OF_SLOT, axis=1).astype(np.float32)
    plane[:, JOKER_SLOT] = packed >> JOKER_SHIFT
    return plane


def table_of(rows: Iterable[bytes | bytearray], kind: str, width: int = SLOTS) -> Floats:
    """Packed rows of one of numpy's types, as floats."""
    return np.frombuffer(b"".join(rows), kind).reshape(-1, width).astype(np.float32)


def by_suit(planes: Floats) -> Floats:
    """(examples, planes, slots) as (examples, suits, planes * ranks)."""
    count = len(planes)
    suits = planes.reshape(count, -1, len(SUITS), ROW).transpose(0, 2, 1, 3)
    return suits.reshape(count, len(SUITS), -1)


def by_plane(suits: Floats) -> Floats:
    """The reverse of `by_suit`."""
    count = len(suits)
    planes = suits.reshape(count, len(SUITS), -1, ROW).transpose(0, 2, 1, 3)
    return planes.reshape(count, -1, SLOTS)
