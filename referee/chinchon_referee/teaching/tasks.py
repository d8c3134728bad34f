"""The work that is done for each student besides the graded matches.

Each job's first bot is the student's, and it returns its results by the keys that it was given.
None touches the secret deals, so what a bot prints here is safe to show to its author.
"""

from typing import Final

from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.program import Program
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.match.compliance import StepResult, check_bot
from chinchon_referee.match.runner import Runner
from chinchon_referee.teaching.class_file import TABLE_SIZE
from chinchon_referee.teaching.playing import play_with_processes
from chinchon_referee.teaching.script import Failure, Script
from chinchon_referee.tournament.benching import IN_A_ROW
from chinchon_referee.tournament.jobs import Job
from chinchon_referee.tournament.seating import seat_order

PRACTICE_SEED: Final = "practice"
PRACTICE_DEALS: Final = 25


class Check(Job, frozen=True):
    key: str
    rules: Rules

    def run(self, host: BotHost) -> dict[str, list[StepResult]]:
        return {self.key: check_bot(host, self.bots[0], self.rules, TABLE_SIZE)}


class Exercises(Job, frozen=True):
    """The scripts are `portable`."""

    scripts: dict[str, Script]

    def run(self, host: BotHost) -> dict[str, list[Failure]]:
        results: dict[str, list[Failure]] = {}
        rivals = {_by_digest(bot): bot for bot in self.bots[1:]}
        timeouts = 0
        for key, script in self.scripts.items():
            # Each costs a whole bank of time, and a bot that answers nothing can pass nothing.
            if timeouts == len(results) == IN_A_ROW["timeout"]:
                given_up = [Failure(f"not run, as the first {timeouts} exercises all timed out")]
                return dict.fromkeys(self.scripts, given_up) | results
            failures = play_with_processes(script.with_bots(rivals), host, self.bots[0]).failures
            timeouts += any(f.fault and f.fault.kind == "timeout" for f in failures)
            results[key] = failures
        return results


class Practice(Job, frozen=True):
    """Looks for the student's first fault in `chinchon match --seed practice`, for its log."""

    key: str
    rules: Rules

    def run(self, host: BotHost) -> dict[str, Fault | None]:
        try:
            return {self.key: self._first_fault(host)}
        finally:
            host.stop_all()

    def _first_fault(self, host: BotHost) -> Fault | None:
        for deal in range(1, PRACTICE_DEALS + 1):
            for rotation in range(TABLE_SIZE):
                order = seat_order(TABLE_SIZE, deal, rotation)
                seats = [
                    ProcessSeat(host, self.bots[index], (PRACTICE_SEED, index, rotation))
                    for index in order
                ]
                match = Match(self.rules, TABLE_SIZE, Deal(PRACTICE_SEED, str(deal)))
                outcome = Runner(match, seats, host.conditions.clock.per_match).play().outcome
                if fault := outcome.seats[order.index(0)].fault:
                    return fault
        return None


def portable(script: Script) -> Script:
    """The script with no path of this machine: its bots, all snapshots, go by their digests."""
    return script.with_bots({bot: _by_digest(bot) for bot in script.bots})


def _by_digest(bot: Program) -> Program:
    return Program("", (), digest=bot.digest)
