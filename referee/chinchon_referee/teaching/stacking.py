"""The deal of a script: the cards that it names where it names them, and the rest from its seed."""

from collections.abc import Sequence

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.notation import show_card
from chinchon_referee.files.nodes import KeyPath
from chinchon_referee.game.dealing import Deal
from chinchon_referee.teaching.script import Script


class CannotDeal(Exception):
    """A set-up that the play before it has made impossible."""

    def __init__(self, where: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.where = where


class StackedDeal(Deal):
    """Set `playing` before each round is dealt."""

    def __init__(self, script: Script) -> None:
        super().__init__(script.seed, "script")
        self._script = script
        self.playing: list[int] = []

    def shuffled(self, cards: Sequence[Card], round_number: int, reshuffles: int) -> list[Card]:
        rest = super().shuffled(cards, round_number, reshuffles)
        plan, where = self._script.rounds[round_number - 1], ("rounds", round_number - 1)
        if reshuffles:
            named = plan.reshuffles[reshuffles - 1] if reshuffles <= len(plan.reshuffles) else []
            self._remove(rest, named, (*where, "reshuffles", reshuffles - 1))
            return named + rest
        for seat, hand in enumerate(plan.hands or []):
            if (hand is None) == (seat in self.playing):
                raise CannotDeal((*where, "hands", seat), _wrong_hand(seat, hand is not None))
        hands = [(plan.hands and plan.hands[seat]) or [] for seat in self.playing]
        for named in (*hands, plan.top, plan.stock):
            self._remove(rest, named, where)
        room = len(cards) - HAND_SIZE * len(hands) - 1
        if len(plan.stock) > room:
            cause = f"the stock holds {room} cards in this round, not {len(plan.stock)}"
            raise CannotDeal((*where, "stock"), cause)
        dealt = [card for hand in hands for card in hand or [rest.pop() for _ in range(HAND_SIZE)]]
        return dealt + (plan.top or [rest.pop()]) + plan.stock + rest

    def bot_seed(self, seat: int) -> int:
        given = self._script.seats[seat].seed
        return super().bot_seed(seat) if given is None else given

    def _remove(self, cards: list[Card], named: list[Card], where: KeyPath) -> None:
        for card in named:
            if card not in cards:
                shown = show_card(card, self._script.dress)
                raise CannotDeal(where, f"{shown} is not among the cards that are shuffled")
            cards.remove(card)


def _wrong_hand(seat: int, is_out: bool) -> str:
    if is_out:
        return f"seat {seat} is out, so its hand must be null"
    return f"seat {seat} is still in, so it needs {HAND_SIZE} cards, or `any`"
