import random
from collections import Counter
from itertools import chain

import pytest
from msgspec.structs import replace

from chinchon_bots.greedy import GreedyBot
from chinchon_protocol.cards import ALL_CARDS
from chinchon_referee.api import (
    CLASSIC,
    PILE,
    SPANISH,
    STOCK,
    Close,
    Discard,
    IllegalMove,
    Rules,
    new_game,
    play_bots,
    sample_state,
)
from tests.support.samples import random_rules


def random_states(seed, players, forfeits=0.004):
    """The same State after each move of a random match."""
    rng = random.Random(seed)
    rules = replace(random_rules(rng), max_rounds=3, max_turns=rng.choice([3, 30]), limit=150)
    state = new_game(rules, players, seed)
    while not state.over:
        yield state
        if rng.random() < forfeits:
            state.forfeit()
        else:
            moves = state.legal_moves()
            state.apply(STOCK if STOCK in moves and rng.random() < 0.5 else rng.choice(moves))


def draw_and_drop(state, turns):
    for _ in range(turns):
        state.apply(STOCK)
        state.apply(Discard(state.view().drawn))


def play_out(state, seed):
    rng = random.Random(seed)
    while not state.over:
        state.apply(rng.choice(state.legal_moves()))
    return state.totals


@pytest.mark.parametrize("players", [2, 3, 5])
def test_exactly_the_legal_moves_are_accepted(players):
    every_move = [STOCK, PILE, *map(Discard, ALL_CARDS), *map(Close, ALL_CARDS)]
    for count, state in enumerate(random_states(players, players)):
        if count % 9:
            continue
        legal, before = state.legal_moves(), state.view()
        assert len(set(legal)) == len(legal)
        for move in every_move:
            if move in legal:
                state.copy().apply(move)
            else:
                with pytest.raises(IllegalMove):
                    state.apply(move)
        assert state.view() == before


def test_a_copy_has_the_same_future_and_leaves_the_original_alone():
    state = new_game(replace(SPANISH, max_turns=4), 3, seed=5)
    before = state.view()
    totals = play_out(state.copy(), 1)
    assert state.view() == before
    assert play_out(state, 1) == totals


def test_a_finished_match_has_scores_and_no_moves():
    state = new_game(replace(CLASSIC, max_turns=1), totals=[100, 0])
    with pytest.raises(ValueError, match="not over"):
        state.scores()
    play_out(state, 1)
    assert (state.scores(), state.legal_moves()) == ([0.0, 1.0], [])
    assert state.last_showdown.reason == "turn_limit"
    with pytest.raises(IllegalMove, match="over"):
        state.apply(STOCK)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 7}, "2 to 6"),
        ({"totals": [0, 0, 0]}, "2 numbers"),
        ({"totals": [101, 0]}, "past the limit"),
    ],
)
def test_an_impossible_game_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        new_game(**arguments)


def test_new_game_and_play_bots_deal_the_same_cards():
    dealt = []
    play_bots(
        [GreedyBot(), GreedyBot()],
        seed="abc",
        deal=3,
        watch=lambda _, now: dealt.append(tuple(now.hands[0])),
    )
    assert new_game(seed="abc", deal=3).view(0).hand == dealt[0]


@pytest.mark.parametrize("players", range(2, 7))
def test_a_sample_is_a_whole_game_that_gives_the_same_view(players):
    """Samples differ in hidden cards, so this also shows that a view depends on none."""
    rng = random.Random(players)
    differed = reshuffled = 0
    for state in chain(*(random_states(seed, players) for seed in range(5))):
        if rng.random() < 0.93:
            continue
        seat = rng.randrange(players)
        view = state.view(seat)
        sample = sample_state(view, rng)
        assert sample.view(seat) == view
        real, made = state.round, sample.round
        for name in ("turns", "turn_limit", "turns_before_closing", "reshuffles", "playing"):
            assert getattr(made, name) == getattr(real, name)
        assert [*map(len, made.hands)] == [*map(len, real.hands)]
        assert Counter(chain(made.pile, made.stock, *made.hands)) <= Counter(state.match.deck)
        seen = view.seen()
        for rival in made.playing:
            assert Counter(seen.held[rival]) <= Counter(made.hands[rival])
        if real.reshuffles:
            assert Counter(made.stock) <= Counter(seen.recycled)
            reshuffled += 1
        if seat == state.seat:
            assert sample.legal_moves() == state.legal_moves()
        sample.apply(rng.choice(sample.legal_moves()))
        differed += made.stock != real.stock
    assert differed > 10
    assert reshuffled


def test_every_unseen_card_is_equally_likely_to_be_drawn():
    view, rng = new_game().view(), random.Random(1)
    tops = Counter(sample_state(view, rng).round.stock[-1] for _ in range(1600))
    assert set(tops) == set(view.seen().unseen(view.hand))
    assert min(tops.values()) > 25
    assert max(tops.values()) < 80


def test_a_reshuffle_gives_away_a_hand_that_never_changed():
    state = new_game()
    draw_and_drop(state, 25)
    sample = sample_state(state.view(0), random.Random(1))
    assert sorted(sample.round.hands[1]) == sorted(state.round.hands[1])


def test_a_sample_knows_nothing_of_later_shuffles():
    state = new_game(replace(CLASSIC, max_turns=14))
    draw_and_drop(state, 24)
    sample = sample_state(state.view(), random.Random(1))
    for game in (state, sample):
        draw_and_drop(game, 1)
    assert sorted(sample.round.stock) == sorted(state.round.stock)
    assert sample.round.stock != state.round.stock
    for game in (state, sample):
        draw_and_drop(game, 3)
    assert sample.view().round == state.view().round == 2
    assert sample.view().hand != state.view().hand


def test_a_view_that_no_deal_fits_is_refused():
    view = new_game().view()
    with pytest.raises(ValueError, match="no deal fits"):
        sample_state(replace(view, hand=(view.first_top, *view.hand[1:])), random.Random(1))


def test_rules_made_in_code_are_checked():
    assert new_game(Rules(face_points=[8, 9, 10])).match.rules.face_points == (8, 9, 10)
    with pytest.raises(ValueError, match="lay_off"):
        new_game(Rules(lay_off="yes"))
