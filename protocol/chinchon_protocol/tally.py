"""A hand summed into one integer, at one addition a card, to recognise hands that meld alike.

The lowest bits add up the face value. Above them, each three cards that make a meld have a
counter, whose top bit is a flag that rises when all three are held. Twins and jokers raise others.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Final

from chinchon_protocol.bags import EVERY_SUIT, ONE_JOKER, Bag, ranks_of, singles
from chinchon_protocol.cards import Card

_VALUE_BITS: Final = 12
FACE_VALUE: Final = (1 << _VALUE_BITS) - 1
_COUNTER_BITS: Final = 3
_FLAG: Final = 1 << _COUNTER_BITS - 1


class Tally:
    """A hand's tally is `empty` plus each card's `weight`."""

    def __init__(self, bit: Mapping[Card, Bag], value: Mapping[Card, int]) -> None:
        self.empty = 0
        self.flags = 0
        self._unit = 1 << _VALUE_BITS
        self._weight_of_bit = {bit[card]: value[card] for card in bit}
        naturals = sum(self._weight_of_bit) - ONE_JOKER
        for card in singles(naturals):
            self._add_counter([card, card << 1, card << 2], 3)
        for rank in singles(ranks_of(naturals)):
            for cards in combinations(singles(rank * EVERY_SUIT), 3):
                self._add_counter(cards, 3)
        meld_flags = self.flags
        for card in singles(naturals):
            self._add_counter([card], 2)
        self._add_counter([ONE_JOKER], 1)
        self.twins_or_jokers = self.flags - meld_flags
        self.weight = {card: self._weight_of_bit[bit[card]] for card in bit}

    def _add_counter(self, cards: Sequence[Bag], flag_at: int) -> None:
        if all(card in self._weight_of_bit for card in cards):
            for card in cards:
                self._weight_of_bit[card] += self._unit
            self.empty += self._unit * (_FLAG - flag_at)
            self.flags += self._unit * _FLAG
            self._unit <<= _COUNTER_BITS
