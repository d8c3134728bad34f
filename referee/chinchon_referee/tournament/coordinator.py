"""Handing out a schedule's unplayed matches, and storing what comes back."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Final

from chinchon_referee.bots.host import Trace
from chinchon_referee.bots.program import Program
from chinchon_referee.tournament.benching import STALLED, Bench, bench_for
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.jobs import Played, PlayMatches
from chinchon_referee.tournament.pool import Pool
from chinchon_referee.tournament.store import Store

# Tables take turns in about this many passes, so that partial standings are fair.
_PASSES: Final = 10
_FEWEST_DEALS_A_PASS: Final = 5
_MOST_DEALS_A_PASS: Final = 200
_JOB_SECONDS: Final = 0.25


class Coordinator:
    def __init__(
        self, store: Store, pool: Pool, bots: Mapping[str, Program], trace: Trace | None = None
    ) -> None:
        self.missing = store.missing()
        self.played = 0
        self.seconds = 0.0  # Of workers' time, of which `launch_seconds` went on starting bots.
        self.launch_seconds = 0.0
        self._store = store
        self._pool = pool
        self._bots = bots
        self._trace = trace
        self._benches: dict[int, Bench] = {}
        self._unplayed = self._passes()
        self._first: deque[tuple[Table, list[int], str]] = deque()
        self._job_size = 1
        self._replays = 0

    def steps(self) -> Iterator[None]:
        """Play, pausing whenever matches have been stored. The caller may stop at any pause."""
        while True:
            while self._pool.has_room and (job := self._next_job()):
                self._pool.submit(job)
            if not self._pool.running:
                return
            with self._store.transaction():
                self._take(*self._pool.next_result())
            yield

    def _passes(self) -> Iterator[tuple[Table, list[int], str]]:
        store = self._store
        total, size = store.info.matches_per_table, store.info.table_size
        counts = store.stored_counts()
        unfinished = [table for table in store.tables if counts.get(table.id, 0) < total]
        if store.info.kind == "tournament":
            deals = min(max(total // size // _PASSES, _FEWEST_DEALS_A_PASS), _MOST_DEALS_A_PASS)
            blocks = ((t, start) for start in range(0, total, deals * size) for t in unfinished)
        else:  # Processes cannot move between tables that share deals, so finish each in turn.
            deals = _MOST_DEALS_A_PASS
            blocks = ((t, start) for t in unfinished for start in range(0, total, deals * size))
        for table, start in blocks:
            block = range(start, min(start + deals * size, total))
            stored = store.positions(table, block) if table.id in counts else set()
            if positions := [position for position in block if position not in stored]:
                yield table, positions, table.key if table.shares_deals else ""

    def _next_job(self) -> PlayMatches | None:
        work = self._first.popleft() if self._first else next(self._unplayed, None)
        if work is None:
            return None
        table, positions, scope = work
        # Smaller jobs near the end, so that the workers finish together.
        size = math.ceil(self.missing / max(1, self._pool.capacity) / 2)
        # Each worker that joins a table of a class must start its bots, so one keeps all of it.
        size = max(1, size if self._store.info.kind == "grade" else min(size, self._job_size))
        if positions[size:]:
            self._first.appendleft((table, positions[size:], scope))
        if table.id not in self._benches:
            self._benches[table.id] = bench_for(self._store.stalls(table), len(table.bots))
        info, bench = self._store.info, self._benches[table.id]
        bots = tuple(self._bots[name] for name in table.bots)
        return PlayMatches(
            bots, table, positions[:size], info.rules, info.seed, bench, scope, self._trace
        )

    def _take(self, job: PlayMatches, played: Played) -> None:
        table, rows = job.table, played.rows
        self._store.add(table, rows)
        self.missing -= len(rows)
        self.played += len(rows)
        self.seconds += played.seconds
        self.launch_seconds += played.launch_seconds
        per_match = (self.seconds - self.launch_seconds) / self.played
        self._job_size = min(int(_JOB_SECONDS / max(per_match, 1e-6)), 2 * self.played)
        if rest := job.positions[len(rows) :]:
            self._first.appendleft((table, rest, job.scope))
        if rows[-1].stalls & STALLED or job.bench != self._benches[table.id]:
            self._reconsider_bench(table, job.bench)

    def _reconsider_bench(self, table: Table, played_with: Bench) -> None:
        """Workers play ahead, so some matches may prove to have seated a bot that was benched."""
        store = self._store
        while True:
            stalls = store.stalls(table)
            bench = bench_for(stalls, len(table.bots))
            if bench == played_with == self._benches[table.id]:
                return
            self._benches[table.id] = played_with = bench
            stored = store.positions(table, range(store.info.matches_per_table))
            wrong = sorted(at for at in stored if not bench.agrees_with(at, stalls.get(at, 0)))
            if not wrong:
                return
            store.remove(table, wrong)
            self.missing += len(wrong)
            self.played = max(1, self.played - len(wrong))
            self._replays += 1
            self._first.appendleft((table, wrong, f"replay {self._replays}"))
