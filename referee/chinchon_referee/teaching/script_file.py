"""The keys of a script's YAML file."""

from typing import Annotated, Final, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from chinchon_protocol.messages import MatchReason
from chinchon_protocol.notation import Dress
from chinchon_referee.bots.naming import Name
from chinchon_referee.files.rules import RulesSection

MAX_ROUNDS: Final = 1000
MAX_WEIGHT: Final = 1_000_000

Texts = str | list[str]
Weight = Annotated[float, Meta(ge=0, le=MAX_WEIGHT, description="Its weight among the others")]
SeatNumber = Annotated[int, Meta(ge=0, description="Seats count from 0")]
Totals = Annotated[list[int], Meta(description="Each seat's total")]
RoundEnding = Literal["close", "chinchon", "turn_limit", "forfeit"]


class SeatEntry(Struct, frozen=True):
    """A seat. With no `bot`, it plays from each round's `moves`."""

    name: Name | None = None
    bot: Annotated[str, Meta(description="A bot, or `student` for the one being tested")] = ""
    absent: Annotated[bool, Meta(description="It forfeits without being dealt in")] = False
    seed: Annotated[int, Meta(ge=0, lt=2**31, description="Sent in `match_start`")] | None = None


class RoundExpectation(Struct, frozen=True):
    """What must be true of a round. Only the keys that are given are compared."""

    moves: Annotated[Texts, Meta(description="The student's turns; `or` joins choices")] = []
    illegal: Annotated[
        bool | str, Meta(description="A scripted move is refused; text is part of the rule")
    ] = False
    reason: RoundEnding | UnsetType = UNSET
    closer: SeatNumber | UnsetType | None = UNSET
    melds: Annotated[str, Meta(description="The closer's, with | between")] | UnsetType = UNSET
    laid_off: list[Texts | None] | UnsetType = UNSET
    points: list[int | None] | UnsetType = UNSET
    scores: Totals | UnsetType = UNSET
    out: list[SeatNumber] | UnsetType = UNSET
    reentered: list[SeatNumber] | UnsetType = UNSET


class RoundEntry(Struct, frozen=True):
    """A round. Cards that are not named come from the seed."""

    hands: (
        Annotated[list[Texts | None], Meta(description="By seat: 7 cards, `any`, or null if out")]
        | None
    ) = None
    top: Annotated[Texts, Meta(description="The card that starts the pile")] = ""
    stock: Annotated[Texts, Meta(description="The stock, top first")] = ""
    reshuffles: Annotated[list[Texts], Meta(description="Each new stock, top first")] = []
    moves: Annotated[Texts, Meta(description="The scripted seats' turns in playing order")] = []
    expect: RoundExpectation = RoundExpectation()


class MatchExpectation(Struct, frozen=True):
    """What must be true of the finished match."""

    reason: MatchReason | UnsetType = UNSET
    places: list[int] | UnsetType = UNSET
    scores: Totals | UnsetType = UNSET


class ScriptFile(Struct, frozen=True):
    """A scripted match. With a seat `bot: student`, it is an exercise."""

    seats: list[SeatEntry | None]
    title: Annotated[str, Meta(max_length=200)] = ""
    explanation: Annotated[str, Meta(description="Shown on a failure")] = ""
    weight: Weight = 1.0
    hidden: Annotated[bool, Meta(description="Keep this exercise out of feedback pages")] = False
    rules: RulesSection | None = None
    cards: Annotated[Dress, Meta(description="spanish: the suits are o c e b")] | None = None
    seed: Annotated[str, Meta(min_length=1, description="For the cards left unnamed")] = "0"
    scores: Totals = []
    rounds: Annotated[list[RoundEntry | None], Meta(max_length=MAX_ROUNDS)] = []
    expect: MatchExpectation = MatchExpectation()
