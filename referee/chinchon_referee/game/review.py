"""What a hand is worth on its own, outside any round."""

from collections.abc import Sequence

from msgspec import Struct

from chinchon_protocol.bags import Bag, minus, size
from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.messages import ShownHand
from chinchon_protocol.solver import Solver
from chinchon_referee.game.showdown import Table, closers_table, show_closer, show_hand


class Review(Struct, omit_defaults=True, gc=False):
    """The first six fields are of the seven cards kept. `close_score` includes any bonus."""

    points: int
    melds: list[tuple[Card, ...]]
    loose: list[Card]
    can_close: bool
    chinchon: bool
    close_score: int | None
    discard: Card | None = None
    closes: list[Card] | None = None
    laid_off: list[Card] | None = None


def review(solver: Solver, cards: Sequence[Card], taken: Card | None = None) -> Review:
    """Seven cards, or eight after their best discard. `taken` came from the pile."""
    if len(cards) == HAND_SIZE:
        bag = solver.bag(cards)
        return _review(solver, bag, _could_close(solver, bag))
    return best_discard(solver, cards, solver.discards(cards, taken), solver.closes(cards, taken))


def best_discard(
    solver: Solver, cards: Sequence[Card], discards: Sequence[Card], closes: Sequence[Card]
) -> Review:
    """A chinchón first, then any legal close, then the fewest points."""
    bag = solver.bag(cards)
    if closes:
        kept = {card: _review(solver, minus(bag, solver.bit[card]), True) for card in closes}
        card = min(kept, key=lambda c: (not kept[c].chinchon, kept[c].points, kept[c].close_score))
        best = kept[card]
    else:
        after = solver.bag_points_after(bag, discards)
        card = min(discards, key=after.__getitem__)
        best = _review(solver, minus(bag, solver.bit[card]), False)
    best.discard, best.closes = card, list(closes)
    return best


def review_against(solver: Solver, cards: Sequence[Card], table: Table) -> Review:
    """Seven cards as they are scored once a rival has closed with these melds."""
    result = review(solver, cards)
    shown, _ = show_hand(solver, 0, solver.bag(cards), table if takes_cards(solver, table) else ())
    result.points, result.melds, result.loose = shown.points, shown.melds, shown.loose
    result.laid_off = shown.laid_off
    return result


def takes_cards(solver: Solver, table: Table) -> bool:
    """Whether the rules let cards be laid off on a closer's melds."""
    if solver.rules.lay_off == "unless_clean":
        return sum(len(meld.cards) for meld in table) < HAND_SIZE
    return solver.rules.lay_off == "always"


def _could_close(solver: Solver, bag: Bag) -> bool:
    rules = solver.rules
    least = solver.face_value(bag) - rules.close_at
    return any(
        melded >= least and HAND_SIZE - size(first) - size(second) <= rules.max_loose_cards
        for melded, first, second in solver.covers(bag, least)
    )


def _review(solver: Solver, bag: Bag, can_close: bool) -> Review:
    best = solver.bag_arrangement(bag)
    melds, loose = best.melds, best.loose
    close: ShownHand | None = None
    if can_close:
        close = show_closer(solver, 0, bag, closers_table(solver, bag))
        # A limit on loose cards can force the closer into dearer melds than these.
        if solver.face_value(solver.bag(close.loose)) == best.points:
            melds, loose = close.melds, close.loose
    score = close.points if close else None
    return Review(best.points, melds, loose, can_close, solver.bag_is_chinchon(bag), score)
