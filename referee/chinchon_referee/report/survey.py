"""One pass over an event, for what the standings leave out. Memory follows bots and tables."""

from bisect import bisect_left
from collections import Counter
from itertools import groupby, pairwise
from typing import Final, NamedTuple

from msgspec import Struct

from chinchon_referee.bots.faults import Fault
from chinchon_referee.report.secrecy import public_fault, rotations
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import Results

# Each is for one bot.
MOST_RULES_PER_KIND: Final = 25
MOST_EXAMPLES: Final = 20
_TIMED_MATCHES: Final = 200

THINK_EDGES_MS: Final = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)


class Sighting(NamedTuple):
    """One seat in a match whose deal is finished."""

    table: Table
    position: int
    seat: int

    @property
    def match_id(self) -> str:
        return self.table.match_id(self.position)

    @property
    def deal_id(self) -> str:
        return self.table.deal_id(self.position)


class FaultGroup(Struct):
    """A bot's faults that broke the same rule. `fault` is the first, made fit to publish."""

    fault: Fault
    count: int = 0
    examples: list[Sighting] = []


class BotSurvey:
    def __init__(self) -> None:
        self.faults: dict[str, dict[str, FaultGroup]] = {}  # By kind, then by rule.
        self.unlisted_faults = 0
        self.chinchones: list[Sighting] = []
        self.places: Counter[int] = Counter()
        self.think_counts = [0] * (len(THINK_EDGES_MS) + 1)

    def add_fault(self, fault: Fault, sighting: Sighting | None) -> None:
        groups = self.faults.setdefault(fault.kind, {})
        if fault.rule not in groups and len(groups) >= MOST_RULES_PER_KIND and not fault.unplayed:
            self.unlisted_faults += 1
            return
        group = groups.setdefault(fault.rule, FaultGroup(fault))
        group.count += 1
        if sighting and not fault.unplayed and len(group.examples) < MOST_EXAMPLES:
            group.examples.append(sighting)

    def add_think_times(self, seconds: tuple[float, ...]) -> None:
        times = sorted(seconds)
        cuts = [0, *(bisect_left(times, edge / 1000) for edge in THINK_EDGES_MS), len(times)]
        for column, (start, end) in enumerate(pairwise(cuts)):
            self.think_counts[column] += end - start


class Survey:
    def __init__(self, results: Results, with_logs: bool) -> None:
        info = results.info
        self.bots = {entrant.name: BotSurvey() for entrant in info.entrants if not entrant.rejected}
        self.finished_deals: list[tuple[Table, range]] = []
        """For each table with any: from its first finished deal to its last, as positions."""
        self._results = results
        self._with_logs = with_logs
        self._deals_seen: Counter[str] = Counter()
        stored = results.stored_counts()
        self._deals: Counter[str] = Counter()
        for table in results.tables:
            self._deals.update(
                dict.fromkeys(table.bots, stored.get(table.id, 0) // len(table.bots))
            )
        for table in results.tables:
            self._add_table(table)

    def _add_table(self, table: Table) -> None:
        size, whole = len(table.bots), rotations(self._results.info)
        first = last = -1
        for deal, group in groupby(self._results.outcomes(table), lambda match: match[0] // size):
            matches = list(group)
            if finished := len(matches) == whole:
                first, last = deal if first < 0 else first, deal
            timed = [name for name in table.bots if self._is_timed(name, size)]
            for position, outcome in matches:
                names = table.seated(position)
                for number, seat in enumerate(outcome.seats):
                    bot = self.bots[names[number]]
                    bot.places[0 if seat.fault else seat.place] += 1
                    if seat.fault:
                        fault = public_fault(seat.fault, self._with_logs, finished)
                        bot.add_fault(
                            fault, Sighting(table, position, number) if finished else None
                        )
                    if seat.chinchones and finished and len(bot.chinchones) < MOST_EXAMPLES:
                        bot.chinchones.append(Sighting(table, position, number))
                if timed and (match := self._results.match_at(table, position)):
                    for name in timed:
                        trace = match.record.play.traces[names.index(name)]
                        self.bots[name].add_think_times(trace.think_times)
        if first >= 0:
            self.finished_deals.append((table, range(first * size, (last + 1) * size, size)))

    def _is_timed(self, name: str, size: int) -> bool:
        """Think times are read from evenly spaced deals, as whole records are slow to read."""
        seen = self._deals_seen[name]
        self._deals_seen[name] += 1
        return seen % max(1, self._deals[name] * size // _TIMED_MATCHES) == 0
