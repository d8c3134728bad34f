"""What is kept of a match. Field order is the stored format: add fields only at the end."""

import struct
import zlib
from typing import Final

from msgspec import Struct

from chinchon_protocol.cards import ALL_CARDS, Card
from chinchon_protocol.messages import MatchReason, RoundReason
from chinchon_referee.bots.faults import Fault

# A turn is one byte: the card put down, plus flags.
CARD_CODES: Final = {card: code for code, card in enumerate(ALL_CARDS)}
CARD_MASK: Final = 63
FORFEIT_BEFORE_DRAW: Final = 62
FORFEIT_AFTER_DRAW: Final = 63
FROM_PILE: Final = 64
CLOSES: Final = 128


class SeatOutcome(Struct, array_like=True, gc=False):
    """How one seat fared."""

    place: int
    score: float  # The share of the other seats that it finished ahead of.
    total: int
    rounds: int  # Rounds in which its hand was scored.
    points: int  # Added over those rounds; differs from `total` after a re-entry.
    closes: int  # Chinchones included.
    chinchones: int
    decisions: int
    think_seconds: float
    slowest_seconds: float
    fault: Fault | None


class Outcome(Struct, array_like=True, gc=False):
    """The small part of a record: all that standings need."""

    reason: MatchReason
    seats: list[SeatOutcome]


class RoundRecord(Struct, array_like=True, gc=False):
    """A scored round."""

    reason: RoundReason
    closer: int | None
    melds: list[tuple[Card, ...]]  # The closer's.
    declared: bool
    scores: list[int]


class SeatTrace(Struct, array_like=True, gc=False):
    """What passed between the referee and one seat, beyond its moves."""

    dealt_in: bool = True
    hints: bool = False
    packed_times: bytes = b""
    # (requests answered, the `time_ms` of those that follow), wherever the bank shrank.
    clock_changes: list[tuple[int, int]] = []
    packed_log: bytes = b""

    @property
    def think_times(self) -> tuple[float, ...]:
        """Seconds per decision, to three significant figures."""
        return struct.unpack(f"<{len(self.packed_times) // 2}e", self.packed_times)

    @property
    def log(self) -> str:
        """The head and tail of the bot's stderr and chatter, made printable."""
        return zlib.decompress(self.packed_log).decode() if self.packed_log else ""


class Play(Struct, array_like=True, gc=False):
    """The large part of a record: all that a replay needs."""

    turns: bytes
    rounds: list[RoundRecord]
    traces: list[SeatTrace]


class Record(Struct, gc=False):
    """One finished match."""

    outcome: Outcome
    play: Play


def pack_times(seconds: list[float]) -> bytes:
    """Think times as half-precision floats."""
    return struct.pack(f"<{len(seconds)}e", *seconds)


def pack_log(log: str) -> bytes:
    return zlib.compress(log.encode()) if log else b""
