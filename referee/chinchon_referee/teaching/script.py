"""A script once it has been read: cards by their wire names, and nothing of its file."""

from collections.abc import Mapping
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from chinchon_protocol.cards import Card
from chinchon_protocol.notation import Dress
from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.program import Program
from chinchon_referee.files.nodes import KeyPath
from chinchon_referee.teaching.moves import Move

STUDENT: Final = "student"


class ScriptSeat(Struct, frozen=True):
    name: str
    bot: Program | None = None
    is_student: bool = False
    absent: bool = False
    seed: int | None = None

    @property
    def is_scripted(self) -> bool:
        return self.bot is None and not self.is_student


class ScriptRound(Struct, frozen=True):
    # None for a seat that is out, and no cards for one that is dealt from the seed.
    hands: list[list[Card] | None] | None
    top: list[Card]
    stock: list[Card]
    reshuffles: list[list[Card]]
    moves: list[Move]
    expected_moves: list[tuple[Move, ...]]
    illegal: bool | str
    expected: dict[str, Any]


class Script(Struct, frozen=True):
    """All that decides how a script is played and judged."""

    rules: Rules
    dress: Dress
    seed: str
    seats: list[ScriptSeat]
    scores: list[int]
    rounds: list[ScriptRound]
    expected: dict[str, Any]

    @property
    def is_exercise(self) -> bool:
        return any(seat.is_student for seat in self.seats)

    @property
    def bots(self) -> list[Program]:
        """Those that it names, in seat order."""
        return [seat.bot for seat in self.seats if seat.bot]

    def with_bots(self, others: Mapping[Program, Program]) -> "Script":
        """The script with others, such as snapshots, in place of its bots."""
        seats = [replace(seat, bot=seat.bot and others[seat.bot]) for seat in self.seats]
        return replace(self, seats=seats)


class TitledScript(Struct, frozen=True):
    """A script with what people are told of it."""

    script: Script
    path: str
    title: str
    explanation: str
    weight: float
    hidden: bool


class Failure(Struct, frozen=True, omit_defaults=True):
    """One way in which the play was not as the script says."""

    what: str
    expected: str = ""
    actual: str = ""
    position: str = ""  # What the seat saw, where a move was wrong.
    fault: Fault | None = None
    impossible_at: KeyPath = ()  # The part of the set-up that could not be dealt.

    def lines(self) -> list[str]:
        parts = {"position": self.position, "expected": self.expected, "actual": self.actual}
        return [self.what, *(f"  {key + ':':10}{text}" for key, text in parts.items() if text)]
