"""Units of work. A worker runs the same ones on this machine or on a cluster."""

from time import perf_counter
from typing import Any, Final

from msgspec import Struct

from chinchon_protocol.messages import MatchClock
from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost, Trace
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.seat import Seat
from chinchon_referee.errors import RefereeError
from chinchon_referee.game.match import Match
from chinchon_referee.match.runner import Runner
from chinchon_referee.tournament.benching import STALLED, Bench, stalls_of
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.stored import MatchRow, encode, seal

# Finished matches are handed back at least this often, which bounds what a crash can lose.
_LONGEST_JOB_SECONDS: Final = 1.0


class Job(Struct, frozen=True):
    """A job and its result must pickle. `bots` are all the snapshots that it needs."""

    bots: tuple[Program, ...]

    def run(self, host: BotHost) -> Any:
        raise NotImplementedError

    def attempt(self, host: BotHost) -> Any:
        """The result; or, with no bot left alive, a RefereeError if the machine failed."""
        try:
            result = self.run(host)
            host.rest()
        except (RefereeError, OSError, MemoryError) as error:
            host.stop_all()
            return RefereeError(str(error) or "the referee ran out of memory")
        return result


class Greet(Job, frozen=True):
    """Build a bot and see that it answers `hello`."""

    def run(self, host: BotHost) -> Fault | None:
        (bot,) = self.bots
        process = host.launch(bot)
        if isinstance(process, Fault):
            return process
        failure = process.check_limits(cost_share=0)
        if failure:
            return host.condemn(process, bot, failure, b"", b"")[0]
        host.keep_idle(Lane(bot.name, 0, ""), process)
        return None


class Lane(Struct, frozen=True):
    """A process plays one rotation only, so it never meets a deal twice.

    Where a rotation of a deal can come up again, `scope` keeps the occasions apart.
    """

    bot: str
    rotation: int
    scope: str


class Played(Struct):
    rows: list[MatchRow]
    seconds: float
    launch_seconds: float


class PlayMatches(Job, frozen=True):
    """Plays the first of `positions`, and as many more as come before a stall or a second's end."""

    table: Table
    positions: list[int]
    rules: Rules
    seed: str
    bench: Bench
    scope: str
    trace: Trace | None = None

    def run(self, host: BotHost) -> Played:
        host.retire_idle(lambda lane: isinstance(lane, Lane) and lane.scope not in ("", self.scope))
        rows: list[MatchRow] = []
        started, launching = perf_counter(), host.launch_seconds
        for position in self.positions:
            rows.append(self._play(host, position))
            if rows[-1].stalls & STALLED or perf_counter() - started > _LONGEST_JOB_SECONDS:
                break
        return Played(rows, perf_counter() - started, host.launch_seconds - launching)

    def _play(self, host: BotHost, position: int) -> MatchRow:
        table, clock = self.table, host.conditions.clock.per_match
        order, rotation = table.order(position), table.rotation(position)
        seats: list[Seat] = []
        for index in order:
            bot = self.bots[index]
            if fault := self.bench.fault(index, position):
                seats.append(_BenchedSeat(clock, fault))
            else:
                seats.append(
                    ProcessSeat(host, bot, Lane(bot.name, rotation, self.scope), self.trace)
                )
        match = Match(self.rules, len(seats), table.deal(self.seed, position))
        record = Runner(match, seats, clock).play()
        outcome, play = encode(record.outcome), encode(record.play)
        sealed = seal(self.seed, table, position, outcome, play)
        return MatchRow(position, stalls_of(record.outcome, order), sealed, outcome, play)


class _BenchedSeat(Seat):
    def __init__(self, clock: MatchClock, fault: Fault) -> None:
        super().__init__(clock)
        self._fault = fault

    def start(self) -> Fault:
        return self._fault
