"""What one seat knows of a game, and hidden cards that fit it."""

import random
from collections import Counter
from typing import Final

from msgspec import Struct

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.messages import Closed, Event, Reshuffle, RoundStart
from chinchon_protocol.rules import Rules
from chinchon_protocol.tracker import Tracker

# Views of real games need far fewer: this only ends the search on one that was made up.
_MOST_GUESSES: Final = 20_000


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
    guesses: dict[int, int] = {}
    for _ in range(_MOST_GUESSES):
        ledger = _Ledger(view, guesses, rng)
        try:
            ledger.follow(view)
        except _WrongGuess as wrong:
            if not wrong.args:
                break
            suspect = rng.choice(wrong.args)
            others = [shuffle for shuffle in suspect.shuffles if shuffle != guesses[suspect.number]]
            guesses[suspect.number] = rng.choice(others)
        else:
            return ledger.deal_out(view)
    raise ValueError("no deal fits this view")


class _Guess(Struct):
    """A card that a seat showed, and the shuffles that it could have come from."""

    number: int
    seat: int
    card: Card
    shuffles: list[int]


class _WrongGuess(Exception):
    """Its arguments are guesses, of which at least one is wrong."""


class _Ledger:
    """The unseen cards of each shuffle of a round, and how many of them each seat holds."""

    def __init__(self, view: View, guesses: dict[int, int], rng: random.Random) -> None:
        seats = range(len(view.totals))
        self.unseen = [Counter(view.rules.cards(len(seats)))]
        self._has_twins = max(self.unseen[0].values()) > 1
        self.unseen[0][view.first_top] -= 1
        self.holding = [[HAND_SIZE * (seat in view.dealt_in) for seat in seats]]
        self.known: list[list[Card]] = [[] for _ in seats]
        self._guessed: list[_Guess] = []
        self._pile = [view.first_top]
        self._shown = 0
        self._guesses = guesses
        self._rng = rng

    def follow(self, view: View) -> None:
        reshuffles_left = view.events.count(Reshuffle())
        for event in view.events:
            if isinstance(event, Reshuffle):
                reshuffles_left -= 1
                # With twins, it takes too many guesses to tell apart any shuffle but the last.
                if not reshuffles_left or not self._has_twins:
                    self.unseen.append(Counter())
                    self.holding.append([0] * len(self.known))
                self.unseen[-1].update(self._pile[:-1])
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
        number = self._shown = self._shown + 1
        if card in self.known[seat]:
            self.known[seat].remove(card)
            return
        shuffles = [at for at, cards in enumerate(self.unseen) if card in cards]
        if not shuffles:
            raise _WrongGuess
        shuffle = shuffles[-1]
        if len(shuffles) > 1 and self._has_twins:
            self._guessed.append(_Guess(number, seat, card, shuffles))
            if number not in self._guesses:
                odds = [self.unseen[at][card] * self.holding[at][seat] + 1e-9 for at in shuffles]
                self._guesses[number] = self._rng.choices(shuffles, odds)[0]
            shuffle = self._guesses[number]
        self.unseen[shuffle][card] -= 1
        self.holding[shuffle][seat] -= 1
        alike = (guess for guess in self._guessed if self._guesses[guess.number] == shuffle)
        if self.unseen[shuffle][card] < 0:
            raise _WrongGuess(*(guess for guess in alike if guess.card == card))
        if self.holding[shuffle][seat] < 0:
            raise _WrongGuess(*(guess for guess in alike if guess.seat == seat))
