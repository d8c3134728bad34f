"""The Elo scale, on which a lead of 400 points is odds of ten to one."""

import math
from typing import Final

ELO_PER_LOGIT: Final = 400 / math.log(10)
AVERAGE_RATING: Final = 1500.0
RATING_DIGITS: Final = 2
# The prior: a bot is taken to have drawn this many matches with an average bot.
PRIOR_DRAWS: Final = 1.0


def expected_score(elo: float) -> float:
    """The mean score of a bot that leads its rival by `elo`."""
    return 1 / (1 + 10 ** (-elo / 400))


def elo_lead(score: float, matches: float) -> float:
    """The lead that a mean score implies. The prior keeps it finite at 0 and 1."""
    won = score * matches + PRIOR_DRAWS / 2
    lost = (1 - score) * matches + PRIOR_DRAWS / 2
    return ELO_PER_LOGIT * math.log(won / lost)
