"""A watcher's view of a round, turn by turn."""

from collections import Counter

from msgspec import Struct

from chinchon_protocol.cards import Card
from chinchon_protocol.messages import Closed, Forfeited, Reshuffle, Source, Turn
from chinchon_protocol.notation import Dress, show_card, show_cards
from chinchon_referee.game.round import Round
from chinchon_referee.teaching.moves import Move


class PlayedTurn(Struct, frozen=True):
    """`hand` and `top` are as the turn began. A close carries the melds that were shown."""

    seat: int
    hand: list[Card]
    top: Card
    drawn: Card | None
    move: Move

    def position(self, dress: Dress) -> str:
        seen = f"hand {show_cards(self.hand, dress)}, pile {show_card(self.top, dress)}"
        if self.drawn and self.move.source == "stock":
            return f"{seen}, drew {show_card(self.drawn, dress)}"
        return seen


class TurnReader:
    """Show it a round at every call of a watcher."""

    def __init__(self) -> None:
        self._events_read = 0
        self._hand: list[Card] = []
        self._top = ""
        self._drawn: Card | None = None

    def finished_turn(self, now: Round) -> PlayedTurn | None:
        """The turn that has just ended, if one has."""
        turn = None
        for event in now.events[self._events_read :]:
            if not isinstance(event, Reshuffle):
                move = self._move(event, now)
                turn = PlayedTurn(event.seat, self._hand, self._top, self._drawn, move)
        self._events_read = 0 if now.over else len(now.events)
        self._drawn = now.drawn
        if not now.over and now.drawn is None:
            self._hand, self._top = now.hands[now.seat].copy(), now.pile[-1]
        return turn

    def _move(self, event: Turn | Forfeited | Closed, now: Round) -> Move:
        if self._drawn is None:
            return Move(None, "forfeit")
        source: Source = "pile" if event.took else "stock"
        if isinstance(event, Turn):
            return Move(source, "discard", event.discard)
        if isinstance(event, Forfeited):
            return Move(source, "forfeit")
        assert now.showdown
        (face_down,) = Counter([*self._hand, self._drawn]) - Counter(now.hands[event.seat])
        return Move(source, "close", face_down, tuple(now.showdown.hands[0].melds))
