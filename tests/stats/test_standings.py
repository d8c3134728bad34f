import math
import random
import subprocess
import sys
import tracemalloc

import msgspec
import pytest

from chinchon_referee.bots.faults import Fault
from chinchon_referee.stats.intervals import score_interval
from chinchon_referee.stats.standings import Tally
from tests.stats.simulated import (
    CRASH,
    deal,
    event,
    gauntlet,
    ladder,
    match,
    round_robin,
    standings_of,
)

pytestmark = pytest.mark.filterwarnings("error")

SWEEP = [match(a=1, b=0), match(b=0, a=1)]
SPLIT = [match(a=1, b=0), match(b=1, a=0)]
LOSS = [match(a=0, b=1), match(b=1, a=0)]


def record(winner, loser, won, lost):
    return [[match(**{winner: 1, loser: 0})]] * won + [[match(**{winner: 0, loser: 1})]] * lost


def by_name(result):
    return {row.name: row for row in result.standings}


def test_play_figures_add_up():
    result = standings_of("ab", [SWEEP, SPLIT])
    first = result.standings[0]
    assert (result.matches, result.decisions, result.ranked_by) == (4, 400, "score")
    assert (first.rank, first.name, first.matches, first.wins, first.score) == (1, "a", 4, 3, 0.75)
    assert (first.points_per_round, first.close_rate, first.faults) == (10, 0.25, {})
    assert (first.think_ms, first.slowest_ms) == (2, 4)


def test_a_shared_first_place_is_no_win_and_equal_scores_share_a_rank():
    result = standings_of("cba", [[match(a=1, b=1, c=0)]])
    assert [(row.rank, row.name, row.wins, row.score) for row in result.standings] == [
        (1, "a", 0, 0.75),
        (1, "b", 0, 0.75),
        (3, "c", 0, 0),
    ]
    assert result.head_to_head["a"]["b"].score == 0.5
    assert result.head_to_head["a"]["c"].score == 1


def test_forfeits_score_nothing_even_against_each_other():
    stalled = Fault("timeout", "too slow", unplayed=True)
    result = standings_of("ab", [[match(a=CRASH, b=stalled), match(b=CRASH, a=CRASH)]])
    a, b = result.standings
    assert (a.score, b.score, a.wins, a.rank, b.rank, a.rating) == (0, 0, 0, 1, 1, 1500)
    assert (a.faults, a.unplayed) == ({"crash": 2}, 0)
    assert (b.faults, b.unplayed) == ({"crash": 1, "timeout": 1}, 1)
    assert result.head_to_head["a"]["b"].score == result.head_to_head["b"]["a"].score == 0


def test_a_sweep_gets_wilsons_interval_on_deals_not_matches():
    a, b = standings_of("ab", [SWEEP] * 100).standings
    assert (a.low, a.high) == (pytest.approx(100 / (100 + 1.96**2), abs=1e-5), 1)
    assert (b.low, b.high) == (0, pytest.approx(1 - a.low))
    assert (a.separated_from_next, a.worst_rank, b.best_rank) == (True, 1, 2)


def test_deals_that_cancel_give_a_narrower_interval_than_deals_that_repeat():
    cancelled = standings_of("ab", [SPLIT] * 100)
    narrow, wide = cancelled.standings[0], standings_of("ab", [SWEEP, LOSS] * 50).standings[0]
    assert wide.low < 0.41 < 0.48 < narrow.low < 0.5 == narrow.score == wide.score
    assert wide.rating_low < narrow.rating_low < 1500
    assert cancelled.notes == ["a and b cannot be separated: luck could explain their order."]


def test_two_bots_are_separate_just_when_the_interval_leaves_out_a_half():
    verdicts = set()
    for sweeps in range(20, 45):
        first = standings_of("ab", [SWEEP] * sweeps + [LOSS] * 20).standings[0]
        assert first.separated_from_next == (first.low > 0.5)
        verdicts.add(first.separated_from_next)
    assert verdicts == {True, False}


def test_score_interval_agrees_with_the_standings():
    row = standings_of("ab", [SWEEP] * 7 + [SPLIT] * 4 + [LOSS]).standings[0]
    assert score_interval([1] * 7 + [0.5] * 4 + [0]) == (row.score, row.low, row.high)
    assert score_interval([]) == (0, 0, 1)


def test_ratings_recover_known_odds():
    rows = by_name(standings_of("abc", record("a", "b", 2000, 200) + record("b", "c", 2000, 200)))
    assert [rows[name].rating for name in "abc"] == pytest.approx([1900, 1500, 1100], abs=2)


def test_an_easy_schedule_does_not_buy_a_rank():
    deals = record("top", "good", 60, 40) + record("good", "weak", 95, 5)
    deals += record("fair", "weak", 80, 20)
    result = standings_of(["weak", "fair", "good", "top"], deals)
    assert result.ranked_by == "rating"
    assert [row.name for row in result.standings] == ["top", "good", "fair", "weak"]
    assert by_name(result)["fair"].score > by_name(result)["top"].score


def test_only_equal_meetings_rank_by_score():
    rng, elos = random.Random(1), ladder(4, 50)
    deals = [deal(rng, elos, table) for table in round_robin(elos, 3) * 2]
    assert standings_of(elos, deals).ranked_by == "score"
    assert standings_of(elos, deals[1:]).ranked_by == "rating"
    assert standings_of(elos, [deals[0][:1], *deals[1:]]).ranked_by == "rating"
    assert event(rng, elos, gauntlet(elos), 2).ranked_by == "rating"


def test_equal_records_in_a_gauntlet_share_a_rank():
    deals = record("a", "b", 7, 3) + record("a", "c", 7, 3) + record("a", "d", 9, 1)
    assert [row.rank for row in standings_of("abcd", deals).standings] == [1, 2, 2, 4]


def test_a_short_sweep_of_a_gauntlet_separates_the_winner():
    deals = [[match(a=1, **{rival: 0})] * 2 for rival in "bcd"] * 10
    first = standings_of("abcd", deals).standings[0]
    assert (first.name, first.separated_from_next, first.worst_rank) == ("a", True, 1)


def test_groups_that_never_met_are_not_separated_from_each_other():
    result = standings_of("abcd", record("a", "b", 900, 100) + record("c", "d", 600, 400))
    assert (by_name(result)["c"].best_rank, by_name(result)["c"].worst_rank) == (1, 3)


@pytest.mark.parametrize("deals", [[], [[]], [SWEEP] * 20])
def test_a_bot_with_no_matches_stands_at_the_foot(deals):
    last = standings_of(["idle", "a", "b"], deals).standings[-1]
    assert (last.name, last.matches, last.low, last.high) == ("idle", 0, 0, 1)
    assert (last.best_rank, last.worst_rank) == (1, 3)


def test_notes_stay_short_in_a_large_field():
    elos = ladder(60, 1)
    close = event(random.Random(2), elos, round_robin(elos), 1)
    assert len(close.notes) == 1 and close.notes[0].startswith("Among the 60 bots from ")
    tiers = {name: number // 2 for number, name in enumerate(ladder(16, 0))}
    deals = [[match(**{name: tiers[name] for name in table})] for table in round_robin(tiers)]
    assert standings_of(tiers, deals * 30).notes[5:] == [
        "From rank 11 down, 3 more pairs of neighbours cannot be separated."
    ]


@pytest.mark.parametrize("seed", range(40))
def test_any_partial_run_gives_a_sound_table_in_any_order(seed):
    rng = random.Random(seed)
    names = list(ladder(rng.randint(2, 9), 0))
    results = {name: rng.choice([[CRASH], [9], [0], [CRASH, 0, 1, 2]]) for name in names}
    deals = []
    for _ in range(rng.choice([1, 3, 40])):
        table = rng.sample(names, rng.randint(2, min(6, len(names))))
        rotations = range(rng.randint(1, len(table)))
        deals.append([match(**{n: rng.choice(results[n]) for n in table}) for _ in rotations])
    result = standings_of(names, deals)
    for row in result.standings:
        assert 0 <= row.low <= row.score <= row.high <= 1 and row.low < row.high
        assert -math.inf < row.rating_low <= row.rating <= row.rating_high < math.inf
        assert 1 <= row.best_rank <= row.rank <= row.worst_rank <= len(names)
    assert b"null" not in msgspec.json.encode(result)
    rng.shuffle(deals)
    assert standings_of(names, deals) == result


def test_memory_does_not_grow_with_deals():
    tally = Tally("ab")
    tracemalloc.start()
    for _ in range(3000):
        tally.add_deal(SWEEP)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 20_000


def test_a_single_table_can_do_without_numpy():
    script = """
import sys
from tests.stats.simulated import match, standings_of
standings_of("ab", [[match(a=1, b=0)]])
standings_of("abc", [[match(a=2, b=1, c=0)]], ratings=False)
print("numpy" in sys.modules)
"""
    root = __file__.rpartition("tests")[0]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root) == b"False\n"
