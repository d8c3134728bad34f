"""One turn as the expert sees it: what it knows, and the moves worth weighing."""

from array import array
from functools import lru_cache
from typing import Final

from chinchon_bots.expert_parts.stakes import Stakes
from chinchon_bots.outlook import JOKER_SLOT, SLOTS, Outlook, outlook_for
from chinchon_protocol.bags import EVERY_SUIT, JOKERS, LANE, LANE_BITS, NATURALS, Bag, minus, plus
from chinchon_protocol.cards import Card
from chinchon_protocol.messages import PILE, STOCK, Close, Discard, Move
from chinchon_protocol.rules import TWO_DECKS_FROM, Rules
from chinchon_protocol.tracker import Tracker

# What follows an option: a draw from the stock, the next seat's turn, or the showdown.
DRAWS, DISCARDS, CLOSES = range(3)
# This many cards of a suit can be worth breaking a meld for, to chase a chinchón.
_LONG_SUIT: Final = 4
_CHEAP: Final = 4

# The move to make now, what follows it, the seven cards kept, and the slot of the card put down.
Option = tuple[Move, int, Bag, int]


class Setting:
    """What stays the same through a match. Get one from `setting_for`."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.outlook: Outlook = outlook_for(rules)
        self.deck = bytearray(SLOTS)
        for card in rules.cards(players):
            self.deck[self.outlook.slot[card]] += 1
        self.values = array("h", self.outlook.values).tobytes()
        self.features = [
            min(rules.close_at, 20) / 5 - 1,
            max(rules.clean_close, -30) / 10,
            float(rules.lay_off != "never"),
            self.deck[JOKER_SLOT] / 2,
            float(rules.deck == 48),
            float(players >= TWO_DECKS_FROM),
            float(rules.max_loose_cards < 2),
            float(rules.chinchon_points is not None),
        ]


@lru_cache(maxsize=8)
def setting_for(rules: Rules, players: int) -> Setting:
    return Setting(rules, players)


class Turn:
    """Made before the draw, from a seat's own cards and public knowledge alone."""

    def __init__(
        self,
        setting: Setting,
        stakes: Stakes,
        seen: Tracker,
        seat: int,
        hand: list[Card],
        stock: int,
    ) -> None:
        self.setting = setting
        self.stakes = stakes
        self.seen = seen
        self.seat = seat
        self.hand = hand.copy()
        self.stock = stock
        at = seen.playing.index(seat)
        self.rivals = seen.playing[at + 1 :] + seen.playing[:at]
        """In the order that they move."""
        self.took: Card | None = None
        self.unseen = setting.deck.copy()
        slot = setting.outlook.slot
        for cards in (hand, seen.pile, *seen.held[:seat], *seen.held[seat + 1 :]):
            for card in cards:
                self.unseen[slot[card]] -= 1
        self._bag = setting.outlook.solver.bag(hand)

    def draws(self) -> list[Option]:
        """The stock, then each way to go on from taking the pile."""
        rules, solver = self.setting.rules, self.setting.outlook.solver
        options: list[Option] = [(STOCK, DRAWS, self._bag, 0)]
        top = self.seen.pile[-1]
        bag = plus(self._bag, solver.bit[top])
        discards = [card for card in dict.fromkeys(self.hand) if card != top]
        closes = []
        if rules.first_turn_close or self.seen.turns > len(self.rivals):
            most = (
                rules.close_at if rules.closer_may_bust else min(rules.close_at, self.stakes.room)
            )
            closes = solver.bag_closes(bag, discards, most)
        if closes or self._may_help(top):
            options += [(PILE, *rest[1:]) for rest in self._put_downs(bag, discards, closes)]
        return options

    def discards(
        self, drawn: Card, from_pile: bool, can_discard: list[Card], can_close: list[Card]
    ) -> list[Option]:
        outlook = self.setting.outlook
        if from_pile:
            self.took = drawn
        else:
            self.unseen[outlook.slot[drawn]] -= 1
        return self._put_downs(plus(self._bag, outlook.solver.bit[drawn]), can_discard, can_close)

    def _put_downs(self, bag: Bag, discards: list[Card], closes: list[Card]) -> list[Option]:
        solver, slot = self.setting.outlook.solver, self.setting.outlook.slot
        kept = {card: minus(bag, solver.bit[card]) for card in discards}
        options: list[Option] = [(Close(card), CLOSES, kept[card], slot[card]) for card in closes]
        if self.setting.rules.chinchon_points is None:
            for option in options:
                if solver.bag_is_chinchon(option[2]):
                    return [option]
        if not _has_long_suit(bag):
            points, after = solver.bag_points(bag), solver.bag_points_after(bag, discards)
            spare = [card for card in discards if after[card] <= points and card != solver.joker]
            discards = spare or discards
        return options + [(Discard(card), DISCARDS, kept[card], slot[card]) for card in discards]

    def _may_help(self, top: Card) -> bool:
        """False for a dear card with nothing in the hand to go with."""
        solver = self.setting.outlook.solver
        bit = solver.bit[top]
        if solver.value[top] <= _CHEAP or bit & JOKERS:
            return True
        suit, rank = divmod(bit.bit_length() - 1, LANE_BITS)
        near = (bit << 1 | bit << 2 | bit >> 1 | bit >> 2 | EVERY_SUIT << rank) & NATURALS
        in_suit = (self._bag >> suit * LANE_BITS & LANE).bit_count()
        return self._bag & near != 0 or in_suit >= _LONG_SUIT - 1


def _has_long_suit(bag: Bag) -> bool:
    return any((bag >> at & LANE).bit_count() >= _LONG_SUIT for at in range(0, 56, LANE_BITS))
