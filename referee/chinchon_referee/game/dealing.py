"""Shuffles that follow from the seed alone, by the procedure in docs/rules.md.

Stored matches are replayed from their seed, so none of this may ever change.
"""

import hashlib
import operator
import struct
from collections.abc import Sequence
from typing import Final

from chinchon_protocol.cards import Card

_SHUFFLE: Final = struct.Struct(">7sII")
_BOT_SEED: Final = struct.Struct(">3sI")


class Deal:
    """The source of one match's shuffles."""

    def __init__(self, seed: str, name: str) -> None:
        self._key = hashlib.sha256(seed_digest(seed) + name.encode()).digest()

    def shuffled(self, cards: Sequence[Card], round_number: int, reshuffles: int) -> list[Card]:
        """The cards in a new order, top first."""
        count = len(cards)
        stream = hashlib.shake_256(self._key + _SHUFFLE.pack(b"shuffle", round_number, reshuffles))
        numbers = struct.unpack(f">{count}Q", stream.digest(8 * count))
        return list(map(list(cards).pop, map(operator.mod, numbers, range(count, 0, -1))))

    def bot_seed(self, seat: int) -> int:
        """A number below 2^31 that gives away nothing of the cards."""
        digest = hashlib.shake_256(self._key + _BOT_SEED.pack(b"bot", seat)).digest(4)
        return int.from_bytes(digest) >> 1


def seed_digest(seed: str) -> bytes:
    # Prefixed, so that the seed's published SHA-256 is not the key to its deals.
    return hashlib.sha256(b"chinchon deals\n" + seed.encode(errors="surrogateescape")).digest()
