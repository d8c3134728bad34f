"""What a bot did wrong, with all that its author needs to put it right."""

from typing import Literal

from msgspec import Struct

FaultKind = Literal["start", "timeout", "crash", "malformed", "illegal", "resources"]


class Fault(Struct, frozen=True, omit_defaults=True):
    """Why a seat forfeited. Every text may hold a bot's own words, already made printable."""

    kind: FaultKind
    rule: str
    request: str = ""
    reply: str = ""
    exit_status: int | None = None  # Negative for a signal; None if the referee stopped it.
    log: str = ""
    advice: str = ""
    unplayed: bool = False  # The bot kept stalling at this table, so it was not started.
