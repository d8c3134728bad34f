"""A whole match as one object that takes a move at a time, for search and learning."""

import random
from collections.abc import Sequence
from typing import Final

from chinchon_protocol.cards import ALL_CARDS
from chinchon_protocol.messages import PILE, STOCK, Close, Discard, Draw, Forfeited, Move, Reshuffle
from chinchon_protocol.rules import CLASSIC, Rules, checked
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Showdown
from chinchon_referee.game.showdown import IllegalMove
from chinchon_referee.game.view import View, hidden_cards

_discard_of: Final = {card: Discard(card) for card in ALL_CARDS}.__getitem__
_close_of: Final = {card: Close(card) for card in ALL_CARDS}.__getitem__


class State:
    """Get one from `new_game` or `sample_state`. The next round is dealt as soon as one ends.

    `match` and `round` are the referee's own objects, hidden cards included: only read them.
    """

    __slots__ = ("_first_top", "last_showdown", "match", "over", "round")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.over = False
        self.last_showdown: Showdown | None = None
        self._deal()

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self.round.seat

    @property
    def totals(self) -> list[int]:
        return self.match.totals.copy()

    def scores(self) -> list[float]:
        """Once the match is over: the share of its rivals that each seat finished ahead of."""
        if not self.over:
            raise ValueError("the match is not over, so it has no scores yet")
        return self.match.scores()

    def legal_moves(self) -> list[Move]:
        """Both draws; or the discards, then the closes; or nothing once the match is over."""
        now = self.round
        if now.drawn is None:
            return [] if self.over else [STOCK, PILE]
        moves: list[Move] = [*map(_discard_of, now.can_discard())]
        if closes := now.can_close():
            moves += map(_close_of, closes)
        return moves

    def apply(self, move: Move) -> None:
        """Play a move for `seat`. An illegal one raises IllegalMove and changes nothing."""
        now = self.round
        if self.over:
            raise IllegalMove("the match is over")
        if type(move) is Draw:
            now.draw(move.source == "pile")
            return
        if type(move) is Discard:
            now.discard(move.card)
        elif type(move) is Close:
            now.close(move.card, move.melds)
        else:
            raise TypeError(f"a move is STOCK, PILE, Discard(card) or Close(card), not {move!r}")
        if now.over:
            self._settle()

    def forfeit(self) -> None:
        """The seat to move leaves the match, as after a fault."""
        if self.over:
            raise IllegalMove("the match is over")
        self.round.forfeit()
        if self.round.over:
            self._settle()

    def copy(self) -> "State":
        """An independent state with the same cards, now and in every later shuffle."""
        twin = State.__new__(State)
        twin.match = self.match  # Shared until a round ends, when `_settle` copies it.
        twin.round = self.round.copy()
        twin.over = self.over
        twin.last_showdown = self.last_showdown
        twin._first_top = self._first_top
        return twin

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default, the seat to move."""
        match, now = self.match, self.round
        seat = now.seat if seat is None else seat
        if self.over:
            raise ValueError("the match is over: read its totals, scores() and last_showdown")
        if not 0 <= seat < match.players:
            raise ValueError(f"the seats are 0 to {match.players - 1}, not {seat}")
        return View(
            rules=match.rules,
            seat=seat,
            hand=tuple(now.hands[seat]),
            to_move=now.seat,
            has_drawn=now.drawn is not None,
            drawn=now.drawn if seat == now.seat else now.took,
            took=now.took,
            pile=tuple(now.pile),
            stock=len(now.stock),
            first_top=self._first_top,
            events=tuple(now.events),
            round=now.number,
            dealer=now.dealer,
            dealt_in=tuple(match.playing),
            totals=tuple(match.totals),
            out_in_round=tuple(match.out_in_round.items()),
            forfeited=tuple(match.forfeited),
            reentries_used=tuple(match.reentries_used),
        )

    def _settle(self) -> None:
        self.match = self.match.copy()
        self.match.settle(self.round)
        self.last_showdown = self.round.showdown
        self.over = self.match.reason is not None
        if not self.over:
            self._deal()

    def _deal(self) -> None:
        self.round = self.match.deal_round()
        self._first_top = self.round.pile[0]


def new_game(
    rules: Rules = CLASSIC,
    players: int = 2,
    seed: str | int = 0,
    deal: int = 1,
    totals: Sequence[int] | None = None,
) -> State:
    """A match on the cards of `chinchon match --seed`'s deal, from these totals or from 0."""
    rules = checked(rules)
    if totals is not None and (len(totals) != players or max(totals) > rules.limit):
        raise ValueError(f"totals must be {players} numbers, none past the limit of {rules.limit}")
    return State(Match(rules, players, Deal(str(seed), str(deal)), totals))


def sample_state(view: View, rng: random.Random) -> State:
    """A state that the view's seat cannot tell from the real one. `rng` makes all its shuffles."""
    match = Match(view.rules, len(view.totals), Deal(str(rng.getrandbits(128)), ""), view.totals)
    match.playing = list(view.dealt_in)
    match.out_in_round = dict(view.out_in_round)
    match.forfeited = list(view.forfeited)
    match.reentries_used = list(view.reentries_used)
    match.rounds = view.round - 1
    # The deal passes on as a later round is dealt, so it starts one seat back.
    match.dealer = (view.dealer - 1) % match.players if match.rounds else view.dealer
    state = State(match)
    _replay_turn_order(state, view)
    now = state.round
    hands, now.stock = hidden_cards(view, rng)
    now.hands = [hand if seat in now.playing else [] for seat, hand in enumerate(hands)]
    now.bags = [match.solver.bag(hand) for hand in now.hands]
    now.pile = list(view.pile)
    now.events = list(view.events)
    now.took = view.took
    now.drawn = (view.drawn or now.hands[now.seat][-1]) if view.has_drawn else None
    state._first_top = view.first_top
    return state


def _replay_turn_order(state: State, view: View) -> None:
    """Let the round itself count the view's turns, reshuffles and forfeits, on any cards."""
    now = state.round
    for event in view.events:
        if isinstance(event, Reshuffle):
            continue
        if not isinstance(event, Forfeited):
            now.draw(event.took is not None)
            now.discard(now.can_discard()[0])
            continue
        if event.discard is not None:
            now.draw(event.took is not None)
        now.forfeit()
