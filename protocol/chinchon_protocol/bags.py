"""A bag is a multiset of cards held in one integer.

From the low end: a 14-bit lane per suit with a bit per rank, a count of jokers, then the lanes
again for second copies (twins), which only two decks have. Lanes end in spare bits, so that
shifting along a suit never reaches the next one.
"""

from typing import Final

Bag = int

LANE_BITS: Final = 14
LANE: Final = (1 << LANE_BITS) - 1
JOKER_SHIFT: Final = 4 * LANE_BITS
ONE_JOKER: Final = 1 << JOKER_SHIFT
NATURALS: Final = ONE_JOKER - 1
TWIN_SHIFT: Final = JOKER_SHIFT + 4
FIRST_TWIN: Final = 1 << TWIN_SHIFT
JOKERS: Final = FIRST_TWIN - ONE_JOKER
# Multiplying a lane by this copies it into all four suits.
EVERY_SUIT: Final = sum(1 << suit * LANE_BITS for suit in range(4))


def plus(bag: Bag, card: Bag) -> Bag:
    """The bag with one more card."""
    return bag + (card << TWIN_SHIFT if bag & card & NATURALS else card)


def minus(bag: Bag, cards: Bag) -> Bag:
    """The bag without these cards, which it must hold and which include no twins."""
    if bag < FIRST_TWIN:
        return bag - cards
    twins = bag >> TWIN_SHIFT & cards
    return bag - (cards ^ twins) - (twins << TWIN_SHIFT)


def holds(bag: Bag, card: Bag) -> bool:
    return bag & (JOKERS if card == ONE_JOKER else card) != 0


def distinct(bag: Bag) -> Bag:
    """A mask that shares a bit with each card of the bag, however many jokers that holds."""
    return bag | ONE_JOKER if bag & JOKERS else bag


def ranks_of(naturals: Bag) -> int:
    """One lane, with the ranks that any suit has."""
    folded = naturals | naturals >> 2 * LANE_BITS
    return (folded | folded >> LANE_BITS) & LANE


def jokers_in(bag: Bag) -> int:
    return (bag & JOKERS) >> JOKER_SHIFT


def size(bag: Bag) -> int:
    return (bag & ~JOKERS).bit_count() + jokers_in(bag)


def singles(naturals: Bag) -> list[Bag]:
    """Each set bit on its own, lowest first."""
    found = []
    while naturals:
        lowest = naturals & -naturals
        found.append(lowest)
        naturals ^= lowest
    return found
