"""What counts as a meld under one rule set, as a bag and as cards written on the table."""

from collections.abc import Iterable
from itertools import combinations
from typing import Final, NamedTuple

from chinchon_protocol.bags import (
    EVERY_SUIT,
    JOKERS,
    LANE,
    LANE_BITS,
    NATURALS,
    ONE_JOKER,
    TWIN_SHIFT,
    Bag,
    jokers_in,
    plus,
    ranks_of,
    singles,
)
from chinchon_protocol.cards import HAND_SIZE, RANKS, SUITS, Card
from chinchon_protocol.rules import Rules

MIN_MELD: Final = 3
MAX_SET: Final = 4
MIN_NATURALS: Final = 2

# The points that a meld saves, and its cards.
Candidate = tuple[int, Bag]


class Meld(NamedTuple):
    """A valid meld as written, which fixes what each joker stands for."""

    cards: tuple[Card, ...]
    bag: Bag
    # Each card that can be laid straight on, with the meld that it makes.
    growth: tuple[tuple[Bag, tuple[Card, ...]], ...]
    fits: Bag  # The natural cards among those.


class MeldBook:
    """Card values and valid melds. Tables fill as they are used, so start-up costs nothing."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.joker = rules.joker
        ranks = RANKS[rules.deck]
        rank_points = [*range(1, len(ranks) - 2), *rules.face_points]
        self._name_at: dict[Bag, Card] = {
            1 << lane * LANE_BITS + index: rank + suit
            for lane, suit in enumerate(SUITS)
            for index, rank in enumerate(ranks)
        }
        self.bit: dict[Card, Bag] = {card: bit for bit, card in self._name_at.items()}
        self.value: dict[Card, int] = {card: rank_points[ranks.index(card[0])] for card in self.bit}
        self.bit[self.joker] = ONE_JOKER
        self.value[self.joker] = rules.joker_points
        self.lane_points = [0]
        for points in rank_points:
            self.lane_points += [points + rest for rest in self.lane_points]
        self._written: dict[tuple[Card, ...], Meld] = {}
        self._layouts: dict[Bag, list[Meld]] = {}
        self._candidates: dict[Bag, list[Candidate]] = {}

    def bag(self, cards: Iterable[Card]) -> Bag:
        bit = self.bit
        bag = 0
        for card in cards:
            one = bit[card]
            bag = plus(bag, one) if bag & one else bag + one
        return bag

    def cards(self, bag: Bag) -> list[Card]:
        """The bag's cards, by suit and rank; then twins, then jokers."""
        name_at = self._name_at
        found = []
        for naturals in (bag & NATURALS, bag >> TWIN_SHIFT):
            while naturals:
                lowest = naturals & -naturals
                found.append(name_at[lowest])
                naturals ^= lowest
        if bag & JOKERS:
            found += [self.joker] * jokers_in(bag)
        return found

    def face_value(self, bag: Bag) -> int:
        """What the bag costs with nothing melded."""
        points = self.lane_points
        total = (
            points[bag & LANE]
            + points[bag >> 14 & LANE]
            + points[bag >> 28 & LANE]
            + points[bag >> 42 & LANE]
        )
        if bag < ONE_JOKER:
            return total
        twins = bag >> TWIN_SHIFT
        total += jokers_in(bag) * self.rules.joker_points
        return total + self.face_value(twins) if twins else total

    def candidates(self, group: Bag) -> list[Candidate]:
        """Every meld within a bag of jokers and of naturals that share a suit or a rank."""
        found = self._candidates.get(group)
        if found is None:
            naturals = singles(group & NATURALS)
            bags = [
                sum(chosen) + jokers * ONE_JOKER
                for jokers in range(min(jokers_in(group), self.rules.jokers_per_meld) + 1)
                for count in range(max(MIN_NATURALS, MIN_MELD - jokers), HAND_SIZE - jokers + 1)
                for chosen in combinations(naturals, count)
                if _can_meld(chosen[0], chosen[-1], count + jokers)
            ]
            found = self._candidates[group] = [(self.face_value(bag), bag) for bag in bags]
        return found

    def layouts(self, bag: Bag) -> list[Meld]:
        """Every way to write a candidate: a run's spare jokers may stand at either end."""
        found = self._layouts.get(bag)
        if found is None:
            naturals = singles(bag & NATURALS)
            length = len(naturals) + jokers_in(bag)
            ways = [tuple(self.cards(bag))]
            if not _same_rank(naturals[0], naturals[-1]):
                starts = [naturals[0] >> below for below in range(length)]
                windows = [[start << step for step in range(length)] for start in starts]
                ways = [
                    tuple(self._name_at[bit] if bit & bag else self.joker for bit in window)
                    for window in windows
                    if naturals[-1] in window and all(bit in self._name_at for bit in window)
                ]
            found = self._layouts[bag] = [meld for way in ways if (meld := self.meld(way))]
        return found

    def meld(self, cards: tuple[Card, ...]) -> Meld | None:
        """These cards as a meld, runs low to high; None if they are not one."""
        found = self._written.get(cards)
        if found is None and self._is_meld(cards):
            growth = tuple(
                (self.bit[card], grown)
                for card, grown in self._one_longer(cards)
                if self._is_meld(grown)
            )
            fits = sum({bit for bit, _ in growth if bit != ONE_JOKER})
            found = self._written[cards] = Meld(cards, self.bag(cards), growth, fits)
        return found

    def _naturals(self, cards: tuple[Card, ...]) -> list[tuple[int, Bag]]:
        return [(at, self.bit.get(card, 0)) for at, card in enumerate(cards) if card != self.joker]

    def _is_meld(self, cards: tuple[Card, ...]) -> bool:
        naturals = self._naturals(cards)
        bits = {bit for _, bit in naturals}
        if (
            len(cards) < MIN_MELD
            or len(naturals) < MIN_NATURALS
            or len(cards) - len(naturals) > self.rules.jokers_per_meld
            or len(bits) < len(naturals)
            or 0 in bits
        ):
            return False
        first_at, first = naturals[0]
        if all(_same_rank(first, bit) for bit in bits):
            return len(cards) <= MAX_SET
        start = first >> first_at
        return all(start << at == bit for at, bit in naturals) and all(
            start << at in self._name_at for at in range(len(cards))
        )

    def _one_longer(self, cards: tuple[Card, ...]) -> list[tuple[Card, tuple[Card, ...]]]:
        """The cards worth trying on a meld, each with where it would go."""
        (first_at, first), (_, second), *_ = self._naturals(cards)
        if _same_rank(first, second):
            column = singles(ranks_of(first) * EVERY_SUIT)
            below, above = [], [*column, ONE_JOKER]
        else:
            start = first >> first_at
            below, above = [start >> 1, ONE_JOKER], [start << len(cards), ONE_JOKER]
        name = {**self._name_at, ONE_JOKER: self.joker}
        return [(name[bit], (*cards, name[bit])) for bit in above if bit in name] + [
            (name[bit], (name[bit], *cards)) for bit in below if bit in name
        ]


def _same_rank(one: Bag, other: Bag) -> bool:
    return ranks_of(one) == ranks_of(other)


def _can_meld(lowest: Bag, highest: Bag, length: int) -> bool:
    if _same_rank(lowest, highest):
        return length <= MAX_SET
    return highest < lowest << length
