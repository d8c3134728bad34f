import random

import pytest
from msgspec.structs import replace

from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_protocol.solver import solver_for
from chinchon_referee.game.showdown import IllegalMove, closers_table, show_closer, show_hand
from tests.support import brute_force
from tests.support.samples import dense_cards, position, random_rules

RIVAL = "5h 6h Qh As 2d 4c Kc"


def compare_with_brute_force(rules, rng, closes):
    solver = solver_for(rules)
    while closes:
        cards = dense_cards(rng, rules, 14)
        kept, rival = cards[:7], cards[7:]
        legal = brute_force.closing_arrangements(kept, rules)
        if not legal:
            continue
        closes -= 1
        table = closers_table(solver, solver.bag(kept))
        closer = show_closer(solver, 0, solver.bag(kept), table)
        assert (closer.points, brute_force.naturals_that_fit(closer.melds, rules)) == min(
            (
                brute_force.closers_score(kept, melds, loose, rules),
                brute_force.naturals_that_fit(melds, rules),
            )
            for melds, loose in legal
        ), (rules, kept)
        shown, _ = show_hand(solver, 1, solver.bag(rival), table)
        best = brute_force.best_lay_off(rival, closer.melds, rules)
        assert (shown.points, len(shown.laid_off)) == best, (rules, closer, rival)
        assert sorted(sum(shown.melds, (*shown.loose, *shown.laid_off))) == sorted(rival)
        after = shown.table or closer.melds
        assert all(brute_force.is_meld(meld, rules) for meld in [*after, *shown.melds])
        assert sorted(sum(after, ())) == sorted(sum(closer.melds, tuple(shown.laid_off)))


def test_spanish_showdowns_match_brute_force():
    compare_with_brute_force(SPANISH, random.Random(0), 400)


@pytest.mark.parametrize("seed", range(30))
def test_showdowns_match_brute_force_under_any_options(seed):
    rng = random.Random(seed)
    compare_with_brute_force(random_rules(rng), rng, 20)


def showdown(cards, card, rules=SPANISH, melds=None, players=2):
    _, now = position(cards, rules, players)
    now.close(card, melds and [meld.split() for meld in melds])
    return now.showdown


def test_lay_offs_chain():
    rival = showdown(f"2h 3h 4h Qs Qd Qc Ac {RIVAL} Js Kd", "Kd").hands[1]
    assert (rival.laid_off, rival.points) == (["5h", "6h", "Qh"], 17)
    assert rival.table == [("2h", "3h", "4h", "5h", "6h"), ("Qs", "Qd", "Qc", "Qh")]


def test_a_lay_off_builds_on_an_earlier_seats():
    cards = "2h 3h 4h Qs Qd Qc Ac  5h Ks Kd 7c 6s 2d 4c  6h Kh Kc 7d 5s 2c 4d  Js Jd"
    hands = showdown(cards, "Jd", players=3).hands
    assert [hand.laid_off for hand in hands] == [[], ["5h"], ["6h"]]


@pytest.mark.parametrize(
    ("lay_off", "last", "points"),
    [("never", "Ac", 38), ("unless_clean", "Ac", 17), ("unless_clean", "Ah", 38)],
)
def test_when_lay_offs_are_allowed(lay_off, last, points):
    rules = replace(SPANISH, lay_off=lay_off)
    result = showdown(f"2h 3h 4h Qs Qd Qc {last} {RIVAL} Js Kd", "Kd", rules)
    assert result.hands[1].points == points


def test_declared_melds_fix_the_joker():
    cards = f"3h 4h XX Js Jd Jc Ac {RIVAL} Ks Kd"
    low = showdown(cards, "Kd", melds=["XX 3h 4h", "Js Jd Jc"])
    high = showdown(cards, "Kd", melds=["3h 4h XX", "Js Jd Jc"])
    assert (low.hands[1].laid_off, high.hands[1].laid_off) == (["5h", "6h"], ["6h"])


@pytest.mark.parametrize(
    ("melds", "rule"),
    [
        (["4h 3h 2h", "Qs Qd Qc"], "neither a set nor a run"),
        (["2h 3h 4h 5h", "Qs Qd Qc"], "use 5h"),
        (["2h 3h 4h", "2h 3h 4h"], "use 2h 3h 4h"),
        (["2h 3h 4h"], "leave 31 loose points"),
    ],
)
def test_bad_declarations_are_illegal_unless_nobody_lays_off(melds, rule):
    cards = f"2h 3h 4h Qs Qd Qc Ac {RIVAL} Js Kd"
    with pytest.raises(IllegalMove, match=rule):
        showdown(cards, "Kd", melds=melds)
    assert showdown(cards, "Kd", CLASSIC, melds).hands[0].points == 1


def test_a_chinchon_counts_however_it_is_declared():
    result = showdown(
        f"2s 3s 4s 5s 6s 7s Js {RIVAL} Jd Kd", "Kd", melds=["2s 3s 4s", "5s 6s 7s Js"]
    )
    assert (result.reason, result.hands[0].points) == ("chinchon", 0)


def test_a_run_with_a_joker_is_no_chinchon():
    cards = f"2s 3s 4s XX 6s 7s Js {RIVAL} Jd Kd"
    plain = showdown(cards, "Kd")
    assert (plain.reason, plain.hands[0].points) == ("close", -10)
    bonus = showdown(cards, "Kd", replace(SPANISH, joker_run_points=(-50, -25)))
    assert bonus.hands[0].points == -50


def test_the_wild_ace_is_natural_only_in_its_own_chinchon():
    rules = replace(CLASSIC, wild_ace=True)
    rival = "5h 6h Qh As 2c 4c Kc"
    own = showdown(f"Ad 2d 3d 4d 5d 6d 7d {rival} Js Kd", "Kd", rules)
    assert (own.reason, own.hands[0].melds[0][0]) == ("chinchon", "Ad")
    assert showdown(f"Ad 3d 4d 5d 6d 7d Jd {rival} Js Kd", "Kd", rules).reason == "close"
