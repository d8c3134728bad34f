"""What one seat knows of a game, and hidden cards that fit it."""

import random
from collections import Counter

from msgspec import Struct

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.messages import Closed, Event, Reshuffle, RoundStart
from chinchon_protocol.rules import Rules
from chinchon_protocol.tracker import Tracker


class View(Struct, frozen=True, kw_only=True):
    """A seat's own cards and all that is public. It shares nothing with the game."""

    rules: Rules
    seat: int
    hand: tuple[Card, ...]
    to_move: int
    has_drawn: bool  # The seat to move has drawn, and is to discard or close.
    drawn: Card | None  # What it drew, if this seat saw the card.
    took: Card | None  # The same, if it came from the pile.
    pile: tuple[Card, ...]  # Top last.
    stock: int
    first_top: Card
    events: tuple[Event, ...]  # This round's.
    round: int
    dealer: int
    dealt_in: tuple[int, ...]
    totals: tuple[int, ...]
    out_in_round: tuple[tuple[int, int], ...]  # Pairs of a seat and a round.
    forfeited: tuple[int, ...]  # Before this round.
    reentries_used: tuple[int, ...]

    def seen(self) -> Tracker:
        """The tracker that an SDK bot at this seat would have."""
        start = RoundStart(self.round, self.dealer, [*self.dealt_in], [], [], self.first_top)
        tracker = Tracker(self.rules, len(self.totals), self.seat, start)
        tracker.observe(self.events)
        if self.took is not None:
            tracker.take(self.to_move)
        return tracker


def hidden_cards(view: View, rng: random.Random) -> tuple[list[list[Card]], list[Card]]:
    """Random hands and a stock that the round's events could have led to.

    Where a card has a twin, a discard does not show which stock it came from. That is guessed,
    and a guess is changed when a later event proves it wrong.
    """
    guesses: dict[int, float] = {}
    while True:
        ledger = _Ledger(view, guesses, rng)
        try:
            ledger.follow(view)
        except _WrongGuess as wrong:
            seat, card = wrong.args
            suspects = [at for at, who, what in ledger.guessed if who == seat or what == card]
            if not suspects:
                raise ValueError(
                    f"no deal fits this view: seat {seat} cannot hold {card}"
                ) from None
            del guesses[rng.choice(suspects)]
        else:
            return ledger.deal_out(view)


class _WrongGuess(Exception):
    pass


class _Ledger:
    """The unseen cards of each shuffle of a round, and how many of them each seat holds."""

    def __init__(self, view: View, guesses: dict[int, float], rng: random.Random) -> None:
        seats = range(len(view.totals))
        self.unseen = [Counter(view.rules.cards(len(seats)))]
        self.unseen[0][view.first_top] -= 1
        self.holding = [[HAND_SIZE * (seat in view.dealt_in) for seat in seats]]
        self.known: list[list[Card]] = [[] for _ in seats]
        self.guessed: list[tuple[int, int, Card]] = []
        self._pile = [view.first_top]
        self._shown = 0
        self._guesses = guesses
        self._rng = rng

    def follow(self, view: View) -> None:
        for event in view.events:
            if isinstance(event, Reshuffle):
                self.unseen.append(Counter(self._pile[:-1]))
                self.holding.append([0] * len(self.known))
                del self._pile[:-1]
            elif not isinstance(event, Closed) and event.discard is not None:
                self._draw(event.seat, event.took)
                self._show(event.seat, event.discard)
                self._pile.append(event.discard)
        if view.has_drawn:
            self._draw(view.to_move, view.took)
        for card in view.hand:
            self._show(view.seat, card)

    def deal_out(self, view: View) -> tuple[list[list[Card]], list[Card]]:
        """Each shuffle's cards go to the seats that drew them. The rest are the stock."""
        hands = self.known
        for unseen, holding in zip(self.unseen, self.holding, strict=True):
            cards = list(unseen.elements())
            self._rng.shuffle(cards)
            for hand, count in zip(hands, holding, strict=True):
                hand += [cards.pop() for _ in range(count)]
        hands[view.seat] = list(view.hand)
        return hands, cards

    def _draw(self, seat: int, took: Card | None) -> None:
        if took is None:
            self.holding[-1][seat] += 1
        else:
            self.known[seat].append(self._pile.pop())

    def _show(self, seat: int, card: Card) -> None:
        self._shown += 1
        if card in self.known[seat]:
            self.known[seat].remove(card)
            return
        shuffles = [
            at for at, unseen in enumerate(self.unseen) if unseen[card] and self.holding[at][seat]
        ]
        if not shuffles:
            raise _WrongGuess(seat, card)
        shuffle = shuffles[0]
        if len(shuffles) > 1:
            guess = self._guesses.setdefault(self._shown, self._rng.random())
            shuffle = shuffles[int(guess * len(shuffles))]
            self.guessed.append((self._shown, seat, card))
        self.unseen[shuffle][card] -= 1
        self.holding[shuffle][seat] -= 1
