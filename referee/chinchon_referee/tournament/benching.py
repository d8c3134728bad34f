"""A bot that keeps stalling at a table forfeits the rest of it unplayed.

"In a row" means in the table's order and not in the order of finishing, so that the result is the
same however many workers play. A match's `stalls` has a byte each for failed starts, timeouts and
unplayed forfeits, with a bit for each of the table's bots.
"""

from collections.abc import Mapping, Sequence
from typing import Final

from msgspec import Struct

from chinchon_referee.bots.faults import Fault, FaultKind
from chinchon_referee.match.record import Outcome

IN_A_ROW: Final[dict[FaultKind, int]] = {"start": 3, "timeout": 5}
_SHIFT: Final[dict[FaultKind, int]] = {"start": 0, "timeout": 8}
_UNPLAYED_SHIFT: Final = 16
STALLED: Final = (1 << _UNPLAYED_SHIFT) - 1


class Bench(Struct, frozen=True):
    """By a bot's index at its table: the position after which it is not started, and why."""

    after: dict[int, tuple[int, FaultKind]] = {}

    def fault(self, bot: int, position: int) -> Fault | None:
        last, kind = self.after.get(bot, (position, "start"))
        if position <= last:
            return None
        what = "failed starts" if kind == "start" else "timeouts"
        rule = f"not played, after {IN_A_ROW[kind]} {what} in a row at this table"
        return Fault(kind, rule, unplayed=True)

    def agrees_with(self, position: int, stalls: int) -> bool:
        """Whether a match left out just the bots that it should have."""
        benched = sum(1 << bot for bot, (last, _) in self.after.items() if position > last)
        return stalls >> _UNPLAYED_SHIFT == benched


def stalls_of(outcome: Outcome, order: Sequence[int]) -> int:
    stalls = 0
    for bot, seat in zip(order, outcome.seats, strict=True):
        if seat.fault and seat.fault.kind in _SHIFT:
            shift = _UNPLAYED_SHIFT if seat.fault.unplayed else _SHIFT[seat.fault.kind]
            stalls |= 1 << shift + bot
    return stalls


def did_not_start(bot: int, stalls: int) -> bool:
    return bool((stalls >> _SHIFT["start"] | stalls >> _UNPLAYED_SHIFT) >> bot & 1)


def bench_for(stalls: Mapping[int, int], bots: int) -> Bench:
    after: dict[int, tuple[int, FaultKind]] = {}
    for position in sorted(position for position, bits in stalls.items() if bits & STALLED):
        for kind, count in IN_A_ROW.items():
            every_time = STALLED
            for earlier in range(count):
                every_time &= stalls.get(position - earlier, 0)
            for bot in range(bots):
                if every_time >> _SHIFT[kind] + bot & 1:
                    after.setdefault(bot, (position, kind))
    return Bench(after)
