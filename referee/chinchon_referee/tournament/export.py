"""Results for other programs: JSON lines and spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any, Final

from msgspec.structs import asdict

from chinchon_protocol.cards import ALL_CARDS
from chinchon_referee.match.record import (
    CARD_MASK,
    CLOSES,
    FORFEIT_AFTER_DRAW,
    FORFEIT_BEFORE_DRAW,
    FROM_PILE,
)
from chinchon_referee.tournament.results import StoredMatch

_FORMULA_STARTS: Final = ("=", "+", "-", "@", "\t", "\r")


def exported(match: StoredMatch, full: bool = False) -> dict[str, Any]:
    """Without `full`, only what is the same on every run of the event."""
    table, record, bots = match.table, match.record, match.bots
    seats = record.outcome.seats
    faults = [
        {"seat": number, "bot": bots[number]} | asdict(seat.fault)
        for number, seat in enumerate(seats)
        if seat.fault
    ]
    line: dict[str, Any] = {
        "id": match.id,
        "deal": table.deal_id(match.position),
        "rotation": table.rotation(match.position),
        "revision": table.revision,
        "bots": bots,
        "places": [seat.place for seat in seats],
        "scores": [seat.total for seat in seats],
        "match_scores": [seat.score for seat in seats],
        "reason": record.outcome.reason,
        "rounds": len(record.play.rounds),
        "decisions": [seat.decisions for seat in seats],
        "faults": faults,
    }
    if full:
        traces = record.play.traces
        line["moves"] = [_turn(code) for code in record.play.turns]
        line["showdowns"] = [asdict(scored) for scored in record.play.rounds]
        line["think_ms"] = [[round(1000 * s, 3) for s in trace.think_times] for trace in traces]
        line["logs"] = [trace.log for trace in traces]
    return line


def _turn(code: int) -> str:
    card, source = code & CARD_MASK, "pile" if code & FROM_PILE else "stock"
    if card == FORFEIT_BEFORE_DRAW:
        return "forfeit"
    if card == FORFEIT_AFTER_DRAW:
        return f"{source} forfeit"
    return f"{source} {'close' if code & CLOSES else 'discard'} {ALL_CARDS[card]}"


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text cell is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue()
