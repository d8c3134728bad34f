"""From a script's file to a Script, with every impossible set-up reported at its line."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import asdict

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.notation import Dress, deck_problem, parse_cards
from chinchon_protocol.rules import MIN_PLAYERS, Rules
from chinchon_referee.bots.naming import BuiltIns, clean_name, find_bot
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import Document
from chinchon_referee.files.nodes import MISTAKES_SOUGHT, KeyPath
from chinchon_referee.files.rules import seats_problem
from chinchon_referee.files.suggest import quoted
from chinchon_referee.teaching.moves import Move, parse_choices, parse_melds, parse_move
from chinchon_referee.teaching.script import STUDENT, Script, ScriptRound, ScriptSeat
from chinchon_referee.teaching.script_file import RoundEntry, ScriptFile, SeatEntry, Texts

_ONE_PER_SEAT: Final = ("laid_off", "points", "scores", "places")
_SEAT_NUMBERS: Final = ("closer", "out", "reentered")

T = TypeVar("T")


class ScriptReader:
    def __init__(self, document: Document[ScriptFile], rules: Rules, dress: Dress) -> None:
        self._document = document
        self._file = document.value
        self._rules = rules
        self._dress = self._file.cards or dress
        self._players = len(self._file.seats)
        self._problems = 0

    def read(self, built_ins: BuiltIns) -> Script:
        file = self._file
        if problem := seats_problem(self._rules, self._players):
            self._problem(("seats",), problem)
            self._document.check()
        seats = self._seats(built_ins)
        rounds = [
            self._round(("rounds", index), entry or RoundEntry(), seats)
            for index, entry in enumerate(file.rounds)
        ]
        if file.scores:
            self._one_per_seat(("scores",), file.scores)
        scores = file.scores or [0] * self._players
        expected = self._expected(("expect",), file.expect)
        script = Script(self._rules, self._dress, file.seed, seats, scores, rounds, expected)
        self._check_start(script)
        self._document.check()
        return script

    def _seats(self, built_ins: BuiltIns) -> list[ScriptSeat]:
        entries = [entry or SeatEntry() for entry in self._file.seats]
        given = [clean_name(entry.name) if entry.name else "" for entry in entries]
        seats: list[ScriptSeat] = []
        for number, entry in enumerate(entries):
            where, bot = ("seats", number), None
            is_student = entry.bot.strip().casefold() == STUDENT
            if is_student and any(seat.is_student for seat in seats):
                self._problem(where, f"only one seat can be the {STUDENT}'s")
            if entry.bot and entry.absent:
                self._problem(where, "a seat that is absent cannot have a bot")
            if given[number] and given[number] in given[:number]:
                self._problem(where, f"two seats are named {quoted(given[number])}")
            if entry.bot and not is_student:
                try:
                    bot = find_bot(entry.bot, self._document.resolve("."), built_ins)
                except InputError as error:
                    self._problem((*where, "bot"), str(error).replace("\n", "; "))
            name = STUDENT if is_student else bot.name if bot else f"Seat {number}"
            if name in (*given, *(seat.name for seat in seats)):
                name = f"{name} (seat {number})"
            seats.append(
                ScriptSeat(given[number] or name, bot, is_student, entry.absent, entry.seed)
            )
        return seats

    def _check_start(self, script: Script) -> None:
        seats, limit = script.seats, self._rules.limit
        past = [seat for seat, total in enumerate(script.scores) if total > limit]
        hands = script.rounds[0].hands if script.rounds else None
        if self._problems:
            return
        for number in past:
            if not hands or hands[number] is not None:
                self._problem(
                    ("scores", number),
                    f"{script.scores[number]} is past the limit of {limit}, so seat {number} is "
                    "out and needs null for its hand",
                )
        if len(seats) - len(past) < MIN_PLAYERS:
            self._problem(("scores",), f"fewer than {MIN_PLAYERS} seats are within the limit")
        if not script.rounds and sum(not seat.absent for seat in seats) >= MIN_PLAYERS:
            self._problem(("rounds",), "a script needs at least one round")

    def _round(self, where: KeyPath, entry: RoundEntry, seats: list[ScriptSeat]) -> ScriptRound:
        dealt: list[Card] = []
        hands = None
        if entry.hands is not None:
            self._one_per_seat((*where, "hands"), entry.hands)
            hands = [
                self._hand((*where, "hands", seat), hand, dealt)
                for seat, hand in enumerate(entry.hands)
            ]
        top = self._cards((*where, "top"), entry.top, dealt)
        if len(top) > 1:
            self._problem((*where, "top"), f"one card starts the pile, not {len(top)}")
        stock = self._cards((*where, "stock"), entry.stock, dealt)
        reshuffles = [
            self._cards((*where, "reshuffles", index), cards, [])
            for index, cards in enumerate(entry.reshuffles)
        ]
        turns = self._turns((*where, "moves"), entry.moves, lambda *text: (parse_move(*text),))
        if turns and not any(seat.is_scripted for seat in seats) and not self._problems:
            self._problem((*where, "moves"), "every seat has a bot; did you mean `expect: moves`?")
        at = (*where, "expect")
        choices = self._turns((*at, "moves"), entry.expect.moves, parse_choices)
        if choices and all(seat.is_scripted for seat in seats) and not self._problems:
            self._problem((*at, "moves"), f"no seat has a bot; add one with `bot: {STUDENT}`")
        expected = self._expected(at, entry.expect)
        del expected["moves"], expected["illegal"]
        moves = [move for (move,) in turns]
        return ScriptRound(
            hands, top, stock, reshuffles, moves, choices, entry.expect.illegal, expected
        )

    def _hand(self, where: KeyPath, text: Texts | None, dealt: list[Card]) -> list[Card] | None:
        if text is None:
            return None
        if isinstance(text, str) and text.strip().casefold() == "any":
            return []
        before = self._problems
        cards = self._cards(where, text, dealt)
        if len(cards) != HAND_SIZE and (cards or before == self._problems):
            self._problem(where, f"a hand has {HAND_SIZE} cards, not {len(cards)}")
        return cards

    def _cards(self, where: KeyPath, text: Texts, dealt: list[Card]) -> list[Card]:
        """Adds them to `dealt`, if the deck has them as well as those."""
        joined = text if isinstance(text, str) else ", ".join(text)
        cards = self._parsed(where, joined, parse_cards) or []
        if self._in_deck(where, dealt + cards):
            dealt += cards
        return cards

    def _turns(
        self, where: KeyPath, texts: Texts, parse: Callable[[str, Dress], tuple[Move, ...]]
    ) -> list[tuple[Move, ...]]:
        turns = []
        for index, text in enumerate([texts] if isinstance(texts, str) else texts):
            if choices := self._parsed((*where, index), text, parse):
                named = dict.fromkeys(card for move in choices for card in move.cards)
                self._in_deck((*where, index), list(named))
                turns.append(choices)
        return turns

    def _expected(self, where: KeyPath, section: Struct) -> dict[str, Any]:
        expected = {key: value for key, value in asdict(section).items() if value is not UNSET}
        for key, value in expected.items():
            at = (*where, key)
            if key in _ONE_PER_SEAT:
                self._one_per_seat(at, value)
            if key in _SEAT_NUMBERS and value:
                if (highest := value if key == "closer" else max(value)) >= self._players:
                    self._problem(at, f"there is no seat {highest}: seats count from 0")
                expected[key] = value if key == "closer" else sorted(value)
            elif key == "laid_off":
                expected[key] = [sorted(self._cards(at, cards or "", [])) for cards in value]
            elif key == "melds":
                expected[key] = self._parsed(at, value, parse_melds)
                self._in_deck(at, Move(melds=expected[key]).cards)
        return expected

    def _parsed(self, where: KeyPath, text: str, parse: Callable[[str, Dress], T]) -> T | None:
        try:
            return parse(text, self._dress)
        except ValueError as error:
            self._problem(where, str(error))
            return None

    def _in_deck(self, where: KeyPath, cards: list[Card]) -> bool:
        if problem := deck_problem(cards, self._rules, self._players, self._dress):
            self._problem(where, problem)
        return not problem

    def _one_per_seat(self, where: KeyPath, items: list[Any]) -> None:
        if len(items) != self._players:
            self._problem(where, f"needs {self._players} items, one per seat, but has {len(items)}")

    def _problem(self, where: KeyPath, cause: str) -> None:
        self._document.problem(where, cause)
        self._problems += 1
        if self._problems >= MISTAKES_SOUGHT:
            self._document.check()
