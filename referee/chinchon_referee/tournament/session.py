"""One run of an event: its store, its snapshots and its workers."""

import os
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from chinchon_referee.bots.host import Trace
from chinchon_referee.bots.own_files import STORE_FILE
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.snapshot import private_paths, snapshot_all
from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.tournament.admission import Progress, failures, never_started
from chinchon_referee.tournament.coordinator import Coordinator
from chinchon_referee.tournament.event import SAFE_SEED_LENGTH, SHORT_SEED, Event
from chinchon_referee.tournament.pool import Pool, PoolMaker
from chinchon_referee.tournament.results import Results
from chinchon_referee.tournament.schedule import Lineup, lineups
from chinchon_referee.tournament.store import Store, changed_terms, open_store
from chinchon_referee.tournament.stored import Entrant, EventInfo
from chinchon_referee.tournament.submissions import Field, gather


class Session:
    """Call `admit`, then `schedule`, and run the coordinator's steps, then `finish`."""

    def __init__(self, event: Event, field: Field, store: Store, pool: Pool) -> None:
        self.event = event
        self.store = store
        self.pool = pool
        self.bots = {bot.name: bot for bot in field.bots}
        """The snapshots of the bots that can play, by name."""
        self.rejected = list(field.rejected)
        self._field = field
        self._anew: set[str] = set()

    def admit(self, progress: Progress = lambda done, total: None) -> None:
        """Build and greet the submissions, and drop those that fail.

        A bot that has never started is greeted too: if its set-up is mended, it plays anew.
        """
        stored = self.store.info.entrants
        known = {e.name for e in stored if not e.rejected and self._is_unchanged(e)}
        submitted = set(self._field.submitted)
        failed_so_far = never_started(self.store) & known
        failed = self._greet((submitted - known) | failed_so_far, known=(), progress=progress)
        self._anew = failed_so_far - failed
        # A runtime may have gone since they passed.
        if passed_before := (submitted & known) - failed_so_far:
            self._greet(passed_before & self._with_play_left(), known, progress)
        self.rejected.sort(key=lambda entrant: entrant.name)

    def _is_unchanged(self, entrant: Entrant) -> bool:
        return entrant.name in self.bots and self.bots[entrant.name].digest == entrant.digest

    def _greet(self, names: Set[str], known: Collection[str], progress: Progress) -> set[str]:
        """Returns those that failed. The submissions among them are rejected."""
        bots = [bot for name, bot in self.bots.items() if name in names]
        faults = failures(self.pool, bots, known, progress)
        for name, fault in faults.items():
            if name in self._field.submitted:
                bot = self.bots.pop(name)
                self.rejected.append(Entrant(name, bot.digest, bot.command, rejected=fault))
        return set(faults)

    def _with_play_left(self) -> set[str]:
        event, tables = self.event, [table.bots for table in self.store.tables]
        with suppress(InputError):  # It is raised again once the tables are wanted for play.
            tables = self.lineups() if event.kind == "tournament" else tables
        tables = [table for table in tables if all(name in self.bots for name in table)]
        left = to_play(self.store, tables, self.bots.values(), event.matches_per_table)
        return {name for table in tables if left[table] or self._anew & {*table} for name in table}

    def lineups(self) -> list[Lineup]:
        """The tables that the event's format makes of the admitted bots."""
        try:
            return tables_for(self.event, self.bots.values(), self.store)
        except InputError as error:
            reasons = (f"\n{e.name}: {e.rejected.rule}" for e in self.rejected if e.rejected)
            raise InputError(f"{error}{''.join(reasons)}") from None

    def schedule(self, tables: Sequence[Lineup], trace: Trace | None = None) -> Coordinator:
        event, store = self.event, self.store
        playing = [Entrant(b.name, b.digest, b.command, b.team) for b in self.bots.values()]
        with store.transaction():
            resting = [t for t in _design_so_far(event, store) if not self.bots.keys() >= set(t)]
            store.set_schedule(tables, {bot.name: bot.digest for bot in playing}, self._anew)
            store.update_info(
                name=event.name,
                format=event.format,
                limits=event.conditions.limits,
                table_size=event.table_size,
                matches_per_table=event.matches_per_table,
                tables_per_bot=event.tables_per_bot,
                entrants=playing + self.rejected,
                skipped=self._field.skipped,
                resting=resting,
            )
            store.seal_schedule()
            coordinator = Coordinator(store, self.pool, self.bots, trace)
            if coordinator.missing:
                if store.info.seed_revealed:
                    raise InputError(
                        "a report has revealed the seed of these results, so they take no further "
                        "play; use another --out, with a new seed"
                    )
                sandboxed = store.info.always_sandboxed and event.conditions.sandbox
                store.update_info(finished=False, always_sandboxed=sandboxed)
        return coordinator

    def finish(self, matches_per_table: int | None = None) -> None:
        """Mark the results whole, at `matches_per_table` if the run stopped early on purpose."""
        matches = matches_per_table or self.event.matches_per_table
        with self.store.transaction():
            self.store.update_info(finished=True, matches_per_table=matches)
            self.store.seal_schedule()


@contextmanager
def open_session(event: Event, out: Path | None, make_pool: PoolMaker) -> Iterator[Session]:
    """Nothing is stored, and no bot starts, until the event is known to match its folder."""
    with temporary_workspace() as workspace, open_store(out, _info(event)) as store:
        check_terms(event, store.info, out)
        field = entrants(event, out, workspace)
        hidden = _secrets(event, out)
        hidden += sorted(private_paths(event.bots))
        hidden += [str(event.submissions)] if event.submissions else []
        conditions = replace(event.conditions, secrets=tuple(map(os.path.realpath, hidden)))
        with make_pool(conditions, workspace) as pool:
            yield Session(event, field, store, pool)


def entrants(event: Event, out: Path | None, workspace: Path) -> Field:
    """Everyone who entered, with snapshots of those that unpack."""
    hidden = _secrets(event, out)
    field = gather(event, workspace, hidden)
    hidden += [str(event.submissions)] if event.submissions else []
    strangers = event.kind in ("tournament", "grade")
    field.bots = snapshot_all(field.bots, workspace, hidden, strangers)
    return field


def tables_for(event: Event, bots: Iterable[Program], stored: Results | None) -> list[Lineup]:
    teams = {bot.name: bot.team for bot in bots}
    if event.format == "gauntlet" and event.bots[0].name not in teams:
        raise InputError(f"the champion, {quoted(event.bots[0].name)}, cannot play")
    return lineups(event, teams, _design_so_far(event, stored))


def _design_so_far(event: Event, stored: Results | None) -> list[Lineup]:
    if stored and 0 < (stored.info.tables_per_bot or 0) <= (event.tables_per_bot or 0):
        return [*(table.bots for table in stored.tables), *stored.info.resting]
    return []


def to_play(
    stored: Results, tables: Sequence[Lineup], bots: Iterable[Program], matches_per_table: int
) -> dict[Lineup, int]:
    """How many matches each of these tables lacks."""
    digests = {bot.name: bot.digest for bot in bots}
    latest = {table.bots: table for table in stored.every_table()}
    counts = stored.stored_counts(matches_per_table)
    left = dict.fromkeys(tables, matches_per_table)
    for table in filter(None, map(latest.get, tables)):
        if table.digests == tuple(digests[name] for name in table.bots):
            left[table.bots] -= counts.get(table.id, 0)
    return left


def check_terms(event: Event, stored: EventInfo, out: Path | None) -> None:
    wanted = _info(replace(event, seed=event.seed or stored.seed))
    if changes := changed_terms(stored, wanted):
        raise InputError(
            printable(f"{out} holds results on other terms: {'; '.join(changes)}. ")
            + "Put that back, or use another --out"
        )
    if event.submissions and len(wanted.seed) < SAFE_SEED_LENGTH:
        raise InputError(SHORT_SEED)


def _secrets(event: Event, out: Path | None) -> list[str]:
    return [*event.conditions.secrets, *([str(out), str(out / STORE_FILE)] if out else [])]


def _info(event: Event) -> EventInfo:
    conditions = event.conditions
    return EventInfo(
        event.kind,
        event.name,
        event.format,
        event.rules,
        conditions.clock,
        conditions.limits,
        conditions.hints,
        event.seed or secrets.token_hex(16),
        event.table_size,
        event.matches_per_table,
    )
