"""Which bots meet, in an order that keeps a partly played event fair."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Final

from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import quoted
from chinchon_referee.tournament.event import Event

MAX_TABLES: Final = 100_000
MAX_MATCHES: Final = 100_000_000
_CANDIDATES_WEIGHED: Final = 40
_TRIES_PER_TABLE: Final = 20

Lineup = tuple[str, ...]


def check_size(event: Event, bots: int) -> None:
    """Refuse a schedule that is too large, before anything is spent on it."""
    tables = _table_count(event, bots)
    if tables > MAX_TABLES:
        raise InputError(
            f"{bots} bots at tables of {event.table_size} make {tables:,} tables, and the limit is "
            f"{MAX_TABLES:,}. Set `tables_per_bot` (30, say) for a balanced selection of them"
        )
    if (matches := tables * event.matches_per_table) > MAX_MATCHES:
        raise InputError(
            f"that makes {matches:,} matches, and the limit is {MAX_MATCHES:,}. "
            "Lower `deals`, or set `tables_per_bot`"
        )


def lineups(event: Event, teams: Mapping[str, str], earlier: Sequence[Lineup] = ()) -> list[Lineup]:
    """The event's tables. `teams` has every bot, the gauntlet's champion first.

    A design with `tables_per_bot` is built on the `earlier` tables, so that none is played again.
    """
    size = event.table_size
    if len(teams) < size:
        raise InputError(f"tables of {size} need {size} bots, and {len(teams)} can play")
    check_size(event, len(teams))
    champion = tuple(teams)[: event.format == "gauntlet"]
    others = sorted(teams.keys() - champion)
    if event.tables_per_bot is None or _table_count(event, len(teams)) == _all(event, len(teams)):
        chosen = [(*champion, *lineup) for lineup in _every_lineup(others, size - len(champion))]
    else:
        earlier = [old for old in earlier if len(old) == size and set(champion) <= set(old)]
        earlier = [old for old in earlier if _are_rivals(old, teams)]
        chosen = _designed(others, champion, event, teams, earlier)
    tables = [
        tuple(sorted(lineup))
        for lineup in chosen
        if all(name in teams for name in lineup) and _are_rivals(lineup, teams)
    ]
    if not tables:
        raise InputError(f"no table of {size} can be made without two bots of one team")
    if left_out := teams.keys() - {name for table in tables for name in table}:
        raise InputError(f"{quoted(min(left_out))} has no table of {size} without a team-mate")
    return tables


def _designed(
    names: list[str], champion: Lineup, event: Event, teams: Mapping[str, str], tables: list[Lineup]
) -> list[Lineup]:
    """Extended until nothing more is added, so that the next run adds nothing either."""
    design, quota = partial(_Design, names, champion, event.table_size, teams), event.tables_per_bot
    assert quota
    while True:
        before = len(tables)
        # A table with a dropped bot still counts, unless that leaves someone with none.
        tables = design(tables).filled(quota, names)
        live = [table for table in tables if all(name in teams for name in table)]
        if stranded := set(names).difference(*live):
            tables += design(live).filled(quota, stranded)[len(live) :]
        if len(tables) == before:
            return tables


def _all(event: Event, bots: int) -> int:
    fixed = event.format == "gauntlet"
    return math.comb(max(0, bots - fixed), event.table_size - fixed)


def _table_count(event: Event, bots: int) -> int:
    if event.tables_per_bot is None:
        return _all(event, bots)
    fixed = event.format == "gauntlet"
    seats = (bots - fixed) * event.tables_per_bot
    return min(_all(event, bots), math.ceil(seats / (event.table_size - fixed)))


def _are_rivals(lineup: Sequence[str], teams: Mapping[str, str]) -> bool:
    """Team-mates could gang up on a third bot, but not when they play each other."""
    named = [teams[name] for name in lineup if teams.get(name)]
    return len(lineup) <= 2 or len(named) == len(set(named))


def _every_lineup(names: Sequence[str], size: int) -> Iterator[Lineup]:
    """Each pattern is turned round the whole field, so every bot has played equally after it."""
    seen = set()
    for pattern in combinations(range(1, len(names)), size - 1):
        if (0, *pattern) in seen:
            continue
        for shift in range(len(names)):
            lineup = tuple(sorted((index + shift) % len(names) for index in (0, *pattern)))
            if lineup not in seen:
                seen.add(lineup)
                yield tuple(names[index] for index in lineup)


class _Design:
    """Seats the bots with the fewest tables, beside those that they have met least."""

    def __init__(
        self,
        names: Sequence[str],
        champion: Lineup,
        size: int,
        teams: Mapping[str, str],
        earlier: Sequence[Lineup],
    ) -> None:
        self._names = list(names)
        self._champion = champion
        self._size = size
        self._teams = teams
        self._tables: dict[Lineup, None] = {}
        self._seats: Counter[str] = Counter()
        self._met: dict[str, Counter[str]] = {}
        self._random = random.Random(0)
        for lineup in earlier:
            self._add(lineup)

    def filled(self, tables_per_bot: int, bots: Iterable[str]) -> list[Lineup]:
        waiting = set(bots)
        while True:
            self._names.sort(key=self._seats.__getitem__)
            first = next((name for name in self._names if name in waiting), None)
            if first is None or self._seats[first] >= tables_per_bot:
                return list(self._tables)
            tries = (self._table_for(first, luck) for luck in range(_TRIES_PER_TABLE))
            if lineup := next(filter(None, tries), None):
                self._add(lineup)
            else:
                waiting.remove(first)

    def _table_for(self, first: str, luck: int) -> Lineup | None:
        lineup = [*self._champion, first]
        while len(lineup) < self._size:
            costs = []
            for name in self._names:
                table = tuple(sorted((*lineup, name)))
                if name in lineup or table in self._tables or not self._may_share(table):
                    continue
                met = sum(self._met[other][name] ** 2 for other in lineup if other in self._met)
                chance = self._random.random()
                costs.append((self._seats[name] + int(chance * luck), met, chance, name))
                if len(costs) == _CANDIDATES_WEIGHED:
                    break
            if not costs:
                return None
            lineup.append(min(costs)[-1])
        table = tuple(sorted(lineup))
        return None if table in self._tables else table

    def _may_share(self, part: Lineup) -> bool:
        padded = part + ("",) * (self._size - len(part))
        return _are_rivals(padded, self._teams)

    def _add(self, lineup: Lineup) -> None:
        self._tables[tuple(sorted(lineup))] = None
        self._seats.update(lineup)
        for name in lineup:
            self._met.setdefault(name, Counter()).update(lineup)
