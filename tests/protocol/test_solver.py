import random

import pytest

from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_protocol.solver import solver_for
from tests.support import brute_force
from tests.support.samples import NAMED_RULES, dense_cards, random_rules


def compare_with_brute_force(rules, rng, hands):
    solver = solver_for(rules)
    for _ in range(hands):
        hand = dense_cards(rng, rules, 8)
        after = {
            card: brute_force.points(brute_force.without(hand, [card]), rules) for card in hand
        }
        assert solver.points_after(hand) == after, (rules, hand)
        assert sorted(solver.closes(hand)) == sorted(brute_force.closes(hand, rules)), (rules, hand)
        kept = hand[:7]
        best = solver.arrange(kept)
        assert solver.points(kept) == best.points == after[hand[7]]
        assert brute_force.cost(best.loose, rules) == best.points
        assert all(brute_force.is_meld(meld, rules) for meld in best.melds)
        assert sorted(sum(best.melds, tuple(best.loose))) == sorted(kept)
        assert solver.is_chinchon(kept) == brute_force.is_chinchon(kept, rules)


@pytest.mark.parametrize("name", NAMED_RULES)
def test_solver_matches_brute_force(name):
    compare_with_brute_force(NAMED_RULES[name], random.Random(name), 200)


@pytest.mark.parametrize("seed", range(24))
def test_solver_matches_brute_force_under_any_options(seed):
    rng = random.Random(seed)
    compare_with_brute_force(random_rules(rng), rng, 15)


@pytest.mark.parametrize("seed", range(20))
def test_the_short_cuts_agree_with_the_full_search(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    solver = solver_for(rules)
    deck = rules.cards(rng.choice([2, 6]))
    # Cheap cards and one suit, so that long runs and near closes are common.
    cards = [card for card in deck if card[0] in "XA23" or card[1] == "h"]
    for _ in range(1500):
        hand = rng.sample(cards, 8)
        bag = solver.bag(hand)
        assert solver.points(hand) == solver.bag_points(bag), (rules, hand)
        assert solver.closes(hand) == solver.bag_closes(bag, solver.discards(hand), rules.close_at)


@pytest.mark.parametrize("seed", range(10))
def test_written_melds_match_brute_force(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    verdicts = set()
    for _ in range(600):
        cards = tuple(dense_cards(rng, rules, rng.randint(2, 5)))
        verdicts.add(valid := brute_force.is_meld(cards, rules))
        assert (solver_for(rules).meld(cards) is not None) == valid, (rules, cards)
    assert verdicts == {True, False}


def test_close_needs_the_right_discard():
    assert solver_for(CLASSIC).closes("As 2s 3s Jh Jd Jc 7c 5d".split()) == ["7c"]


def test_discard_and_melds_are_chosen_together():
    after = solver_for(CLASSIC).points_after("6s 7s Js 7h 7d Kc Kh Kd".split())
    assert min(after.items(), key=lambda item: item[1]) == ("Js", 6)


def test_jokers_per_meld():
    hand = "2h XX XX 5h Kc Kd Ks".split()
    assert solver_for(NAMED_RULES["jokers"]).points(hand) == 32
    assert solver_for(SPANISH).points(hand) == 0


@pytest.mark.parametrize(
    ("cards", "valid"),
    [
        ("6s 7s Js", True),
        ("Qs Ks As", False),
        ("XX As 2s", False),
        ("Qs Ks XX", False),
        ("4s 3s 2s", False),
        ("5s XX XX", False),
        ("5s 5s 5h", False),
        ("5s 5h XX XX", True),
        ("5s 5h 5d 5c XX", False),
        ("7s 8s 9s", False),
    ],
)
def test_what_is_a_meld(cards, valid):
    assert (solver_for(SPANISH).meld(tuple(cards.split())) is not None) == valid
