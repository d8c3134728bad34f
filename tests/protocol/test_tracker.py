import random
from collections import Counter

import pytest
from msgspec.structs import replace

from chinchon_protocol.messages import Reshuffle, RoundStart, Turn
from chinchon_protocol.rules import CLASSIC
from chinchon_protocol.sdk import PILE, STOCK, Bot, Close, Discard
from chinchon_protocol.tracker import Tracker
from chinchon_referee.api import play_bots
from tests.support.samples import random_rules


class Checker(Bot):
    """Plays at random, now and then illegally, and compares its tracker with the real round."""

    def __init__(self, table):
        self.table = table

    def check(self, hand):
        if self.rng.random() < 0.5:  # The tracker must also catch up after turns unasked.
            return
        seen, real = self.seen, self.table["round"]
        assert (seen.pile, seen.playing) == (real.pile, real.playing)
        assert (seen.turns, seen.reshuffles, seen.taken) == (real.turns, real.reshuffles, real.took)
        hidden = Counter(real.stock)
        for seat in real.playing:
            assert Counter(seen.held[seat]) <= Counter(real.hands[seat])
            if seat != self.seat:
                hidden += Counter(real.hands[seat]) - Counter(seen.held[seat])
        set_aside = [seat for seat in self.table["dealt"] if seat not in real.playing]
        unseen = Counter(seen.unseen(hand))
        assert hidden <= unseen
        assert (unseen - hidden).total() == sum(7 - len(seen.held[seat]) for seat in set_aside)
        if real.reshuffles:
            assert Counter(real.stock) <= Counter(seen.recycled)
        self.table["met"].update(reshuffle=real.reshuffles, forfeit=len(set_aside))

    def draw(self, request):
        self.check(request.hand)
        return self.rng.choices([STOCK, PILE, Discard("As")], [70, 30, 0.4])[0]

    def discard(self, request):
        self.check(request.hand)
        if self.rng.random() < 0.004:
            return STOCK
        if request.can_close and self.rng.random() < 0.1:
            return Close(request.can_close[0])
        return Discard(self.rng.choice(request.can_discard))

    def on_round_start(self, notice):
        self.table["dealt"] = notice.playing

    def on_round_end(self, notice):
        assert self.seen.pile == self.table["round"].pile


@pytest.mark.parametrize("players", range(2, 7))
def test_the_tracker_agrees_with_the_real_round(players):
    rng = random.Random(players)
    table = {"met": Counter()}
    for seed in range(8):
        rules = replace(random_rules(rng), max_turns=25, max_rounds=2)
        bots = [Checker(table) for _ in range(players)]
        play_bots(bots, rules, seed, watch=lambda _, now: table.update(round=now))
    assert table["met"]["reshuffle"]
    assert table["met"]["forfeit"] or players == 2


def test_it_remembers_what_each_seat_took_dropped_and_passed():
    hand = "As 2s 3s 4s 5s 6s 7s".split()
    seen = Tracker(CLASSIC, 2, 0, RoundStart(1, 0, [0, 1], [0, 0], hand, "Kh"))
    seen.observe([Turn(1, "Kh", "Qd"), Turn(0, None, "2c"), Turn(1, "2c", "Kh")])
    assert seen.held == [[], ["2c"]]
    assert seen.discarded == [["2c"], ["Qd", "Kh"]]
    assert seen.passed == [["Qd"], []]
    assert set(CLASSIC.cards(2)) - set(seen.unseen(hand)) == {*hand, "2c", "Qd", "Kh"}
    seen.observe([Reshuffle()])
    assert (seen.pile, seen.recycled) == (["Kh"], ["Qd"])
    assert "Qd" in seen.unseen(hand)
