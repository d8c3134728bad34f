import hashlib
from collections import Counter

import pytest
from msgspec.structs import replace

from chinchon_protocol.rules import CLASSIC
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from tests.support.samples import position

# Seat 0 closes with 7c for 5, and the others add 47, 42 and 44.
HANDS = [
    "As 2s 3s Jh Jd Jc 7c",
    "2h 4d 6c Qs Kd Kc 5h",
    "Ah 3d 5c Qh Ks 7s 6h",
    "Ad 3h 4c Qd Js 6d Qc",
]


def after_one_round(totals, rules=CLASSIC, closer=HANDS[0], card="7c"):
    cards = " ".join([closer, *HANDS[1 : len(totals)], "Kh 5d"])
    match, now = position(cards, rules, len(totals), totals)
    now.close(card)
    match.settle(now)
    return match


def test_exactly_the_limit_stays_in():
    assert after_one_round([0, 53]).reason is None
    match = after_one_round([0, 54])
    assert (match.reason, match.just_out, match.places()) == ("last_standing", [1], [1, 2])


def test_when_all_go_out_the_lowest_total_wins():
    match = after_one_round([100, 55, 63])
    assert (match.totals, match.just_out) == ([105, 102, 105], [0, 1, 2])
    assert (match.places(), match.scores()) == ([2, 1, 2], [0.25, 1.0, 0.25])


def test_going_out_later_beats_a_lower_total():
    match = after_one_round([0, 54, 0])
    match.totals = [0, 101, 100]
    now = match.deal_round()
    assert (now.dealer, now.seat, now.playing) == (0, 2, [0, 2])
    while not now.over:
        now.discard(now.draw(False))
    match.settle(now)
    assert match.totals[2] > match.totals[1]
    assert match.places() == [1, 3, 2]


def test_a_chinchon_wins_whatever_the_totals():
    match = after_one_round([99, 0], closer="As 2s 3s 4s 5s 6s 7s", card="5d")
    assert (match.reason, match.totals, match.places()) == ("chinchon", [99, 47], [1, 2])


def test_a_chinchon_may_score_instead():
    rules = replace(CLASSIC, chinchon_points=-100)
    match = after_one_round([20, 0], rules, "As 2s 3s 4s 5s 6s 7s", "5d")
    assert (match.reason, match.totals) == (None, [-80, 47])


def test_the_round_limit():
    match = after_one_round([42, 0], replace(CLASSIC, max_rounds=1))
    assert (match.reason, match.places(), match.scores()) == ("round_limit", [1, 1], [0.5, 0.5])


@pytest.mark.parametrize(
    ("totals", "after", "reentered", "out"),
    [
        ([0, 90, 10, 90], [5, 52, 52, 52], [1, 3], []),
        ([0, 90, 90], [5, 137, 132], [], [1, 2]),
    ],
)
def test_reentry_needs_two_others_still_in(totals, after, reentered, out):
    match = after_one_round(totals, replace(CLASSIC, reentries=1))
    assert (match.totals, match.just_reentered, match.just_out) == (after, reentered, out)


@pytest.mark.parametrize(
    ("absent", "places", "scores"),
    [([0, 2], [3, 1, 3], [0, 1, 0]), ([0, 1, 2], [3, 3, 3], [0, 0, 0])],
)
def test_forfeits_come_last_and_score_nothing(absent, places, scores):
    match = Match(CLASSIC, 3, Deal("s", "1"))
    match.forfeit(absent)
    assert (match.reason, match.places(), match.scores()) == ("last_standing", places, scores)


def test_a_fixed_seeds_first_deal_is_pinned():
    deal = Deal("1", "1")
    now = Match(CLASSIC, 2, deal).deal_round()
    assert [" ".join(hand) for hand in now.hands] == [
        "3d 6h Jd 6s Ks Ad Ah",
        "Kd 6d Ac 5c Qh 3c Kc",
    ]
    assert (now.pile, now.stock[-1], deal.bot_seed(0)) == (["Kh"], "Qd", 105397548)


def test_the_documented_procedure_gives_the_same_cards():
    secret = hashlib.sha256(b"chinchon deals\n" + "año".encode()).digest()
    key = hashlib.sha256(secret + b"7").digest()
    stream = hashlib.shake_256(key + b"shuffle" + (3).to_bytes(4) + (1).to_bytes(4)).digest(320)
    left = [rank + suit for suit in "shdc" for rank in "A234567JQK"]
    expected = [left.pop(int.from_bytes(stream[8 * i : 8 * i + 8]) % len(left)) for i in range(40)]
    assert Deal("año", "7").shuffled(CLASSIC.cards(2), 3, 1) == expected


def test_every_order_is_about_as_likely():
    deal = Deal("even", "1")
    orders = Counter(tuple(deal.shuffled("abcd", number, 0)) for number in range(24_000))
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in orders.values())
    assert len(orders) == 24
    assert chi_squared < 50
