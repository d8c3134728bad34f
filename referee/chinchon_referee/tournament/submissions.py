"""An event's bots, with those of its submissions folder."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.hand_in import is_hand_in, opened
from chinchon_referee.bots.naming import clean_name, unopened_bot
from chinchon_referee.bots.own_files import is_litter
from chinchon_referee.bots.program import Program
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.tournament.event import MAX_BOTS, Event
from chinchon_referee.tournament.stored import Entrant


class Field(Struct):
    """Everyone who entered an event."""

    bots: list[Program]
    submitted: list[str] = []  # The names of those bots that came from the submissions folder.
    rejected: list[Entrant] = []
    skipped: list[str] = []


def gather(event: Event, workspace: Path, secrets: Collection[str]) -> Field:
    """The event's own bots and its submissions. A bad submission stops nobody else."""
    if event.submissions is None:
        return Field(list(event.bots))
    field = Field([])
    listed = (bot.origin for bot in event.bots if bot.origin)
    entries = _entries(event.submissions, {os.path.realpath(path) for path in (*secrets, *listed)})
    field.skipped = [clean_name(entry.name) for entry in entries if not is_hand_in(entry)]
    entries = list(filter(is_hand_in, entries))
    if len(entries) + len(event.bots) > MAX_BOTS:
        raise InputError(printable(f"{event.submissions} makes more than {MAX_BOTS} bots"))
    for bot in (*event.bots, *_named(entries, {bot.name for bot in event.bots})):
        if not (bot.is_unopened and is_in_folder(Path(bot.origin), event.submissions)):
            field.bots.append(bot)
            continue
        try:
            field.bots.append(opened(bot, workspace))
            field.submitted.append(bot.name)
        except InputError as error:
            field.rejected.append(Entrant(bot.name, "", "", rejected=Fault("start", str(error))))
    return field


def is_in_folder(path: Path, folder: Path) -> bool:
    return os.path.realpath(path.parent) == os.path.realpath(folder)


def _entries(folder: Path, known: Collection[str]) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".")
        and (not is_litter(entry.name) or (entry.name.endswith("~") and entry.is_dir()))
        and (entry.is_symlink() or os.path.realpath(entry) not in known)
    )


def _named(entries: list[Path], organisers: Collection[str]) -> list[Program]:
    bots: dict[str, Program] = {}
    for entry in entries:
        bot = unopened_bot(entry)
        name = f"{bot.name}#entry" if bot.name in organisers else bot.name
        if name in bots:
            other = Path(bots[name].origin)
            raise InputError(
                f"{printable(str(entry.parent))}: {quoted(entry.name)} and {quoted(other.name)} "
                f"would both be named {quoted(name)}; rename or remove one"
            )
        bots[name] = replace(bot, name=name)
    return list(bots.values())
