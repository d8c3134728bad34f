"""From estimates to ranks, and what luck leaves open about them."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations
from typing import Final, NamedTuple

from chinchon_referee.stats.intervals import Measure

MOST_RUNS_NAMED: Final = 5
MOST_BOTS_NAMED: Final = 4


class Place(NamedTuple):
    """Where a bot stands."""

    bot: int
    rank: int
    best_rank: int
    worst_rank: int
    separated_from_next: bool


def rank_bots(measure: Measure, names: Sequence[str]) -> list[Place]:
    """Every bot's place, best first. Those with no estimate share the last."""
    keys = {bot: -estimate.value for bot, estimate in measure.estimates.items()}
    order = sorted(keys, key=lambda bot: (keys[bot], names[bot]))
    sorted_keys = [keys[bot] for bot in order]
    best, worst = dict.fromkeys(order, 1), dict.fromkeys(order, len(names))
    for bot, rival in combinations(order, 2):
        if measure.clearly_above(bot, rival):
            worst[bot] -= 1
            best[rival] += 1
    places = [
        Place(
            bot,
            1 + bisect_left(sorted_keys, keys[bot]),
            best[bot],
            worst[bot],
            following < len(order) and measure.clearly_above(bot, order[following]),
        )
        for following, bot in enumerate(order, 1)
    ]
    waiting = sorted(set(range(len(names))) - set(order), key=names.__getitem__)
    return places + [Place(bot, len(order) + 1, 1, len(names), False) for bot in waiting]


def separation_notes(places: Sequence[Place], names: Sequence[str]) -> list[str]:
    """A few sentences on the neighbours, among bots that have played, that luck could swap."""
    runs: list[list[Place]] = [[]]
    for place in places:
        runs[-1].append(place)
        if place.separated_from_next:
            runs.append([])
    runs = [run for run in runs if len(run) > 1]
    notes = [_describe(run, names) for run in runs[:MOST_RUNS_NAMED]]
    if rest := runs[MOST_RUNS_NAMED:]:
        pairs = sum(len(run) - 1 for run in rest)
        more = "1 more pair" if pairs == 1 else f"{pairs} more pairs"
        notes.append(f"From rank {rest[0][0].rank} down, {more} of neighbours cannot be separated.")
    return notes


def _describe(run: list[Place], names: Sequence[str]) -> str:
    *others, last = (names[place.bot] for place in run)
    if len(run) == 2:
        return f"{others[0]} and {last} cannot be separated: luck could explain their order."
    if len(run) <= MOST_BOTS_NAMED:
        return f"Among {', '.join(others)} and {last}, neighbours cannot be separated."
    return f"Among the {len(run)} bots from {others[0]} to {last}, neighbours cannot be separated."
