"""From shared flags to the terms that bots play on."""

import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chinchon_bots import BUILT_INS
from chinchon_cli.output import say
from chinchon_protocol.rules import CLASSIC, Rules
from chinchon_referee.bots.naming import find_bot, with_distinct_names
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.sandbox import why_unavailable
from chinchon_referee.bots.settings import NO_CLOCK, Conditions
from chinchon_referee.errors import InputError
from chinchon_referee.files.rules import load_rules, seats_problem, with_options
from chinchon_referee.tournament.cores import usable_cores
from chinchon_referee.tournament.event import Event, Kind
from chinchon_referee.tournament.pool import LocalPool, PoolMaker


class Flags(Struct, frozen=True):
    """A command passes on whichever of these it has: `Flags(**flags)`."""

    rules: str | None = None
    settings: Sequence[str] = ()
    config: Path | None = None
    move_ms: int | None = None
    bank_ms: int | None = None
    start_ms: int | None = None
    no_clock: bool = False
    no_sandbox: bool = False
    seed: str | None = None
    jobs: int | None = None
    cluster: str | None = None

    def terms(
        self, rules: Rules = CLASSIC, conditions: Conditions | None = None
    ) -> tuple[Rules, Conditions]:
        """The given terms, or those of --config, as the other flags change them."""
        if self.config:
            from chinchon_referee.teaching.class_file import ConfigFile
            from chinchon_referee.tournament.event_file import load_terms

            rules, conditions = load_terms(self.config, ConfigFile)
        conditions = conditions or Conditions()
        rules = with_options(rules if self.rules is None else load_rules(self.rules), self.settings)
        times = {"move_ms": self.move_ms, "bank_ms": self.bank_ms, "start_ms": self.start_ms}
        clock = replace(conditions.clock, **{k: ms for k, ms in times.items() if ms is not None})
        return rules, replace(
            conditions,
            clock=NO_CLOCK if self.no_clock else clock,
            sandbox=conditions.sandbox and not self.no_sandbox,
        )

    def one_table(self, kind: Kind, names: Sequence[str], deals: int | None) -> Event:
        """The bots of a command line. With no `deals`, they play one match."""
        rules, conditions = self.terms()
        if problem := seats_problem(rules, len(names)):
            raise InputError(problem)
        bots = find_bots(names)
        conditions = conditions if self.cluster else as_confined_as_can_be(conditions)
        title = " v ".join(bot.name for bot in bots)
        matches = deals * len(bots) if deals else 1
        return Event(kind, title, rules, conditions, self.seed, bots, len(bots), matches)

    def applied_to(self, event: Event, deals: int | None = None) -> Event:
        """An event from a file. Strangers' bots run unconfined only if the user says so."""
        rules, conditions = self.terms(event.rules, event.conditions)
        if problem := seats_problem(rules, event.table_size):
            raise InputError(problem)
        if not self.cluster:
            strangers = event.submissions or not all(bot.is_built_in for bot in event.bots)
            if strangers and conditions.sandbox and (reason := why_unavailable()):
                command = shlex.join(["chinchon", *sys.argv[1:], "--no-sandbox"])
                raise InputError(
                    f"bots cannot be confined here: {reason}. "
                    f"If you trust them all, run\n  {command}"
                )
            conditions = as_confined_as_can_be(conditions)
        return replace(
            event,
            rules=rules,
            conditions=conditions,
            seed=self.seed or event.seed,
            matches_per_table=deals * event.table_size if deals else event.matches_per_table,
        )

    def workers(self) -> int:
        cores = usable_cores()
        if self.jobs and self.jobs > cores:
            say(
                f"Using -j {cores}, the cores that this process may use: with -j {self.jobs}, "
                "bots would lose time on their clocks to other tables."
            )
        return min(self.jobs or cores, cores)

    def pool(self) -> PoolMaker:
        if self.cluster is None:
            return partial(LocalPool, workers=self.workers())
        from chinchon_referee.tournament.cluster import ClusterPool

        return partial(ClusterPool, address=self.cluster, most=self.jobs, say=say)


def find_bots(names: Sequence[str]) -> list[Program]:
    return with_distinct_names([find_bot(name, Path.cwd(), BUILT_INS) for name in names])


def as_confined_as_can_be(conditions: Conditions) -> Conditions:
    """Where the kernel cannot confine, say so and go on."""
    if conditions.sandbox and (reason := why_unavailable()):
        say(f"Bots run with no sandbox: {reason}.")
        return replace(conditions, sandbox=False)
    return conditions
