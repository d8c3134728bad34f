import random

import pytest
from msgspec.structs import replace

from chinchon_bots.expert import ExpertBot
from chinchon_bots.expert_parts.judge import WEIGHTS
from chinchon_bots.greedy import GreedyBot
from chinchon_bots.lookahead import LookaheadBot
from chinchon_bots.random_bot import RandomBot
from chinchon_protocol.messages import (
    DiscardRequest,
    DrawRequest,
    MatchClock,
    MatchStart,
    RoundStart,
    Turn,
)
from chinchon_referee.api import CLASSIC, PILE, SPANISH, STOCK, Close, Discard, play_bots
from tests.support.samples import random_rules

pytestmark = pytest.mark.filterwarnings("error")
both_bots = pytest.mark.parametrize("kind", [LookaheadBot, ExpertBot])


def seated(kind, hand, top, totals=(0, 0), events=()):
    """A bot at seat 0 of a classic round, and its answer to the draw."""
    bot = kind()
    bot.handle(MatchStart(0, 2, 1, CLASSIC, MatchClock(100, 5000)))
    bot.handle(RoundStart(1, 1, [0, 1], list(totals), hand.split(), top))
    top = events[-1].discard if events else top
    return bot, bot.handle(DrawRequest(hand.split(), top, 25 - len(events), list(events), 100))


def put_down(kind, hand, drawn, totals=(0, 0), top="Kc", events=()):
    bot, draw = seated(kind, hand, top, totals, events)
    assert draw == STOCK
    cards = [*hand.split(), drawn]
    return bot.handle(DiscardRequest(cards, drawn, cards, bot.solver.closes(cards), 100))


@pytest.mark.parametrize("players", range(2, 7))
def test_no_fault_under_any_options(players):
    rng = random.Random(players)
    for seed in range(12):
        rules = random_rules(rng)
        rules = replace(rules, max_rounds=2, limit=rng.choice([1, rules.limit, 1000]))
        bots = [ExpertBot(), LookaheadBot(), *(RandomBot() for _ in range(players - 2))]
        rng.shuffle(bots)
        record = play_bots(bots, rules, seed)
        assert [seat.fault for seat in record.outcome.seats] == [None] * players


@both_bots
def test_it_plays_on_after_a_rival_forfeits(kind):
    class Quitter(RandomBot):
        def discard(self, request):
            return STOCK

    record = play_bots([Quitter(), kind(), GreedyBot()], replace(SPANISH, max_rounds=2))
    assert [seat.fault is None for seat in record.outcome.seats] == [False, True, True]


@both_bots
def test_it_moves_when_no_card_is_unseen(kind):
    """The rival holds only cards from the pile, and the bot draws the last of the stock."""
    hand, top, drawn = "As 3h 5d 7c Qs 2h 4d", "Kh", "Js"
    rest = [c for c in CLASSIC.cards(2) if c not in (*hand.split(), top, drawn, "Kc")]
    events = []
    for _ in range(7):
        took = events[-1].discard if events else top
        events += [Turn(1, took, rest.pop()), Turn(0, None, rest.pop())]
    events += [Turn(at % 2, None, card) for at, card in enumerate([*rest, "Kc"], 1)]
    assert type(put_down(kind, hand, drawn, top=top, events=events)) is Discard


@both_bots
def test_a_match_does_not_depend_on_earlier_ones(kind):
    rules = replace(SPANISH, max_rounds=3)
    used = [kind(), kind()]
    play_bots([*used, GreedyBot()], replace(CLASSIC, max_rounds=2), seed=1)
    fresh = play_bots([kind(), kind()], rules, seed=2)
    assert play_bots(used, rules, seed=2).play.turns == fresh.play.turns


@both_bots
def test_it_takes_the_card_that_lets_it_close(kind):
    assert seated(kind, "As 2s 3s Jh Jd 2c Kd", "Jc")[1] == PILE


@both_bots
def test_it_closes_with_a_chinchon_at_once(kind):
    assert put_down(kind, "2h 3h 4h 5h 6h 7h Qs", "Jh") == Close("Qs")


# The expert's network rates the three lone cards almost alike.
@pytest.mark.parametrize(("kind", "cards"), [(LookaheadBot, "5c"), (ExpertBot, "5c 2d Ac")])
def test_it_keeps_a_live_pair_over_a_lone_cheaper_card(kind, cards):
    assert put_down(kind, "As 2s 3s 6h 7h 2d Ac", "5c") in map(Discard, cards.split())
    assert put_down(GreedyBot, "As 2s 3s 6h 7h 2d Ac", "5c") == Discard("7h")


def test_expert_passes_up_a_close_to_chase_a_chinchon_that_would_save_the_match():
    hand = "2h 3h 4h 5h 6h 7h 4s"
    assert type(put_down(ExpertBot, hand, "Qd", totals=(90, 10))) is Discard
    assert put_down(LookaheadBot, hand, "Qd", totals=(90, 10)) == Close("Qd")


def test_expert_closes_with_the_same_hand_when_that_should_win_the_match():
    assert put_down(ExpertBot, "2h 3h 4h 5h 6h 7h 4s", "Qd", totals=(90, 99)) == Close("Qd")


def test_expert_does_not_close_itself_out_of_the_match():
    move = put_down(ExpertBot, "As 2s 3s 6h 6d 6c 5h", "Qd", totals=(98, 60))
    assert type(move) is Discard


def test_the_weights_are_under_a_megabyte():
    assert WEIGHTS.stat().st_size < 1_000_000
