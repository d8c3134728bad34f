"""Small versions of the simulations in tests/benchmarks/calibration.py."""

import random
from statistics import mean

import pytest

from tests.stats.simulated import coverage, event, gauntlet, ladder, round_robin, separated_share

TWO, FIVE = ladder(2, 50), ladder(5, 80)


@pytest.mark.parametrize(
    ("elos", "tables", "deals", "luck", "events"),
    [
        (TWO, round_robin(TWO), 20, "fresh", 500),
        (TWO, round_robin(TWO), 20, "bot", 500),
        (FIVE, round_robin(FIVE), 12, "seat", 100),
        (FIVE, round_robin(FIVE, 4), 5, "fresh", 100),
        (FIVE, gauntlet(FIVE), 30, "bot", 100),
    ],
)
def test_intervals_hold_the_truth_about_95_times_in_100(elos, tables, deals, luck, events):
    held = coverage(random.Random(1), elos, tables, deals, luck, events)
    assert 0.92 < held["score"] < 0.98
    assert 0.92 < held["rating"] < 0.98
    assert 0.92 < held["head_to_head"] < 0.99
    assert held["rank"] > 0.95


@pytest.mark.parametrize("schedule", [round_robin, gauntlet])
def test_equal_bots_are_seldom_called_separate(schedule):
    rng, elos = random.Random(2), ladder(3, 0)
    events = (event(rng, elos, schedule(elos), 20, "bot") for _ in range(250))
    assert 0.02 < mean(map(separated_share, events)) < 0.08
