"""95% intervals for a mean score, with the deal as the sample."""

import math
from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

Z_95: Final = 1.959964
SCORE_DIGITS: Final = 6
# Squared deviations, in matches, added to those seen: a short run may have missed the rare deal
# that goes the other way. It is why a run of equal deals never gives an interval of no width.
UNSEEN_SCATTER: Final = 1.25


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def rounded(self, digits: int) -> "Estimate":
        return Estimate(*(round(number, digits) for number in self))


NO_SCORE: Final = Estimate(0.0, 0.0, 1.0)


class Measure(NamedTuple):
    """Something to rank by: an estimate for each bot that has played."""

    estimates: dict[int, Estimate]
    correlation: Callable[[int, int], float]  # Of two bots' errors.

    def clearly_above(self, bot: int, rival: int) -> bool:
        """Whether the 95% interval of `bot` minus `rival` lies above 0 (Newcombe's method)."""
        upper, lower = self.estimates[bot], self.estimates[rival]
        gap = upper.value - lower.value
        fall, rise = upper.value - upper.low, lower.high - lower.value
        margin_squared = fall**2 + rise**2 - 2 * self.correlation(bot, rival) * fall * rise
        return gap > 0 and gap**2 > margin_squared


class Sample:
    """Running sums over deals, each of which has a total score from some matches."""

    __slots__ = ("deals", "matches", "matches_squared", "products", "total", "total_squared")

    def __init__(self) -> None:
        self.deals = self.matches = self.matches_squared = 0
        self.total = self.total_squared = self.products = 0.0

    def add(self, total: float, matches: int, deals: int = 1) -> None:
        """Count `deals` deals, each with this total over this many matches."""
        self.deals += deals
        self.matches += deals * matches
        self.matches_squared += deals * matches * matches
        self.total += deals * total
        self.total_squared += deals * total * total
        self.products += deals * total * matches

    def estimate(self) -> Estimate:
        """The mean score per match. With no deals it is 0, and could be anything."""
        if not self.deals:
            return NO_SCORE
        mean = self.total / self.matches
        scatter = self.total_squared - 2 * mean * self.products + mean**2 * self.matches_squared
        return wilson_interval(
            mean, self.deals, self.matches, self.matches_squared, scatter, self.deals - 1
        )


def score_interval(deal_scores: Iterable[float], rotations: int = 2) -> Estimate:
    """A bot's mean score and its interval, from its mean score over each deal's rotations."""
    sample = Sample()
    for score in deal_scores:
        sample.add(score * rotations, rotations)
    return sample.estimate().rounded(SCORE_DIGITS)


def wilson_interval(
    mean: float, deals: int, matches: int, matches_squared: int, scatter: float, freedom: int
) -> Estimate:
    """Wilson's interval, on as many coin tosses as would be as noisy as these deals.

    `scatter` adds up the squared deviations of the deals' totals, on `freedom` degrees of freedom.
    """
    # Deals that are won or lost whole scatter most, and each is worth one toss.
    most_scatter = freedom * mean * (1 - mean) * matches_squared / deals
    tosses_per_deal = max(1.0, (most_scatter + UNSEEN_SCATTER) / (scatter + UNSEEN_SCATTER))
    pull = Z_95**2 * matches_squared / (matches**2 * tosses_per_deal)
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)))
