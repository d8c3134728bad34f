"""Each exercise's answers are derived from the criterion on its first line, by brute force.

The derivation uses only what the student can see, so no answer rests on a hidden card.
"""

import random
from collections import Counter
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest
from msgspec.structs import replace

from chinchon_bots import BUILT_INS
from chinchon_bots.greedy import GreedyBot
from chinchon_bots.model import ModelBot
from chinchon_bots.random_bot import RandomBot
from chinchon_referee.match.in_process import play_bots
from chinchon_referee.teaching.loading import COURSE, load_scripts, script_paths
from chinchon_referee.teaching.moves import Move
from tests.support import brute_force as brute
from tests.support.samples import random_rules
from tests.teaching.scripts import played

EXERCISES = load_scripts(script_paths(COURSE, ""), BUILT_INS)
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: Path(e.path).stem)


@cache
def arrangements(kept, rules):
    return list(brute.arrangements(kept, rules))


class Position:
    """The student's one turn, after each rival has drawn from the stock and discarded."""

    def __init__(self, script):
        (plan,) = script.rounds
        assert script.seats[-1].is_student and len(plan.moves) == len(script.seats) - 1
        assert all((move.source, move.action) == ("stock", "discard") for move in plan.moves)
        self.rules, self.hand = script.rules, plan.hands[-1]
        *self.rivals_totals, self.total = script.scores
        self.top, self.next_card = plan.moves[-1].card, plan.stock[len(plan.moves)]
        seen = [*self.hand, *plan.top, *(move.card for move in plan.moves)]
        self.unseen = Counter(self.rules.cards(len(script.seats))) - Counter(seen)

    def endings(self, source, drawn):
        """Every legal end of the turn: (move, cards kept, points added, cards unseen)."""
        rules, hand = self.rules, [*self.hand, drawn]
        unseen = self.unseen - Counter([drawn] * (source == "stock"))
        for card in set(hand):
            if source == "pile" and card == drawn and not rules.discard_taken:
                continue
            kept = tuple(sorted(brute.without(hand, [card])))
            ways = [(m, loose, brute.cost(loose, rules)) for m, loose in arrangements(kept, rules)]
            least = min(cost for _, _, cost in ways)
            yield Move(source, "discard", card), kept, least, unseen
            if brute.is_wild(card, rules) and not rules.close_with_joker:
                continue
            for melds, loose, cost in ways:
                # Declared melds count only where there are lay-offs.
                if cost <= rules.close_at and (rules.lay_off != "never" or cost == least):
                    score = brute.closers_score(kept, melds, loose, rules)
                    yield Move(source, "close", card, melds), kept, score, unseen

    def rival_may_hold_a_chinchon(self, unseen):
        order = brute.ranks(self.rules)
        runs = ([r + suit for r in order[low : low + 7]] for suit in "shdc" for low in range(4))
        return any(all(card in unseen for card in run) for run in runs)


# A criterion gives each ending a cost, and the least is right.


def points(position, move, kept, added, unseen):
    assert position.rules.max_turns == 1, "the round must end with this turn"
    assert position.rules.lay_off == "never" and not brute.is_chinchon(kept, position.rules)
    return added


def points_then_lay_offs(position, move, kept, added, unseen):
    rules = position.rules
    assert rules.max_turns == 1 and not brute.is_chinchon(kept, rules)
    return added, any(brute.grown(m, card, rules) for m in move.melds or () for card in unseen)


def may_not_win(position, move, kept, added, unseen):
    """Rivals add 0 or more. Unless the win is sealed, a rival's seven in a row takes it away."""
    rules = position.rules
    if move.action == "close":
        if brute.is_chinchon(kept, rules):
            return False
        if rules.max_rounds == 1 and position.total + added < min(position.rivals_totals):
            return False
    assert position.rival_may_hold_a_chinchon(unseen) or move.source == "stock"
    return True


def must_lose(position, move, kept, added, unseen):
    rules = position.rules
    dearest_hand = 7 * max(brute.value(card, rules) for card in unseen)
    assert min(position.rivals_totals) + dearest_hand <= rules.limit, "a rival must stay in"
    return move.action == "close" and position.total + added > rules.limit


CRITERIA = {
    "the fewest points, whatever the stock holds": points,
    "the fewest points, and nothing that a rival can lay off": points_then_lay_offs,
    "a certain win": may_not_win,
    "anything but a certain defeat": must_lose,
}


def derived(position, criterion):
    """Every legal move, with whether it is right."""

    def costs(source, drawn):
        return {end[0]: criterion(position, *end) for end in position.endings(source, drawn)}

    by_source = {"pile": costs("pile", position.top), "stock": costs("stock", position.next_card)}
    pile = min(by_source["pile"].values())
    stock = [min(costs("stock", card).values()) for card in position.unseen]
    # A draw is right only if no card of the stock makes the other draw better.
    draws = {"pile": pile <= min(stock), "stock": max(stock) <= pile}
    assert any(draws.values()), "the draw is a gamble"
    return {
        move: draws[source] and cost == min(endings.values())
        for source, endings in by_source.items()
        for move, cost in endings.items()
    }


@each_exercise
def test_the_accepted_answers_are_exactly_the_right_ones(exercise):
    stated = Path(exercise.path).read_text("utf-8").splitlines()[0]
    criterion = stated.removeprefix("# Right means: ").removesuffix(".")
    turns = exercise.script.rounds[0].expected_moves
    if criterion == "any legal move":
        assert set(turns) == {(Move(),)}
        return
    (choices,) = turns
    right = derived(Position(exercise.script), CRITERIA[criterion])
    assert {move: any(choice.allows(move) for choice in choices) for move in right} == right
    assert set(right.values()) == {True, False}


def recoloured(script, suits):
    other = dict(zip("shdcX", (*suits, "X"), strict=True))

    def cards(named):
        return [card[0] + other[card[1]] for card in named]

    def move(old):
        melds = old.melds and tuple(tuple(cards(meld)) for meld in old.melds)
        return replace(old, card=old.card and cards([old.card])[0], melds=melds)

    (plan,) = script.rounds
    plan = replace(
        plan,
        hands=[cards(reversed(hand)) for hand in plan.hands],
        top=cards(plan.top),
        stock=cards(plan.stock),
        moves=list(map(move, plan.moves)),
        expected_moves=[tuple(map(move, choices)) for choices in plan.expected_moves],
    )
    return replace(script, rounds=[plan], seed="".join(suits))


@each_exercise
def test_the_model_passes_in_any_suits(exercise):
    assert played(exercise.script, ModelBot).failures == []
    for suits in permutations("shdc"):
        assert played(recoloured(exercise.script, suits), ModelBot).failures == []


def test_the_course_tells_bots_apart():
    def passes(make_bot):
        return sum(not played(exercise.script, make_bot).failures for exercise in EXERCISES)

    assert 2 <= passes(RandomBot) <= len(EXERCISES) // 4
    assert len(EXERCISES) // 2 < passes(GreedyBot) < len(EXERCISES)
    assert all(exercise.title and exercise.explanation for exercise in EXERCISES)


@pytest.mark.parametrize("seed", range(12))
def test_the_model_plays_legally_under_any_rules(seed):
    rng = random.Random(seed)
    rules = replace(random_rules(rng), max_rounds=2, max_turns=8)
    bots = [ModelBot(), *(RandomBot() for _ in range(rng.randint(1, 5)))]
    assert not any(seat.fault for seat in play_bots(bots, rules, seed).outcome.seats)
