import pytest
from msgspec.structs import replace

from chinchon_protocol.messages import Forfeited, Reshuffle, Turn
from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_referee.game.match import Match
from chinchon_referee.game.showdown import IllegalMove
from tests.support.samples import Stacked, position

RIVAL = "2h 4d 6c Qs Kd Kc 5h"
CLOSABLE = f"As 2s 3s Jh Jd Jc 7c {RIVAL} Kh 5d"


def dealt(cards="", rules=CLASSIC, players=2):
    return Match(rules, players, Stacked(cards)).deal_round()


def pass_turn(now):
    now.discard(now.draw(False))


def test_a_close_scores_both_hands():
    _, now = position(CLOSABLE)
    with pytest.raises(IllegalMove, match="leaves 7 loose points, and a close allows 5"):
        now.close("5d")
    now.close("7c")
    assert [(hand.seat, hand.points) for hand in now.showdown.hands] == [(0, 5), (1, 47)]


def test_the_taken_card_and_its_twin_stay_in_hand():
    others = "2h 2h 2d 2d 2c 2c 3h 3h 3d 3d 3c 3c 4h 4h 4d 4d 4c 4c 5h 5h 5c 5c 6h 6h 6d 6d 6c 6c"
    now = dealt(f"As 2s 3s Jh Jd Jc Kh {others} Kh", players=5)
    now.draw(True)
    assert sorted(now.can_discard()) == sorted("As 2s 3s Jh Jd Jc".split())
    with pytest.raises(IllegalMove, match="just taken"):
        now.discard("Kh")


def test_spanish_lets_the_taken_card_go_back():
    now = dealt(CLOSABLE, SPANISH)
    now.discard(now.draw(True))
    assert now.events == [Turn(0, "Kh", "Kh")]


@pytest.mark.parametrize("allowed", [True, False])
def test_closing_with_a_joker(allowed):
    rules = replace(SPANISH, close_with_joker=allowed)
    _, now = position(f"As 2s 3s Jh Jd Jc Js {RIVAL} Kh XX", rules)
    assert ("XX" in now.can_close()) == allowed


def test_the_pile_but_for_its_top_becomes_the_stock():
    now = dealt()
    for _ in range(24):
        pass_turn(now)
    pile, last = now.pile.copy(), now.stock[0]
    pass_turn(now)
    assert (now.pile, sorted(now.stock), now.events[-1]) == ([last], sorted(pile), Reshuffle())


def test_the_turn_limit_scores_every_hand_with_no_bonus():
    now = dealt(f"As 2s 3s Jh Jd Jc Js {RIVAL}", replace(SPANISH, max_turns=2))
    for _ in range(4):
        assert not now.over
        pass_turn(now)
    assert (now.showdown.reason, now.showdown.closer) == ("turn_limit", None)
    assert [hand.points for hand in now.showdown.hands] == [0, 47]


def test_a_forfeit_after_drawing_ends_a_turn_and_one_before_does_not():
    now = dealt(players=4)
    drawn = now.draw(False)
    now.forfeit()
    now.forfeit()
    assert now.events == [Forfeited(0, None, drawn), Forfeited(1, None, None)]
    assert (now.pile[-1], now.turns, now.seat, now.playing) == (drawn, 1, 2, [2, 3])


def test_no_close_until_every_seat_has_had_a_turn():
    now = dealt(
        "As 2s 3s Jh Jd Jc Js 2h 3h 4h Qs Qd Qc Qh", replace(CLASSIC, first_turn_close=False)
    )
    for _ in range(2):
        drawn = now.draw(False)
        with pytest.raises(IllegalMove, match="every seat has had a turn"):
            now.close(drawn)
        now.discard(drawn)
    assert now.draw(False) in now.can_close()


@pytest.mark.parametrize(("total", "closes"), [(95, ["7c"]), (96, [])])
def test_no_close_into_a_bust(total, closes):
    _, now = position(CLOSABLE, replace(CLASSIC, closer_may_bust=False), totals=[total, 0])
    assert now.can_close() == closes


def test_a_cap_on_loose_cards():
    _, now = position(f"As 2s 3s 4s 5s Ah 2d {RIVAL} Kh Ks", replace(CLASSIC, max_loose_cards=1))
    with pytest.raises(IllegalMove, match="allows 1 loose cards"):
        now.close("Ks")
