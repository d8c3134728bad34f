"""One round, from the deal to the showdown. This file owns every transition within it."""

import copy
from collections.abc import Sequence
from typing import Final, NamedTuple

from mypy_extensions import mypyc_attr

from chinchon_protocol.bags import FIRST_TWIN, ONE_JOKER, Bag, minus, plus
from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.messages import (
    Closed,
    Event,
    Forfeited,
    Reshuffle,
    RoundReason,
    ShownHand,
    Turn,
)
from chinchon_protocol.solver import Solver
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.showdown import (
    IllegalMove,
    Table,
    closers_table,
    declared_table,
    show_closer,
    show_hand,
)

_TWO_JOKERS: Final = 2 * ONE_JOKER


class Showdown(NamedTuple):
    """How a round was scored. `hands` is in scoring order."""

    reason: RoundReason
    closer: int | None
    hands: list[ShownHand]
    declared: bool = False


@mypyc_attr(serializable=True)
class Round:
    """`seat` is to draw, or to discard if `drawn` is set. `stock` and `pile` end with their tops.

    A refused move raises IllegalMove and changes nothing.
    """

    def __init__(
        self,
        solver: Solver,
        deal: Deal,
        deck: Sequence[Card],
        number: int,
        dealer: int,
        playing: list[int],
        totals: list[int],
    ) -> None:
        self.solver = solver
        self.rules = solver.rules
        self.deal = deal
        self.number = number
        self.dealer = dealer
        self.playing = playing
        self.totals = totals
        cards = deal.shuffled(deck, number, 0)
        self.hands: list[list[Card]] = [[]] * len(totals)
        self.bags: list[Bag] = [0] * len(totals)
        dealt = 0
        for seat in playing:
            hand = self.hands[seat] = cards[dealt : dealt + HAND_SIZE]
            self.bags[seat] = solver.bag(hand)
            dealt += HAND_SIZE
        self.pile = [cards[dealt]]
        self.stock = cards[:dealt:-1]
        self.seat_after = seats_after(playing, len(totals))
        self.seat = self.seat_after[dealer]
        self.drawn: Card | None = None
        self.took: Card | None = None
        self._listed_closes: list[Card] = []
        self.turns = 0
        self.turn_limit = self.rules.max_turns * len(playing)
        self.turns_before_closing = 0 if self.rules.first_turn_close else len(playing)
        self.reshuffles = 0
        self.events: list[Event] = []
        self.over = False
        self.showdown: Showdown | None = None  # Stays None if a forfeit leaves one seat.

    def copy(self) -> "Round":
        twin = copy.copy(self)
        twin.hands = [hand.copy() for hand in self.hands]
        twin.bags = self.bags.copy()
        twin.pile = self.pile.copy()
        twin.stock = self.stock.copy()
        twin.events = self.events.copy()
        return twin

    def draw(self, from_pile: bool) -> Card:
        if self.drawn is not None:
            raise IllegalMove("a discard or a close is due, not a draw")
        if from_pile:
            card = self.took = self.pile.pop()
        else:
            card = self.stock.pop()
        self.drawn = card
        seat = self.seat
        self.hands[seat].append(card)
        bag, bit = self.bags[seat], self.solver.bit[card]
        self.bags[seat] = plus(bag, bit) if bag & bit else bag + bit
        return card

    def can_discard(self) -> list[Card]:
        """The legal discards. May be the hand itself, so do not change it."""
        hand = self.hands[self.seat]
        if self.took is None and self.bags[self.seat] < _TWO_JOKERS:
            return hand
        return self.solver.discards(hand, self.took)

    def can_close(self) -> list[Card]:
        bag = self.bags[self.seat]
        if not self.solver.may_close(bag) or self.turns < self.turns_before_closing:
            return []
        closes = self.solver.bag_closes(bag, self.can_discard(), self._most_to_close())
        self._listed_closes = closes
        return closes

    def discard(self, card: Card) -> None:
        seat, took = self.seat, self.took
        hand = self.hands[seat]
        if self.drawn is None or card == took or card not in hand:
            self._check_discard(card)
        hand.remove(card)
        bag, bit = self.bags[seat], self.solver.bit[card]
        self.bags[seat] = bag - bit if bag < FIRST_TWIN else minus(bag, bit)
        self.events.append(Turn(seat, took, card))
        self._end_turn(card)

    def close(self, card: Card, melds: Sequence[Sequence[Card]] | None = None) -> None:
        self._check_discard(card)
        solver, seat, lay_off = self.solver, self.seat, self.rules.lay_off
        kept = minus(self.bags[seat], solver.bit[card])
        if refusal := self._close_refusal(card, kept):
            raise IllegalMove(refusal)
        if melds is None or lay_off == "never":
            table, declared = closers_table(solver, kept), False
        else:
            table, declared = declared_table(solver, kept, melds, self._most_to_close()), True
        self.hands[seat].remove(card)
        self.bags[seat] = kept
        self.events.append(Closed(seat, self.took))
        self.drawn = self.took = None
        closer = show_closer(solver, seat, kept, table)
        if lay_off == "never" or (lay_off == "unless_clean" and not closer.loose):
            table = ()
        at = self.playing.index(seat)
        others = self._show(self.playing[at + 1 :] + self.playing[:at], table)
        reason: RoundReason = "chinchon" if solver.bag_is_chinchon(kept) else "close"
        self.showdown = Showdown(reason, seat, [closer, *others], declared)
        self.over = True

    def forfeit(self) -> None:
        """The seat to move leaves, and its cards are set aside."""
        seat, drawn = self.seat, self.drawn
        self.events.append(Forfeited(seat, self.took, drawn))
        self.hands[seat] = []
        self.bags[seat] = 0
        self.playing = [other for other in self.playing if other != seat]
        self.seat_after = seats_after(self.playing, len(self.totals))
        if len(self.playing) == 1:
            self.pile += [drawn] if drawn else []
            self.drawn = self.took = None
            self.over = True
        elif drawn is not None:
            self._end_turn(drawn)
        else:
            self.seat = self.seat_after[seat]
            if self.turns < self.turns_before_closing:
                self.turns_before_closing -= 1

    def _end_turn(self, discard: Card) -> None:
        self.drawn = self.took = None
        if self._listed_closes:
            self._listed_closes = []
        if not self.stock:
            self.reshuffles += 1
            self.stock = self.deal.shuffled(self.pile, self.number, self.reshuffles)[::-1]
            self.pile = []
            self.events.append(Reshuffle())
        self.pile.append(discard)
        self.seat = self.seat_after[self.seat]
        self.turns += 1
        if self.turns >= self.turn_limit:
            self.showdown = Showdown("turn_limit", None, self._show(self.playing, ()))
            self.over = True

    def _show(self, seats: list[int], table: Table) -> list[ShownHand]:
        shown = []
        for seat in seats:
            hand, table = show_hand(self.solver, seat, self.bags[seat], table)
            shown.append(hand)
        return shown

    def _most_to_close(self) -> int:
        rules = self.rules
        if rules.closer_may_bust:
            return rules.close_at
        return min(rules.close_at, rules.limit - self.totals[self.seat])

    def _check_discard(self, card: Card) -> None:
        if self.drawn is None:
            raise IllegalMove("a draw is due, not a discard or a close")
        if card not in self.hands[self.seat]:
            raise IllegalMove(f"{card} is not in the hand")
        if card == self.took and not self.rules.discard_taken:
            raise IllegalMove(
                f"{card} was just taken from the pile, so it cannot be put back this turn"
            )

    def _close_refusal(self, card: Card, kept: Bag) -> str | None:
        """Which rule forbids closing with a card that may be discarded."""
        rules, solver = self.rules, self.solver
        if card in (self._listed_closes or self.can_close()):
            return None
        if self.turns < self.turns_before_closing:
            return "nobody may close until every seat has had a turn"
        if card == solver.joker and not rules.close_with_joker:
            return "a joker cannot be the face-down card"
        points = solver.bag_points(kept)
        leaves = f"closing with {card} leaves {points} loose points"
        if points > rules.close_at:
            return f"{leaves}, and a close allows {rules.close_at}"
        if points > self._most_to_close():
            return f"{leaves}, which would take the closer past the limit of {rules.limit}"
        loose = len(solver.bag_arrangement(kept).loose)
        return f"{leaves} in {loose} cards, and a close allows {rules.max_loose_cards} loose cards"


def seats_after(playing: list[int], players: int) -> list[int]:
    """For each seat of the match, the next one that is still playing."""
    if len(playing) == players:
        return [*playing[1:], 0]
    return [next((s for s in playing if s > seat), playing[0]) for seat in range(players)]
