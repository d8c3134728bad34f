"""What one seat can know of where the cards are in the current round."""

from collections.abc import Iterable
from itertools import chain

from chinchon_protocol.cards import Card
from chinchon_protocol.messages import Closed, Event, Forfeited, Reshuffle, RoundStart
from chinchon_protocol.rules import Rules


class Tracker:
    """Public knowledge, kept up from a round's events."""

    def __init__(self, rules: Rules, players: int, seat: int, start: RoundStart) -> None:
        self._deck = rules.cards(players)
        self._seat = seat
        self.playing = list(start.playing)
        self.pile: list[Card] = [start.top]
        """The face-up cards, top last."""
        self.held: list[list[Card]] = [[] for _ in range(players)]
        """By seat: the cards that it took from the pile and has not put down since."""
        self.discarded: list[list[Card]] = [[] for _ in range(players)]
        """By seat: what it has put down, oldest first."""
        self.passed: list[list[Card]] = [[] for _ in range(players)]
        """By seat: the top cards that it left on the pile when it drew from the stock."""
        self.recycled: list[Card] = []
        """The cards that the last reshuffle made into the stock. No others can be in it."""
        self.turns = 0
        self.reshuffles = 0
        self.taken: Card | None = None
        """The card that this seat has just taken, until its turn's event arrives."""

    def observe(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Reshuffle):
                self.recycled = self.pile[:-1]
                del self.pile[:-1]
                self.reshuffles += 1
                continue
            seat = event.seat
            discard = None if isinstance(event, Closed) else event.discard
            if event.took is not None:
                if seat != self._seat or self.taken is None:
                    self.take(seat)
                self.taken = None
            elif discard is not None:
                self.passed[seat].append(self.pile[-1])
            if discard is not None:
                self.turns += 1
                self.pile.append(discard)
                self.discarded[seat].append(discard)
                if discard in self.held[seat]:
                    self.held[seat].remove(discard)
            if isinstance(event, Forfeited):
                self.playing.remove(seat)

    def take(self, seat: int) -> None:
        """Move the top of the pile to a seat."""
        card = self.pile.pop()
        self.held[seat].append(card)
        if seat == self._seat:
            self.taken = card

    def unseen(self, hand: Iterable[Card]) -> list[Card]:
        """The cards that are in the stock or hidden in other hands, given this seat's own."""
        left = self._deck.copy()
        others = [cards for seat, cards in enumerate(self.held) if seat != self._seat]
        for card in chain(hand, self.pile, *others):
            left.remove(card)
        return left
