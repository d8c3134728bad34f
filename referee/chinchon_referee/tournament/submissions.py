"""A folder of entries as people hand them in: files, folders and zips."""

import os
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.languages import is_runnable
from chinchon_referee.bots.naming import MANIFESTS, clean_name, folder_bot
from chinchon_referee.bots.own_files import is_litter
from chinchon_referee.bots.program import Program
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.tournament.event import MAX_BOTS, Event
from chinchon_referee.tournament.stored import Entrant
from chinchon_referee.tournament.unpacking import check_folder, unzip

_OTHER_ARCHIVES: Final = (".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_MOST_WRAPPING_FOLDERS: Final = 4


class Field(Struct):
    """Everyone who entered an event."""

    bots: list[Program]
    submitted: list[str] = []  # The names of those bots that came from the submissions folder.
    rejected: list[Entrant] = []
    skipped: list[str] = []


def gather(event: Event, workspace: Path, secrets: Collection[str]) -> Field:
    """The event's own bots and its submissions. A bad submission stops nobody else."""
    field = Field(list(event.bots))
    if event.submissions is None:
        return field
    known = {
        os.path.realpath(path) for path in (*secrets, *(b.origin for b in event.bots if b.origin))
    }
    entries = sorted(
        entry
        for entry in event.submissions.iterdir()
        if not entry.name.startswith(".")
        and not is_litter(entry.name)
        and (entry.is_symlink() or os.path.realpath(entry) not in known)
    )
    field.skipped = [clean_name(entry.name) for entry in entries if not _is_submission(entry)]
    entries = list(filter(_is_submission, entries))
    if len(entries) + len(event.bots) > MAX_BOTS:
        raise InputError(printable(f"{event.submissions} makes more than {MAX_BOTS} bots"))
    names: dict[str, str] = {}
    organisers = {bot.name for bot in event.bots}
    for entry in entries:
        name = clean_name(entry.name if entry.is_dir() else entry.stem.removesuffix(".tar"))
        name = f"{name}#entry" if name in organisers else name
        if name in names:
            raise InputError(
                f"{printable(str(event.submissions))}: {quoted(entry.name)} and {names[name]} "
                f"would both be named {quoted(name)}; rename or remove one"
            )
        names[name] = quoted(entry.name)
        unpacked = Path(tempfile.mkdtemp(prefix="entry-", dir=workspace)) / entry.stem
        try:
            field.bots.append(replace(_submission(entry, unpacked), name=name))
            field.submitted.append(name)
        except (InputError, PermissionError) as error:
            # Reasons are published, so they name no folder of this machine.
            reason = str(error).replace(f"{unpacked.parent}/", "").replace(f"{entry.parent}/", "")
            field.rejected.append(Entrant(name, "", "", rejected=Fault("start", reason)))
    return field


def _is_submission(entry: Path) -> bool:
    archive = entry.suffix.lower() in (".zip", *_OTHER_ARCHIVES)
    return archive or entry.is_symlink() or entry.is_dir() or is_runnable(entry)


def _submission(entry: Path, unpacked: Path) -> Program:
    if entry.is_symlink():
        raise InputError("it is a link; hand in the file or folder itself")
    if entry.is_dir():
        folder = entry
    elif entry.suffix.lower() in _OTHER_ARCHIVES:
        raise InputError("the only kind of archive that is opened is .zip")
    else:
        folder = unpacked
        folder.mkdir()
        if entry.suffix.lower() == ".zip":
            unzip(entry, folder)
        else:  # Alone in a folder, so that it can import none of its neighbours.
            check_folder(entry)
            shutil.copy2(entry, folder)
    for _ in range(_MOST_WRAPPING_FOLDERS):
        folder = _unwrapped(folder)
    check_folder(folder)
    return folder_bot(folder)


def _unwrapped(folder: Path) -> Path:
    """The one folder inside, if nothing beside it is a bot."""
    entries = [e for e in folder.iterdir() if not is_litter(e.name) and not e.name.startswith(".")]
    inner = [entry for entry in entries if entry.is_dir() and not entry.is_symlink()]
    holds_bot = any(entry.name in MANIFESTS or is_runnable(entry) for entry in entries)
    return inner[0] if len(inner) == 1 and not holds_bot else folder
