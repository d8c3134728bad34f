"""What a published page may show: no cards that are still to be played, and no paths."""

import os
import re
from itertools import takewhile
from typing import Final

from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.errors import InputError
from chinchon_referee.match.record import Outcome
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import Results
from chinchon_referee.tournament.stored import EventInfo

# Folder names may hold spaces, so this takes too much rather than too little.
_FOLDERS: Final = re.compile(r"(?<![\w.…])(?:/[^/\n\"]+)+/")
_WITHHELD: Final = "the details would show cards of a deal that is still being played"


def check_publishable(info: EventInfo) -> None:
    if info.kind == "grade":
        raise InputError(
            "a class's results make no web pages: every submission plays the same deals, so a "
            "replay would show the cards of those handed in later. Use the feedback pages, or "
            "`chinchon replay` in the terminal"
        )


def finished_deal(results: Results, table: Table, position: int) -> list[Outcome]:
    """Every rotation of the deal at this position; or none, while any is still to be played."""
    start = position - table.rotation(position)
    end = start + rotations(results.info)
    stored = takewhile(lambda match: match[0] < end, results.outcomes(table, start))
    outcomes = [outcome for _, outcome in stored]
    return outcomes if len(outcomes) == end - start else []


def rotations(info: EventInfo) -> int:
    """How often each deal is played. A single match has no other rotations."""
    return min(info.table_size, info.matches_per_table)


def public_fault(fault: Fault, with_logs: bool, deal_finished: bool = True) -> Fault:
    if not deal_finished:
        return Fault(fault.kind, _WITHHELD)
    return replace(
        fault,
        rule=without_paths(fault.rule),
        reply=without_paths(fault.reply),
        advice=without_paths(fault.advice),
        log=without_paths(fault.log) if with_logs else "",
    )


def without_paths(text: str) -> str:
    """Each absolute path cut to its last part."""
    if "/" not in text:
        return text
    if home := os.path.expanduser("~").rstrip("/"):  # Its last part is the organiser's name.
        text = re.sub(rf"{re.escape(home)}(?![\w/])", "~", text)
    return _FOLDERS.sub("…/", text)
