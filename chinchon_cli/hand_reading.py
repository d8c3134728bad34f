"""From what a user types after `chinchon hand` to a review of it."""

import re
from typing import Final

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.melds import Meld
from chinchon_protocol.notation import CardError, Dress, deck_problem, parse_cards, show_cards
from chinchon_protocol.rules import Rules
from chinchon_protocol.solver import solver_for
from chinchon_referee.errors import InputError
from chinchon_referee.game.review import Review, review, review_against
from chinchon_referee.game.showdown import Table

LONGEST_HAND_TEXT: Final = 1000


class HandReader:
    def __init__(
        self, rules: Rules, players: int, dress: Dress, table: str | None, taken: str | None
    ) -> None:
        self.solver = solver_for(rules)
        self.dress = dress
        self._players = players
        self._on_table: list[Card] = []
        self.table = None if table is None else self._read_table(table)
        self._taken = None if taken is None else self._cards(taken)

    def review(self, text: str) -> Review:
        cards = self._cards(text)
        if len(cards) not in (HAND_SIZE, HAND_SIZE + 1):
            raise InputError(f"a hand is 7 cards, or 8 after drawing, not {len(cards)}")
        self._check_deck(cards + self._on_table)
        taken = self._taken
        if taken is not None and (len(cards) == HAND_SIZE or len(taken) != 1):
            raise InputError("--taken names one card of a hand of 8")
        if taken and taken[0] not in cards:
            raise InputError("the card after --taken is not in the hand")
        if self.table is None:
            return review(self.solver, cards, taken[0] if taken else None)
        if len(cards) > HAND_SIZE:
            raise InputError("--table needs a hand of 7 cards: nobody draws after a close")
        return review_against(self.solver, cards, self.table)

    def _read_table(self, text: str) -> Table:
        groups = [g for part in re.split(r"[|;\]]", text) if (g := self._cards(part))]
        if len(groups) == 1:
            by_commas = [g for part in re.split(r"[|,]", text) if (g := self._cards(part))]
            groups = by_commas if any(len(group) > 1 for group in by_commas) else groups
        self._on_table = [card for group in groups for card in group]
        if not 0 < len(self._on_table) <= HAND_SIZE:
            raise InputError(f"--table: a closer melds 3 to 7 cards, not {len(self._on_table)}")
        self._check_deck(self._on_table)
        return tuple(map(self._meld, groups))

    def _meld(self, cards: list[Card]) -> Meld:
        solver = self.solver
        # Order matters only with a joker, whose place says what it stands for.
        in_order = cards if solver.joker in cards else solver.cards(solver.bag(cards))
        if meld := solver.meld(tuple(in_order)):
            return meld
        raise InputError(
            f"--table: {show_cards(cards, self.dress)} is neither a set nor a run from low to "
            "high; put spaces between cards, and a comma between melds"
        )

    def _cards(self, text: str) -> list[Card]:
        if len(text) > LONGEST_HAND_TEXT:
            raise InputError(f"a hand takes at most {LONGEST_HAND_TEXT} characters")
        try:
            return parse_cards(text, self.dress)
        except CardError as error:
            raise InputError(str(error)) from None

    def _check_deck(self, cards: list[Card]) -> None:
        if problem := deck_problem(cards, self.solver.rules, self._players, self.dress):
            raise InputError(problem)
