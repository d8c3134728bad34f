"""Greeting bots before play, so that one which cannot start gives nobody free wins."""

from collections.abc import Callable, Collection, Sequence
from typing import Final

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.program import Program
from chinchon_referee.tournament.benching import IN_A_ROW, did_not_start
from chinchon_referee.tournament.jobs import Greet
from chinchon_referee.tournament.pool import Pool
from chinchon_referee.tournament.store import Store

Progress = Callable[[int, int], None]

# One that has played before is given up as late as it would be at a table.
_TRIES_IF_KNOWN: Final = IN_A_ROW["start"]


def failures(
    pool: Pool, bots: Sequence[Program], known: Collection[str], progress: Progress
) -> dict[str, Fault]:
    """By name, why those that cannot start cannot."""
    faults: dict[str, Fault] = {}
    for _ in range(_TRIES_IF_KNOWN):
        for done, (job, fault) in enumerate(pool.run_all([Greet((bot,)) for bot in bots]), 1):
            if fault:
                faults[job.bots[0].name] = fault
            else:
                faults.pop(job.bots[0].name, None)
            progress(done, len(bots))
        bots = [bot for bot in bots if bot.name in faults and bot.name in known]
    return faults


def never_started(store: Store) -> set[str]:
    """The bots that have matches stored, and forfeited every one of them before its deal."""
    seated, started = set[str](), set[str]()
    counts = store.stored_counts()
    for table in (table for table in store.tables if table.id in counts):
        stalls = store.stalls(table).values()
        seated.update(table.bots)
        for index, name in enumerate(table.bots):
            if sum(did_not_start(index, bits) for bits in stalls) < counts[table.id]:
                started.add(name)
    return seated - started
