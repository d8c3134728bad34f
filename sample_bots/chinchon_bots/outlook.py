"""What seven cards become after one more draw, for every card that could be drawn.

Asking the solver about each draw in turn gives the same answers, many times slower. Here a
drawn card either stays loose, or joins a few held cards that are one short of a meld.
"""

from array import array
from functools import lru_cache
from typing import Final

from chinchon_protocol.bags import (
    EVERY_SUIT,
    JOKERS,
    LANE,
    LANE_BITS,
    NATURALS,
    ONE_JOKER,
    TWIN_SHIFT,
    Bag,
    holds,
    minus,
    singles,
    size,
)
from chinchon_protocol.cards import RANKS, SUITS, Card
from chinchon_protocol.rules import Rules
from chinchon_protocol.solver import solver_for

# Lists with an entry per card have a row of slots per suit. The joker ends the first row.
ROW: Final = len(RANKS[48]) + 1
SLOTS: Final = len(SUITS) * ROW
JOKER_SLOT: Final = ROW - 1

# A cost is loose points * POINT + loose cards, so that the lower of two costs is the better hand.
POINT: Final = 8

_NEVER: Final = 1 << 15

# Held cards that are one short of a meld, their cost, and the slots of the cards that complete it.
NearMeld = tuple[Bag, int, list[int]]
# The last is, by slot, the least cost after drawing that card and making the best discard.
Prospects = tuple[int, Bag, "array[int]"]


class Outlook:
    """Get one from `outlook_for`."""

    def __init__(self, rules: Rules) -> None:
        self.solver = solver_for(rules)
        ranks = RANKS[rules.deck]
        self.slot: dict[Card, int] = {
            card: SUITS.index(card[1]) * ROW + ranks.index(card[0])
            for card in self.solver.bit
            if card != rules.joker
        }
        self.slot[rules.joker] = JOKER_SLOT
        self.values = [0] * SLOTS
        for card, slot in self.slot.items():
            self.values[slot] = self.solver.value[card]
        self._dearest_of_ranks = [0]
        for rank in ranks:
            value = self.solver.value[rank + SUITS[0]]
            self._dearest_of_ranks += [max(value, rest) for rest in self._dearest_of_ranks]
        self._slot_of_bit = {self.solver.bit[card]: self.slot[card] for card in rules.cards(2)}
        suits = [LANE << suit * LANE_BITS for suit in range(len(SUITS))]
        columns = [EVERY_SUIT << rank for rank in range(len(ranks))]
        self._lines: list[tuple[Bag, dict[Bag, list[NearMeld]]]] = [
            (line, {}) for line in suits + columns
        ]
        self._if_loose: dict[tuple[int, int], array[int]] = {}

    def prospects(self, hand: Bag) -> Prospects:
        """The cost of seven cards, those of them that are loose, and the costs after a draw."""
        total = self._cost(hand)
        melds: list[tuple[int, Bag]] = []
        seven, six, best_loose = _NEVER, _NEVER, 0
        for _, first, second in self.solver.covers(hand, 0):
            loose = minus(minus(hand, first), second)
            cost = self._cost(loose)
            if cost < seven or (cost == seven and loose < best_loose):
                seven, best_loose = cost, loose
            if loose:
                six = min(six, cost - self._dearest(loose))
            if not second:
                melds.append((total - cost, first))
        costs = self._costs_if_loose(seven, six)[:]
        self._lower_for_melds(costs, hand, total, sorted(melds, reverse=True))
        return seven, best_loose, costs

    def _costs_if_loose(self, seven: int, six: int) -> "array[int]":
        """The drawn card is thrown back, or else takes the place of the worst one."""
        found = self._if_loose.get((seven, six))
        if found is None:
            found = array("h", [min(seven, six + value * POINT + 1) for value in self.values])
            self._if_loose[seven, six] = found
        return found

    def _lower_for_melds(
        self, costs: "array[int]", hand: Bag, total: int, melds: list[tuple[int, Bag]]
    ) -> None:
        """Beside the meld that a draw completes, there is room for one of the hand's own."""
        jokers = hand & JOKERS
        too_many_jokers = jokers + ONE_JOKER
        held_once = NATURALS & ~(hand >> TWIN_SHIFT)
        dearest = self._dearest(hand)
        for line, known in self._lines:
            if not hand & line:
                continue
            group = hand & line | jokers
            near_melds = known.get(group)
            if near_melds is None:
                near_melds = known[group] = self._near_melds(group, line)
            for part, part_cost, outs in near_melds:
                rest, least = minus(hand, part), _NEVER
                for meld_cost, meld in melds:
                    cost = total - part_cost - meld_cost
                    if cost - dearest >= least:
                        break
                    if cost and not part & meld & held_once and part + meld < too_many_jokers:
                        least = min(least, cost - self._dearest(minus(rest, meld)))
                for slot in outs:
                    if least < costs[slot]:
                        costs[slot] = least

    def _near_melds(self, group: Bag, line: Bag) -> list[NearMeld]:
        """Those among jokers and held cards of one suit or one rank."""
        outs: dict[Bag, list[int]] = {}
        for card in [*singles(line), ONE_JOKER]:
            if card in self._slot_of_bit:
                with_card = group + card if card == ONE_JOKER else group | card
                for _, meld in self.solver.candidates(with_card):
                    if holds(meld, card):
                        outs.setdefault(meld - card, []).append(self._slot_of_bit[card])
        return [(part, self._cost(part), slots) for part, slots in outs.items()]

    def _cost(self, loose: Bag) -> int:
        return self.solver.face_value(loose) * POINT + size(loose)

    def _dearest(self, cards: Bag) -> int:
        naturals = cards & NATURALS
        ranks = (naturals | naturals >> 14 | naturals >> 28 | naturals >> 42) & LANE
        value = self._dearest_of_ranks[ranks]
        if cards & JOKERS:
            value = max(value, self.values[JOKER_SLOT])
        return value * POINT + 1


@lru_cache(maxsize=8)
def outlook_for(rules: Rules) -> Outlook:
    """The shared outlook for these rules."""
    return Outlook(rules)
