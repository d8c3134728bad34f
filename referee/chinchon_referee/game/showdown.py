"""Scoring the hands at the end of a round: the closer's melds, then joint lay-offs."""

from collections import Counter
from collections.abc import Sequence

from chinchon_protocol.bags import JOKERS, Bag, holds, jokers_in, minus, size
from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.melds import Meld
from chinchon_protocol.messages import ShownHand
from chinchon_protocol.solver import Solver

Table = tuple[Meld, ...]


class IllegalMove(ValueError):
    """A move that the rules forbid. The message names the rule."""


def closers_table(solver: Solver, kept: Bag) -> Table:
    """The melds that the referee shows for seven cards that may close.

    The best score; then the fewest natural cards that fit; then the first as text.
    """
    if solver.bag_is_chinchon(kept):
        layouts = solver.layouts(kept)
        return (layouts[-1],)  # The wild ace, if it is there, stands in its own place.
    most_loose = solver.rules.max_loose_cards
    tables: list[Table] = []
    best = 0
    for melded, first, second in solver.covers(kept, None if most_loose >= HAND_SIZE else 0):
        if melded < best:
            break
        if most_loose >= HAND_SIZE or HAND_SIZE - size(first) - size(second) <= most_loose:
            best = melded
            if second:
                tables += [
                    (one, other) if one.cards < other.cards else (other, one)
                    for one in solver.layouts(first)
                    for other in solver.layouts(second)
                ]
            else:
                tables += [(one,) for one in solver.layouts(first)] if first else [()]
    if len(tables) == 1:
        return tables[0]
    return min(
        tables,
        key=lambda table: (
            _closers_score(solver, kept, table),
            _fits(table).bit_count(),
            [meld.cards for meld in table],
        ),
    )


def declared_table(
    solver: Solver, kept: Bag, declared: Sequence[Sequence[Card]], most_points: int
) -> Table:
    """The closer's own melds, once they are known to make a legal close."""
    missing = Counter(card for cards in declared for card in cards) - Counter(solver.cards(kept))
    if missing:
        raise IllegalMove(f"the declared melds use {' '.join(missing)} beyond the seven cards kept")
    table = []
    for cards in declared:
        meld = solver.meld(tuple(cards))
        if meld is None:
            raise IllegalMove(
                f"the declared meld [{' '.join(cards)}] is neither a set nor a run from low to high"
            )
        table.append(meld)
    loose = _left_loose(kept, table)
    if (points := solver.face_value(loose)) > most_points:
        raise IllegalMove(
            f"the declared melds leave {points} loose points, and a close allows {most_points}"
        )
    if size(loose) > solver.rules.max_loose_cards:
        raise IllegalMove(
            f"the declared melds leave {size(loose)} loose cards, "
            f"and a close allows {solver.rules.max_loose_cards}"
        )
    return closers_table(solver, kept) if solver.bag_is_chinchon(kept) else tuple(table)


def show_closer(solver: Solver, seat: int, kept: Bag, table: Table) -> ShownHand:
    loose = solver.cards(_left_loose(kept, table))
    melds = [meld.cards for meld in table]
    return ShownHand(seat, melds, [], loose, _closers_score(solver, kept, table))


def show_hand(solver: Solver, seat: int, hand: Bag, table: Table) -> tuple[ShownHand, Table]:
    """A hand at its best, and the table as its lay-offs leave it. Pass () for no lay-offs."""
    laid_off: list[Card] = []
    if table and hand & (_fits(table) | JOKERS):
        grown, rest = min(
            _lay_offs(solver, table, hand),
            key=lambda way: (solver.bag_points(way[1]), -size(way[1])),
        )
        for before, after in zip(table, grown, strict=True):
            laid_off += solver.cards(after.bag - before.bag)
        table, hand = grown, rest
    best = solver.bag_arrangement(hand)
    melds_after = [meld.cards for meld in table] if laid_off else None
    return ShownHand(seat, best.melds, laid_off, best.loose, best.points, melds_after), table


def _lay_offs(solver: Solver, table: Table, hand: Bag) -> list[tuple[Table, Bag]]:
    """Every table that the hand can make, with the cards that it then has left."""
    ways: list[tuple[Table, Bag]] = [((), hand)]
    for meld in table:
        ways = [
            ((*done, grown), left)
            for done, rest in ways
            for grown, left in _extensions(solver, meld, rest)
        ]
    return ways


def _extensions(solver: Solver, meld: Meld, hand: Bag) -> list[tuple[Meld, Bag]]:
    found = [(meld, hand)]
    seen = set()
    for reached, rest in found:  # Grows as it is walked, which is how lay-offs chain.
        for card, cards in reached.growth:
            if holds(rest, card) and cards not in seen and (grown := solver.meld(cards)):
                seen.add(cards)
                found.append((grown, minus(rest, card)))
    return found


def _fits(table: Table) -> Bag:
    fits = 0
    for meld in table:
        fits |= meld.fits
    return fits


def _left_loose(kept: Bag, table: Sequence[Meld]) -> Bag:
    for meld in table:
        kept = minus(kept, meld.bag)
    return kept


def _closers_score(solver: Solver, kept: Bag, table: Table) -> int:
    if loose := _left_loose(kept, table):
        return solver.face_value(loose)
    rules = solver.rules
    if len(table) == 1:
        if solver.bag_is_chinchon(kept):
            return rules.chinchon_points or 0
        if rules.joker_run_points:
            return rules.joker_run_points[jokers_in(kept) - 1]
    return rules.clean_close
