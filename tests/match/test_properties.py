"""Whole matches of random legal play, for each rule set and table size and for any options."""

import random
from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace

from chinchon_protocol.cards import ALL_CARDS
from chinchon_protocol.messages import PILE, STOCK, Close, Discard, DrawRequest, MatchClock
from chinchon_protocol.rules import CLASSIC, SPANISH
from chinchon_protocol.solver import solver_for
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.seat import Seat
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.game.showdown import IllegalMove
from chinchon_referee.match.replay import difference, replay
from chinchon_referee.match.runner import Runner
from tests.support import brute_force
from tests.support.samples import random_rules

CLOCK = MatchClock(100, 5000)
TABLES = [
    *((replace(CLASSIC, max_turns=15), players) for players in range(2, 7)),
    *((replace(SPANISH, max_turns=15), players) for players in range(2, 5)),
    *((random_rules(random.Random(seed)), 2 + seed % 5) for seed in range(30)),
]
each_table = pytest.mark.parametrize("table", range(len(TABLES)))


class RandomSeat(Seat):
    """Any legal move, leaning to good ones so that closes are common. Now and then it forfeits."""

    def __init__(self, rules, seed, forfeits=0.002):
        super().__init__(CLOCK)
        self.solver, self.rng, self.forfeits = solver_for(rules), random.Random(seed), forfeits
        self.hints = self.rng.random() < 0.5
        self.heard = []

    def start(self):
        return Fault("start", "by chance") if self.rng.random() < 20 * self.forfeits else None

    def tell(self, message):
        self.heard.append(msgspec.json.encode(message))

    def ask(self, request):
        self.tell(request)
        self.think_times.append(0.0)
        rng = self.rng
        if rng.random() < self.forfeits:
            return rng.choice([Fault("timeout", "by chance"), Discard("no card")])
        if isinstance(request, DrawRequest):
            return rng.choice([STOCK, STOCK, PILE])
        if request.can_close and rng.random() < 0.8:
            card = rng.choice(request.can_close)
            kept = brute_force.without(request.hand, [card])
            declares = rng.random() < 0.3 and self.solver.rules.max_loose_cards == 7
            return Close(card, tuple(self.solver.arrange(kept).melds) if declares else None)
        best = min(request.can_discard, key=self.solver.points_after(request.hand).get)
        return Discard(rng.choice([best, best, best, rng.choice(request.can_discard)]))


def play(table, seed, watch=None):
    rules, players = TABLES[table]
    seats = [RandomSeat(rules, f"{table} {seed} {seat}") for seat in range(players)]
    match = Match(rules, players, Deal(str(table), str(seed)))
    return Runner(match, seats, CLOCK, watch).play(), seats, match


@each_table
def test_cards_are_conserved_and_every_match_ends(table):
    rules, players = TABLES[table]
    before = {}

    def watch(match, now):
        for seat in now.playing:
            before[now.number, seat] = now.hands[seat].copy()
            assert now.bags[seat] == now.solver.bag(now.hands[seat])
            assert len(now.hands[seat]) == 7 + (seat == now.seat and now.drawn is not None)
        in_play = Counter(now.stock + now.pile + [c for hand in now.hands for c in hand])
        set_aside = 7 * sum((now.number, s) in before for s in range(players) if not now.hands[s])
        face_down = bool(now.showdown and now.showdown.closer is not None)
        assert not in_play - Counter(rules.cards(players))
        assert in_play.total() + set_aside + face_down == len(rules.cards(players))
        for hand in now.showdown.hands if now.showdown else []:
            shown = sum(hand.melds, (*hand.loose, *hand.laid_off))
            assert sorted(shown) == sorted(now.hands[hand.seat])

    for seed in range(3):
        before.clear()
        record, _, match = play(table, seed, watch)
        assert match.rounds <= rules.max_rounds
        if len(match.forfeited) < 2:
            assert sum(seat.score for seat in record.outcome.seats) == pytest.approx(players / 2)


def is_accepted(now, move, card):
    try:
        getattr(now.copy(), move)(card)
    except IllegalMove:
        return False
    return True


@each_table
def test_every_listed_move_is_accepted_and_every_other_refused(table):
    rules, _ = TABLES[table]
    rng = random.Random(table)
    has_moved = set()

    def watch(match, now):
        if now.over or now.drawn is None:
            return
        first_turn = (now.number, now.seat) not in has_moved
        has_moved.add((now.number, now.seat))
        if rng.random() > (0.3 if now.can_close() or first_turn else 0.02):
            return
        hand = now.hands[now.seat]
        discards = set(hand) - {None if rules.discard_taken else now.took}
        room = rules.close_at if rules.closer_may_bust else rules.limit - now.totals[now.seat]
        closes = brute_force.closes(hand, replace(rules, close_at=min(rules.close_at, room)))
        closes = set() if first_turn and not rules.first_turn_close else closes & discards
        assert sorted(now.can_discard()) == sorted(discards)
        assert sorted(now.can_close()) == sorted(closes)
        assert {card for card in ALL_CARDS if is_accepted(now, "discard", card)} == discards
        assert {card for card in ALL_CARDS if is_accepted(now, "close", card)} == closes

    play(table, 0, watch)


class OtherHiddenCards(Deal):
    """Shuffles among themselves all first-round cards but seat 0's hand, its draws and the pile."""

    def __init__(self, players, seed):
        super().__init__("hidden", "1")
        self.players, self.rng = players, random.Random(seed)

    def shuffled(self, cards, round_number, reshuffles):
        order = super().shuffled(cards, round_number, reshuffles)
        hidden = [*range(7, 7 * self.players), *range(7 * self.players + 9, len(order))]
        for at, card in zip(
            hidden, self.rng.sample([order[i] for i in hidden], len(hidden)), strict=True
        ):
            order[at] = card
        return order


class PassingSeat(RandomSeat):
    def ask(self, request):
        self.tell(request)
        return STOCK if isinstance(request, DrawRequest) else Discard(request.drawn)


@each_table
def test_nothing_sent_to_a_seat_depends_on_a_hidden_card(table):
    rules, players = TABLES[table]
    rules = replace(rules, max_turns=8 // players, max_rounds=1)
    heard = []
    for seed in range(3):
        seats = [
            RandomSeat(rules, "same", 0),
            *(PassingSeat(rules, 0, 0) for _ in range(1, players)),
        ]
        seats[0].hints = True
        Runner(Match(rules, players, OtherHiddenCards(players, seed)), seats, CLOCK).play()
        heard.append([seat.heard[:-2] for seat in seats])  # Up to the showdown.
    assert heard[0][0] == heard[1][0] == heard[2][0]
    assert heard[0][1] != heard[1][1]


@each_table
def test_a_seat_is_told_only_cards_that_it_has_held_or_seen_face_up(table):
    rules, players = TABLES[table]
    public, own = set(), [set() for _ in range(players)]

    class Spy(RandomSeat):
        def tell(self, message):
            if hasattr(message, "hand"):
                inbox.append((seats.index(self), msgspec.json.encode(message).decode()))

    def watch(match, now):
        public.update(now.pile)
        for seat in now.playing:
            own[seat].update(now.hands[seat])
        for seat, line in inbox:
            assert {card for card in ALL_CARDS if f'"{card}"' in line} <= public | own[seat]
        inbox.clear()
        if now.over:
            for cards in (public, *own):
                cards.clear()

    inbox = []
    seats = [Spy(rules, f"{table} {seat}") for seat in range(players)]
    Runner(Match(rules, players, Deal("spy", str(table))), seats, CLOCK, watch).play()


@each_table
def test_a_record_replays_to_the_same_messages_and_result(table):
    rules, players = TABLES[table]
    for seed in range(3):
        record, seats, match = play(table, seed)
        heard = [[] for _ in range(players)]

        def listen(seat, message, heard=heard):
            heard[seat].append(msgspec.json.encode(message))

        replay(record, rules, match.deal, CLOCK, listen=listen)
        assert heard == [seat.heard for seat in seats]
        assert difference(record, rules, match.deal, CLOCK) is None
