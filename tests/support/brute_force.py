"""The scoring rules written as plainly as possible, sharing nothing with the solver."""

from functools import cache
from itertools import combinations


def ranks(rules):
    return "A234567JQK" if rules.deck == 40 else "A23456789JQK"


def is_wild(card, rules):
    return card == ("Ad" if rules.wild_ace else "XX")


def value(card, rules):
    if is_wild(card, rules):
        return rules.joker_points
    if card[0] in "JQK":
        return rules.face_points["JQK".index(card[0])]
    return 1 if card[0] == "A" else int(card[0])


def cost(cards, rules):
    return sum(value(card, rules) for card in cards)


def without(cards, taken):
    left = list(cards)
    for card in taken:
        left.remove(card)
    return tuple(left)


def is_meld(cards, rules):
    """As written: a run goes from low to high."""
    naturals = [card for card in cards if not is_wild(card, rules)]
    if len(cards) < 3 or len(naturals) < 2 or len(cards) - len(naturals) > rules.jokers_per_meld:
        return False
    if len({card[0] for card in naturals}) == 1:
        return len(cards) <= 4 and len({card[1] for card in naturals}) == len(naturals)
    order, suit = ranks(rules), naturals[0][1]
    return any(
        all(is_wild(card, rules) or card == order[low + at] + suit for at, card in enumerate(cards))
        for low in range(len(order) - len(cards) + 1)
    )


@cache
def writings(cards, rules):
    """Every way to write these cards as one meld."""
    wilds = [card for card in cards if is_wild(card, rules)]
    naturals = sorted(without(cards, wilds), key=lambda card: ranks(rules).index(card[0]))
    found = []
    for places in combinations(range(len(cards)), len(wilds)):
        rest = iter(naturals)
        written = tuple(wilds[0] if at in places else next(rest) for at in range(len(cards)))
        if is_meld(written, rules):
            found.append(written)
    return found


def arrangements(cards, rules):
    """Every (melds, loose cards)."""
    cards = tuple(sorted(cards))
    yield (), cards
    for count in range(3, len(cards) + 1):
        for chosen in set(combinations(cards, count)):
            for meld in writings(chosen, rules):
                for melds, loose in arrangements(without(cards, chosen), rules):
                    yield (meld, *melds), loose


def points(cards, rules):
    return min(cost(loose, rules) for _, loose in arrangements(cards, rules))


def closing_arrangements(kept, rules):
    return [
        (melds, loose)
        for melds, loose in arrangements(kept, rules)
        if cost(loose, rules) <= rules.close_at and len(loose) <= rules.max_loose_cards
    ]


def closes(hand, rules):
    return {
        card
        for card in hand
        if (rules.close_with_joker or not is_wild(card, rules))
        and closing_arrangements(without(hand, [card]), rules)
    }


def is_chinchon(kept, rules):
    order = ranks(rules)
    return any(
        sorted(kept) == sorted(rank + suit for rank in order[low : low + 7])
        for suit in "shdc"
        for low in range(len(order) - 6)
    )


def closers_score(kept, melds, loose, rules):
    if is_chinchon(kept, rules):
        return rules.chinchon_points or 0
    if loose:
        return cost(loose, rules)
    if len(melds) == 1 and rules.joker_run_points:
        return rules.joker_run_points[sum(is_wild(card, rules) for card in kept) - 1]
    return rules.clean_close


def grown(meld, card, rules):
    return [cards for cards in ((*meld, card), (card, *meld)) if is_meld(cards, rules)]


def naturals_that_fit(melds, rules):
    naturals = {card for card in rules.cards(2) if not is_wild(card, rules)}
    return sum(any(grown(meld, card, rules) for meld in melds) for card in naturals)


def best_lay_off(hand, table, rules):
    """The fewest points, and the fewest cards laid off to reach them."""
    reached = {(tuple(sorted(hand)), tuple(table))}
    waiting = list(reached)
    while waiting:
        cards, melds = waiting.pop()
        for card in set(cards):
            for at, meld in enumerate(melds):
                for longer in grown(meld, card, rules):
                    state = without(cards, [card]), (*melds[:at], longer, *melds[at + 1 :])
                    if state not in reached:
                        reached.add(state)
                        waiting.append(state)
    return min((points(left, rules), len(hand) - len(left)) for left in {c for c, _ in reached})
