"""Every line of the protocol. These types are the one source of its codec and JSON Schema.

Fields are written in the order declared, which bots may rely on.
"""

from typing import Final, Literal

from msgspec import Struct, field

from chinchon_protocol.cards import Card
from chinchon_protocol.rules import Rules

PROTOCOL_VERSION: Final = 1
MAX_LINE_BYTES: Final = 64 * 1024

Source = Literal["stock", "pile"]
RoundReason = Literal["close", "chinchon", "turn_limit"]
MatchReason = Literal["last_standing", "chinchon", "round_limit"]


class _Event(Struct, tag_field="event", frozen=True, gc=False):
    pass


class Turn(_Event, tag="turn", frozen=True):
    """A finished turn. `took` is the pile card taken, or null for the stock."""

    seat: int
    took: Card | None
    discard: Card


class Reshuffle(_Event, tag="reshuffle", frozen=True):
    """The pile, but for its top card, became the stock."""


class Forfeited(_Event, tag="forfeit", frozen=True):
    """A seat forfeited. If it had drawn, `discard` is the drawn card."""

    seat: int
    took: Card | None
    discard: Card | None


class Closed(_Event, tag="close", frozen=True):
    """A seat closed. The face-down card is never shown."""

    seat: int
    took: Card | None


Event = Turn | Reshuffle | Forfeited | Closed


class MatchClock(Struct, frozen=True):
    """Each request has `move_ms`; time beyond that comes out of the match's `bank_ms`."""

    move_ms: int
    bank_ms: int


class ShownHand(Struct, omit_defaults=True, gc=False):
    """One seat's hand at the end of a round. `table` is the closer's melds after its lay-offs."""

    seat: int
    melds: list[tuple[Card, ...]]
    laid_off: list[Card]
    loose: list[Card]
    points: int
    table: list[tuple[Card, ...]] | None = None


class _Message(Struct, tag_field="type", omit_defaults=True, gc=False):
    pass


class Hello(_Message, tag="hello"):
    """Request, once per process. The reply is `ready`."""

    protocol: int


class MatchStart(_Message, tag="match_start"):
    """Notice. `seed` is for the bot's own random choices."""

    seat: int
    players: int
    seed: int
    rules: Rules
    clock: MatchClock


class RoundStart(_Message, tag="round_start"):
    """Notice of a new deal."""

    round: int
    dealer: int
    playing: list[int]
    scores: list[int]
    hand: list[Card]
    top: Card


class DrawRequest(_Message, tag="draw"):
    """Request. The reply is `draw`. `points` and `points_if_taken` are hints."""

    hand: list[Card]
    top: Card
    stock: int
    events: list[Event]
    time_ms: int
    points: int | None = None
    points_if_taken: int | None = None


class DiscardRequest(_Message, tag="discard"):
    """Request. The reply is `discard` or `close`. `points_after` is a hint."""

    hand: list[Card]
    drawn: Card
    can_discard: list[Card]
    can_close: list[Card]
    time_ms: int
    points_after: dict[Card, int] | None = None


class RoundEnd(_Message, tag="round_end"):
    """Notice of a round's scoring. `reentered` is left out when nobody did."""

    round: int
    reason: RoundReason
    closer: int | None
    events: list[Event]
    hands: list[ShownHand]
    scores: list[int]
    out: list[int]
    reentered: list[int] = []


class MatchEnd(_Message, tag="match_end"):
    """Notice of the result."""

    reason: MatchReason
    places: list[int]
    scores: list[int]


Request = Hello | DrawRequest | DiscardRequest
Notice = MatchStart | RoundStart | RoundEnd | MatchEnd
Message = Request | Notice


class _Reply(Struct, tag_field="action", omit_defaults=True, frozen=True, gc=False):
    pass


class Ready(_Reply, tag="ready", frozen=True):
    """The reply to `hello`. With `hints`, requests carry loose points."""

    hints: bool = False


class Draw(_Reply, tag="draw", frozen=True):
    """Take the top card of the stock or of the pile."""

    source: Source = field(name="from")


class Discard(_Reply, tag="discard", frozen=True):
    """Put a card face up on the pile."""

    card: Card


class Close(_Reply, tag="close", frozen=True):
    """Put a card face down and end the round. `melds` declares an arrangement, runs low to high."""

    card: Card
    melds: tuple[tuple[Card, ...], ...] | None = None


Move = Draw | Discard | Close
Reply = Ready | Move

STOCK: Final = Draw("stock")
PILE: Final = Draw("pile")
