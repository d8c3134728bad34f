import math
import random
from statistics import mean

import pytest

from chinchon_referee.errors import InputError
from chinchon_referee.stats.sprt import Sprt
from tests.stats.simulated import sprt_run


def default_test():
    return Sprt(0, 20, 0.05, 0.05)


@pytest.mark.parametrize(
    ("deal_score", "verdict"), [(1, "better"), (0, "not_better"), (0.5, "not_better")]
)
def test_equal_deals_end_promptly_and_the_verdict_is_frozen(deal_score, verdict):
    test = default_test()
    for _ in range(80):
        test.add(deal_score)
    assert (test.verdict, test.score) == (verdict, deal_score)
    assert math.isfinite(test.elo)
    reached = test.deals, test.llr
    for _ in range(500):
        test.add(1 - deal_score)
    assert (test.verdict, test.deals, test.llr) == (verdict, *reached)


def test_before_any_deal():
    test = Sprt(0, 20, 0.05, 0.1)
    assert (test.verdict, test.deals, test.llr, test.score, test.elo) == (None, 0, 0, 0.5, 0)
    assert (test.lower, test.upper) == pytest.approx((math.log(0.1 / 0.95), math.log(18)))


def test_elo_follows_the_score():
    test = Sprt(190, 192, 0.05, 0.05)
    for deal_score in [1, 0.5] * 500:
        test.add(deal_score)
    assert test.elo == pytest.approx(400 * math.log10(3), abs=0.5)


@pytest.mark.parametrize("decisive", [0.12, 0.5, 1])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (40, "not_better")])
def test_error_rates(decisive, elo, wrong):
    rng = random.Random(1)
    runs = (sprt_run(rng, Sprt(0, 40, 0.05, 0.05), elo, decisive) for _ in range(600))
    assert 0 < mean(run.verdict == wrong for run in runs) < 0.07


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((20, 20, 0.05, 0.05), "greater than elo0"),
        ((math.nan, 20, 0.05, 0.05), "elo0"),
        ((0, 1e9, 0.05, 0.05), "elo1"),
        ((0, 20, 0, 0.05), "alpha"),
        ((0, 20, 0.05, 5), "beta"),
    ],
)
def test_bad_settings_are_named(arguments, named):
    with pytest.raises(InputError, match=named):
        Sprt(*arguments)
