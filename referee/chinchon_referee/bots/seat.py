"""What the runner needs from whoever sits at a seat: a process, a script, a person or a record."""

from mypy_extensions import mypyc_attr

from chinchon_protocol.messages import (
    DiscardRequest,
    DrawRequest,
    MatchClock,
    MatchEnd,
    Notice,
    Reply,
)
from chinchon_referee.bots.faults import Fault


@mypyc_attr(allow_interpreted_subclasses=True)
class Seat:
    """One seat for one match. Only `ask` must be written.

    Messages share lists with the game, so a seat that keeps one must copy it.
    """

    def __init__(self, clock: MatchClock) -> None:
        self.hints = False
        self.time_ms = clock.move_ms + clock.bank_ms
        self.think_times: list[float] = []
        self.clock_changes: list[tuple[int, int]] = []
        self.log = ""

    def start(self) -> Fault | None:
        """Get ready to play. With a fault, the seat is not dealt in."""
        return None

    def tell(self, notice: Notice) -> None:
        """Take a notice, which may be held back until the next request."""

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        raise NotImplementedError

    def refuse(self, rule: str) -> Fault:
        """The last reply broke this rule, so the seat forfeits."""
        return Fault("illegal", rule)

    def finish(self, notice: MatchEnd) -> None:
        """The match is over. Not called after a forfeit."""
        self.tell(notice)
