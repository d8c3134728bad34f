"""Optimal melds for a hand of up to eight cards.

Eight cards hold at most two melds, so an arrangement is a pair of compatible candidates. Without
jokers, a few mask operations find the cards that are in any meld at all. That core recurs so often
that its arrangements are worked out once.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Final, NamedTuple

from chinchon_protocol.bags import (
    EVERY_SUIT,
    FIRST_TWIN,
    JOKERS,
    LANE,
    LANE_BITS,
    NATURALS,
    ONE_JOKER,
    TWIN_SHIFT,
    Bag,
    distinct,
    minus,
    plus,
    ranks_of,
    size,
)
from chinchon_protocol.cards import HAND_SIZE, RANKS, SUITS, WILD_ACE, Card
from chinchon_protocol.melds import Candidate, MeldBook
from chinchon_protocol.rules import Rules
from chinchon_protocol.tally import FACE_VALUE, Tally

# The points melded, then two melds, either of which may be empty.
Cover = tuple[int, Bag, Bag]

_NOTHING_MELDED: Final[list[Cover]] = [(0, 0, 0)]
_TWO_SUITS: Final = (1 << 2 * LANE_BITS) - 1
_SUIT_LANES: Final = tuple(LANE << suit * LANE_BITS for suit in range(len(SUITS)))
_SEVEN_IN_A_ROW: Final = (1 << HAND_SIZE) - 1
_CORES_REMEMBERED: Final = 30_000


class Arrangement(NamedTuple):
    """A hand laid out. `points` is what the loose cards cost."""

    melds: list[tuple[Card, ...]]
    loose: list[Card]
    points: int


class Solver(MeldBook):
    """Get one from `solver_for`. Methods that take a `Bag` skip the conversion from cards."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        naturals = [card for card in self.bit if card != self.joker]
        self._too_dear_to_keep = self.bag(c for c in naturals if self.value[c] > rules.close_at)
        self._close_at = rules.close_at
        # Outside natural melds, a hand has no more than two suits of any rank.
        cheapest = sorted(self.value[rank + SUITS[0]] for rank in RANKS[rules.deck] * 2)
        self._most_strays_to_keep = sum(total <= rules.close_at for total in accumulate(cheapest))
        self._worth_at_least = [
            sum(bit for card, bit in self.bit.items() if self.value[card] >= points)
            for points in range(max(self.value.values()) + 1)
        ]
        self._dearest_of_ranks = [0]
        for rank in RANKS[rules.deck]:
            points = self.value[rank + SUITS[0]]
            self._dearest_of_ranks += [max(points, rest) for rest in self._dearest_of_ranks]
        self._covers_of_core: dict[Bag, list[Cover]] = {0: _NOTHING_MELDED}
        self._tally = Tally(self.bit, self.value)
        self._melded_by_flags: dict[int, int] = {}
        ace_to_seven = [WILD_ACE, *(rank + "d" for rank in "234567")]
        self._wild_chinchon = self.bag(ace_to_seven) if rules.wild_ace else -1

    def points(self, cards: Collection[Card]) -> int:
        """The fewest loose points that these cards can leave."""
        tally = self._tally
        total, weight = tally.empty, tally.weight
        for card in cards:
            total += weight[card]
        melded = self._melded_by_flags.get(total & tally.flags)
        if melded is None:
            melded = self.covers(self.bag(cards), None)[0][0]
            if not total & tally.twins_or_jokers:
                self._melded_by_flags[total & tally.flags] = melded
        return (total & FACE_VALUE) - melded

    def points_after(self, cards: Sequence[Card]) -> dict[Card, int]:
        """For each card, the fewest loose points left once it is discarded."""
        return self.bag_points_after(self.bag(cards), cards)

    def points_if_taken(self, cards: Sequence[Card], top: Card) -> int:
        """The fewest loose points after taking `top` from the pile and making a legal discard."""
        return self.bag_points_if_taken(self.bag(cards), cards, top)

    def discards(self, cards: Sequence[Card], taken: Card | None = None) -> list[Card]:
        """The cards that may be discarded, each name once. `taken` came from the pile."""
        names = list(dict.fromkeys(cards))
        if taken is not None and not self.rules.discard_taken and taken in names:
            names.remove(taken)
        return names

    def closes(self, cards: Sequence[Card], taken: Card | None = None) -> list[Card]:
        """The cards that these eight may close with, whatever the turn and the totals."""
        bag = self.bag(cards)
        if not self.may_close(bag):
            return []
        return self.bag_closes(bag, self.discards(cards, taken), self._close_at)

    def arrange(self, cards: Iterable[Card]) -> Arrangement:
        """A layout with the fewest loose points."""
        return self.bag_arrangement(self.bag(cards))

    def is_chinchon(self, cards: Iterable[Card]) -> bool:
        return self.bag_is_chinchon(self.bag(cards))

    def bag_points(self, bag: Bag) -> int:
        return self.face_value(bag) - self.covers(bag, None)[0][0]

    def bag_points_after(self, bag: Bag, cards: Sequence[Card]) -> dict[Card, int]:
        bit, value = self.bit, self.value
        total = self.face_value(bag)
        after: dict[Card, int] = {}
        for melded, first, second in self.covers(bag, 0):
            rest = distinct(minus(minus(bag, first), second))
            in_melds = []
            for card in cards:
                if bit[card] & rest:
                    after[card] = total - melded - value[card]
                else:
                    in_melds.append(card)
            if not in_melds:
                break
            cards = in_melds
        return after

    def bag_points_if_taken(self, bag: Bag, cards: Sequence[Card], top: Card) -> int:
        discards = self.discards([*cards, top], top)
        return min(self.bag_points_after(plus(bag, self.bit[top]), discards).values())

    def bag_closes(self, bag: Bag, discards: Sequence[Card], most: int) -> list[Card]:
        """Those of `discards` that leave a legal close with at most `most` loose points."""
        rules, bit = self.rules, self.bit
        excess = self.face_value(bag) - most
        dearest = self._dearest_of_ranks[ranks_of(bag & NATURALS)]
        if bag & JOKERS:
            if not rules.close_with_joker:
                discards = [card for card in discards if card != self.joker]
            elif self.may_close(bag - ONE_JOKER):
                dearest = max(dearest, rules.joker_points)
        closers = 0
        for melded, first, second in self.covers(bag, excess - dearest):
            if melded + dearest < excess:
                break
            rest = minus(minus(bag, first), second)
            if rules.max_loose_cards >= HAND_SIZE or size(rest) - 1 <= rules.max_loose_cards:
                closers |= distinct(rest) & self._worth_at_least[max(0, excess - melded)]
        return [card for card in discards if bit[card] & closers] if closers else []

    def may_close(self, bag: Bag) -> bool:
        """False for most hands that cannot close, going by the cards that are in no meld at all."""
        if bag < ONE_JOKER:
            stray = bag ^ _natural_core(bag)
        else:
            naturals = bag & NATURALS
            stray = naturals ^ _natural_core(naturals)
            if bag & JOKERS:
                # A lone joker melds two of those cards at most, unless it fills a longer run's gap.
                too_many = stray.bit_count() > self._most_strays_to_keep + 3
                if too_many and bag & JOKERS == ONE_JOKER and not _has_long_gapped_run(stray):
                    return False
                stray = naturals ^ _paired(bag)
        dear = stray & self._too_dear_to_keep
        if dear & dear - 1:
            return False
        # One of them can be the discard: the dear one, or else one worth no more than `close_at`.
        return self.face_value(stray ^ dear) <= self._close_at * (1 if dear else 2)

    def bag_arrangement(self, bag: Bag) -> Arrangement:
        melded, first, second = self.covers(bag, None)[0]
        melds = [self.layouts(meld)[0].cards for meld in (first, second) if meld]
        loose = self.cards(minus(minus(bag, first), second))
        return Arrangement(melds, loose, self.face_value(bag) - melded)

    def bag_is_chinchon(self, bag: Bag) -> bool:
        return bag == (bag & -bag) * _SEVEN_IN_A_ROW < ONE_JOKER or bag == self._wild_chinchon

    def covers(self, bag: Bag, least: int | None) -> list[Cover]:
        """Ways to meld the bag, best first.

        They include all that meld `least` points or more; with None, all that tie for best.
        """
        if bag < ONE_JOKER:
            core = _natural_core(bag)
        elif bag & JOKERS:
            return self._pair_up(bag, least)
        else:
            core = _natural_core(bag & NATURALS)
            core |= bag & core << TWIN_SHIFT
        found = self._covers_of_core.get(core)
        if found is None:
            if len(self._covers_of_core) > _CORES_REMEMBERED:
                self._covers_of_core.clear()
            found = self._covers_of_core[core] = self._pair_up(core, 0)
        return found

    def _pair_up(self, bag: Bag, least: int | None) -> list[Cover]:
        melds = self._melds_in(bag)
        if not melds:
            return _NOTHING_MELDED
        melds.sort(reverse=True)
        needed = melds[0][0] if least is None else least
        held_once = NATURALS if bag < FIRST_TWIN else NATURALS & ~(bag >> TWIN_SHIFT)
        jokers = bag & JOKERS
        too_many_jokers = jokers + ONE_JOKER
        plain = [meld for meld in melds if meld[1] < ONE_JOKER]
        found: list[Cover] = []
        for index, (value, first) in enumerate(melds):
            if value >= needed:
                found.append((value, first, 0))
            elif value + value < needed:
                break
            for more, second in plain if first >= jokers > 0 else melds[index:]:
                if value + more < needed:
                    break
                if first + second < too_many_jokers and not first & second & held_once:
                    found.append((value + more, first, second))
        found.sort(reverse=True)
        return found + _NOTHING_MELDED

    def _melds_in(self, bag: Bag) -> list[Candidate]:
        jokers = bag & JOKERS
        melds: list[Candidate] = []
        for lane in _SUIT_LANES:
            suit = bag & lane
            if suit & suit - 1:
                melds += self.candidates(suit | jokers)
        ranks = _repeated_ranks(bag & NATURALS)
        while ranks:
            rank = ranks & -ranks
            melds += self.candidates(bag & rank * EVERY_SUIT | jokers)
            ranks ^= rank
        return melds


def _natural_core(naturals: Bag) -> Bag:
    """The cards that are in some run or set without jokers."""
    starts = naturals & naturals >> 1 & naturals >> 2
    runs = starts | starts << 1 | starts << 2 if starts else 0
    low, high = naturals & _TWO_SUITS, naturals >> 28
    both = low & high
    if not both:
        return runs
    either = low | high
    thrice = (both & either >> 14 | either & both >> 14) & LANE
    return runs | naturals & thrice * EVERY_SUIT if thrice else runs


def _repeated_ranks(naturals: Bag) -> int:
    low, high = naturals & _TWO_SUITS, naturals >> 28
    both, either = low & high, low | high
    return (both | both >> 14 | either & either >> 14) & LANE


def _has_long_gapped_run(naturals: Bag) -> bool:
    return naturals & naturals >> 3 & (naturals >> 1 | naturals >> 2) != 0


def _paired(bag: Bag) -> Bag:
    """The naturals near enough to another for the bag's jokers to meld them, or a few more."""
    naturals = bag & NATURALS
    near = naturals << 1 | naturals >> 1 | naturals << 2 | naturals >> 2
    if bag & JOKERS > ONE_JOKER:
        near |= naturals << 3 | naturals >> 3
    return naturals & (near | _repeated_ranks(naturals) * EVERY_SUIT)


@lru_cache(maxsize=8)
def solver_for(rules: Rules) -> Solver:
    """The shared solver for these rules."""
    return Solver(rules)
