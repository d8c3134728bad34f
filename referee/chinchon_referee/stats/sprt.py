"""A sequential test of whether one bot is stronger than another, on paired deals."""

import math
from typing import Final, Literal

from chinchon_referee.errors import InputError
from chinchon_referee.stats.elo import elo_lead, expected_score

MAX_ELO: Final = 1000
# Squared deviations added to those seen, as if three more deals had been swept. Without them,
# a few equal deals would pass for certainty.
UNSEEN_DEALS_SCATTER: Final = 0.75


class Sprt:
    """Wald's test of "NEW leads by `elo0`" against "NEW leads by `elo1`".

    `alpha` is the chance of "better" at `elo0`, and `beta` that of "not_better" at `elo1`.
    Deal scores are taken as normal, with the variance fitted under each hypothesis.
    """

    def __init__(self, elo0: float, elo1: float, alpha: float, beta: float) -> None:
        for name, elo in (("elo0", elo0), ("elo1", elo1)):
            if not abs(elo) <= MAX_ELO:
                raise InputError(f"{name} must be from -{MAX_ELO} to {MAX_ELO}, not {elo:g}")
        if elo0 >= elo1:
            raise InputError(f"elo1 ({elo1:g}) must be greater than elo0 ({elo0:g})")
        for name, rate in (("alpha", alpha), ("beta", beta)):
            if not 0 < rate < 0.5:
                raise InputError(f"{name} must be above 0 and below 0.5 (0.05 is 5%), not {rate:g}")
        self.lower = math.log(beta) - math.log1p(-alpha)
        self.upper = math.log1p(-beta) - math.log(alpha)
        self.verdict: Literal["better", "not_better"] | None = None
        self.deals = 0
        self.llr = 0.0
        self._total = 0.0
        self._score0, self._score1 = expected_score(elo0), expected_score(elo1)
        self._scatter0 = self._scatter1 = UNSEEN_DEALS_SCATTER

    def add(self, deal_score: float) -> None:
        """Count NEW's mean score over the next deal. After a verdict, nothing changes."""
        if self.verdict:
            return
        self.deals += 1
        self._total += deal_score
        self._scatter0 += (deal_score - self._score0) ** 2
        self._scatter1 += (deal_score - self._score1) ** 2
        self.llr = self.deals / 2 * math.log(self._scatter0 / self._scatter1)
        if self.llr >= self.upper:
            self.verdict = "better"
        elif self.llr <= self.lower:
            self.verdict = "not_better"

    @property
    def score(self) -> float:
        """NEW's mean score; a half before any deal."""
        return self._total / self.deals if self.deals else 0.5

    @property
    def elo(self) -> float:
        """NEW's estimated lead."""
        return elo_lead(self.score, 2 * self.deals)
