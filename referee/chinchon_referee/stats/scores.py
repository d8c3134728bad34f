"""Mean scores: each bot's, with how they vary together, and each pair's."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement

from chinchon_referee.stats.counts import TICKS, Counts
from chinchon_referee.stats.intervals import (
    SCORE_DIGITS,
    UNSEEN_SCATTER,
    Estimate,
    Measure,
    Sample,
    wilson_interval,
)


def mean_scores(counts: Counts) -> Measure:
    """The mean score of each bot that has played."""
    size = len(counts.names)
    deals, tables, ticks, matches_squared = ([0] * size for _ in range(4))
    for (rotations, *bots), (table_deals, *totals) in counts.tables.items():
        for bot, total in zip(bots, totals, strict=True):
            deals[bot] += table_deals
            tables[bot] += 1
            ticks[bot] += total
            matches_squared[bot] += table_deals * rotations**2
    means = {bot: ticks[bot] / (TICKS * counts.bots[bot].matches) for bot in counts.played()}
    # Who a bot meets is no matter of luck, so a deal is compared with the others at its table.
    # That takes two deals a table; with fewer, it is compared with the bot's overall mean.
    by_table = 2 * sum(tables) <= sum(deals)
    scatter = _scatter(counts, None if by_table else means)
    estimates = {
        bot: wilson_interval(
            mean,
            deals[bot],
            counts.bots[bot].matches,
            matches_squared[bot],
            scatter[bot][bot],
            deals[bot] - (tables[bot] if by_table else 1),
        ).rounded(SCORE_DIGITS)
        for bot, mean in means.items()
    }
    spreads = [math.sqrt(scatter[bot][bot] + UNSEEN_SCATTER) for bot in range(size)]
    # What one bot gains in an unseen deal, its rivals lose between them.
    unseen = UNSEEN_SCATTER / max(1, len(means) - 1)

    def correlation(bot: int, rival: int) -> float:
        shared = scatter[bot][rival] if bot < rival else scatter[rival][bot]
        return (shared - unseen) / (spreads[bot] * spreads[rival])

    return Measure(estimates, correlation)


def _scatter(counts: Counts, means: dict[int, float] | None) -> list[list[float]]:
    """[bot][rival], for bot <= rival: the products of their deals' deviations, added up.

    Deviations are from `means`, or else from each table's own means.
    """
    scatter = [[product / TICKS**2 for product in row] for row in counts.products]
    for (rotations, *bots), (deals, *totals) in counts.tables.items():
        seats = []
        for bot, total in zip(bots, totals, strict=True):
            seen = total / (TICKS * deals)
            seats.append((bot, seen, seen - means[bot] * rotations if means else 0.0))
        for (bot, seen, off), (rival, rival_seen, rival_off) in combinations_with_replacement(
            seats, 2
        ):
            scatter[bot][rival] -= deals * (seen * rival_seen - off * rival_off)
    return scatter


def duel_scores(counts: Counts) -> Iterator[tuple[int, int, int, Estimate, Estimate]]:
    """For each pair that has met: the two bots, their matches, and each one's score in those."""
    results = defaultdict(list)
    for duel in counts.duels:
        results[duel[:2]].append(duel)

    @cache  # In a large field, many pairs have had the very same results.
    def summary(deals_by_result: tuple[tuple[int, ...], ...]) -> tuple[int, Estimate, Estimate]:
        own, other = Sample(), Sample()
        for rotations, halves, rival_halves, deals in deals_by_result:
            own.add(halves / 2, rotations, deals)
            other.add(rival_halves / 2, rotations, deals)
        score, rival_score = (side.estimate().rounded(SCORE_DIGITS) for side in (own, other))
        return own.matches, score, rival_score

    for (bot, rival), duels in results.items():
        yield bot, rival, *summary(tuple((*duel[2:], counts.duels[duel]) for duel in duels))
