"""Which deals get a replay. A deal comes with all its rotations, or not at all."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice, zip_longest
from typing import Final, NamedTuple, TypeVar

from chinchon_referee.match.record import Outcome
from chinchon_referee.report.secrecy import finished_deal, rotations
from chinchon_referee.report.survey import Sighting, Survey
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import Results

# By default: the essentials up to the first number of matches, and others up to the second.
MOST_ESSENTIAL: Final = 5000
MOST_WITH_EXTRAS: Final = 200
_EARLY_EXAMPLES: Final = 3

T = TypeVar("T")
Candidate = tuple[Table, int]


class ChosenDeal(NamedTuple):
    table: Table
    start: int
    outcomes: list[Outcome]

    @property
    def positions(self) -> range:
        return range(self.start, self.start + len(self.outcomes))


class Selection:
    """`most` counts matches; None is the default selection."""

    def __init__(self, results: Results, survey: Survey, most: int | None) -> None:
        self.deals: dict[str, ChosenDeal] = {}
        self.of_pairing: dict[str, dict[str, str]] = {name: {} for name in survey.bots}
        """By bot, then by rival: the id of a match between them that has a replay."""
        self.matches = 0
        self._results = results
        examples = [
            in_turns(group.examples for group in groups.values())
            for bot in survey.bots.values()
            for groups in bot.faults.values()
        ] + [iter(bot.chinchones) for bot in survey.bots.values()]
        unmet = ((table, deals[0]) for table, deals in survey.finished_deals if self._unmet(table))
        essentials = chain(_next_of_each(examples, 1), unmet)
        self._take(essentials, MOST_ESSENTIAL if most is None else most)
        ordinary = in_turns(_deals_of(table, deals) for table, deals in survey.finished_deals)
        extras = chain(
            _next_of_each(examples, _EARLY_EXAMPLES - 1),
            in_turns([_next_of_each(examples, None), ordinary]),
        )
        self._take(extras, MOST_WITH_EXTRAS if most is None else most)

    def _take(self, candidates: Iterable[Candidate], most: int) -> None:
        size = rotations(self._results.info)
        for table, position in candidates:
            if self.matches + size > most:
                return
            deal_id = table.deal_id(position)
            if deal_id in self.deals:
                continue
            if outcomes := finished_deal(self._results, table, position):
                start = position - table.rotation(position)
                self.deals[deal_id] = ChosenDeal(table, start, outcomes)
                self.matches += size
                for bot, rival in combinations(table.bots, 2):
                    self.of_pairing[bot].setdefault(rival, table.match_id(start))
                    self.of_pairing[rival].setdefault(bot, table.match_id(start))

    def _unmet(self, table: Table) -> bool:
        return any(rival not in self.of_pairing[bot] for bot, rival in combinations(table.bots, 2))


def _deals_of(table: Table, positions: range) -> Iterator[Candidate]:
    return ((table, position) for position in positions)


def _next_of_each(sources: list[Iterator[Sighting]], count: int | None) -> Iterator[Candidate]:
    for sighting in in_turns(islice(source, count) for source in sources):
        yield sighting.table, sighting.position


def in_turns(sources: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each, then the second of each, and so on."""
    for turn in zip_longest(*sources):
        yield from (item for item in turn if item is not None)
