"""A stored match as a script. It names every card, so it needs nothing of the event's seed."""

from typing import Any, Final

import yaml
from msgspec.structs import asdict, replace

from chinchon_protocol.notation import Dress, show_card, show_cards
from chinchon_protocol.rules import PRESETS, Rules
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import MAX_FILE_MIB
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.teaching.facts import round_facts
from chinchon_referee.teaching.moves import Move, show_melds
from chinchon_referee.teaching.script import STUDENT
from chinchon_referee.teaching.turns import PlayedTurn, TurnReader
from chinchon_referee.tournament.results import StoredMatch

_NEVER_FOLD: Final = 1000


class _Lines(list[str]):
    """A list that is written an item to a line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(
    _Lines, lambda dumper, lines: dumper.represent_sequence("tag:yaml.org,2002:seq", lines, False)
)


def script_of(stored: StoredMatch, dress: Dress = "french", student: int | None = None) -> str:
    """YAML that passes as it is.

    With a `student` seat it is an exercise instead: to move as that seat did, and where that seat
    forfeited, to make any legal move.
    """
    outcome, traces = stored.record.outcome, stored.record.play.traces
    if student is not None and not traces[student].dealt_in:
        raise InputError(f"seat {student} was never dealt into this match")
    seats: list[dict[str, Any]] = [{"name": name} for name in stored.bots]
    for number, trace in enumerate(traces):
        if number == student:
            seats[number] |= {"bot": STUDENT, "seed": stored.deal.bot_seed(number)}
        elif not trace.dealt_in:
            seats[number]["absent"] = True
    writer = _RoundWriter(stored, dress, student)
    stored.replay(writer)
    script = {
        "title": f"Match {stored.id}",
        "rules": _rules_section(stored.info.rules),
        "cards": dress,
        "seats": seats,
        "rounds": writer.rounds,
    }
    if not writer.is_cut_short:
        script["expect"] = {
            "reason": outcome.reason,
            "places": [seat.place for seat in outcome.seats],
            "scores": [seat.total for seat in outcome.seats],
        }
    text = yaml.dump(
        script,
        Dumper=_Dumper,
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=_NEVER_FOLD,
    )
    if len(text.encode()) > MAX_FILE_MIB << 20:
        raise InputError(f"this match is too long for a script, which holds {MAX_FILE_MIB} MiB")
    return text


def _rules_section(rules: Rules) -> str | dict[str, Any]:
    """The nearest preset, and what differs from it."""
    sections = [
        {"preset": name} | {k: v for k, v in asdict(rules).items() if v != getattr(preset, k)}
        for name, preset in PRESETS.items()
    ]
    section = min(sections, key=len)
    return section if len(section) > 1 else section["preset"]


class _RoundWriter:
    def __init__(self, stored: StoredMatch, dress: Dress, student: int | None) -> None:
        self.rounds: list[dict[str, Any]] = []
        self.is_cut_short = False
        self._seats = stored.record.outcome.seats
        self._dress = dress
        self._student = student
        self._reader = TurnReader()

    def __call__(self, match: Match, now: Round) -> None:
        if self.is_cut_short:
            return
        if now.number > len(self.rounds):
            self.rounds.append(self._as_dealt(now))
        entry = self.rounds[-1]
        if now.reshuffles > len(entry["reshuffles"]):
            entry["reshuffles"].append(show_cards(reversed(now.stock), self._dress))
        if turn := self._reader.finished_turn(now):
            self._add_turn(entry, turn, declared=bool(now.showdown and now.showdown.declared))
        if now.over and not self.is_cut_short:
            entry["expect"] |= self._expectation(round_facts(match, now))
        if now.over or self.is_cut_short:
            self.rounds[-1] = {key: value for key, value in entry.items() if value}

    def _as_dealt(self, now: Round) -> dict[str, Any]:
        return {
            "hands": [show_cards(hand, self._dress) or None for hand in now.hands],
            "top": show_card(now.pile[0], self._dress),
            "stock": show_cards(reversed(now.stock), self._dress),
            "reshuffles": _Lines(),
            "moves": _Lines(),
            "expect": {},
        }

    def _add_turn(self, entry: dict[str, Any], turn: PlayedTurn, declared: bool) -> None:
        move, fault = turn.move, self._seats[turn.seat].fault
        if move.action == "forfeit" and turn.seat == self._student:
            move, self.is_cut_short = Move(), True
        elif move.action == "forfeit" and fault:
            move = replace(move, fault=fault.kind)
        elif not declared:
            move = replace(move, melds=None)
        section = entry["expect"] if turn.seat == self._student else entry
        section.setdefault("moves", _Lines()).append(move.text(self._dress))

    def _expectation(self, facts: dict[str, Any]) -> dict[str, Any]:
        laid_off = [show_cards(cards, self._dress) or None for cards in facts["laid_off"]]
        facts["laid_off"] = laid_off if any(laid_off) else []
        facts["melds"] = show_melds(facts["melds"], self._dress)
        return {key: value for key, value in facts.items() if value or key in ("closer", "out")}
