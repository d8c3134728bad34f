"""A bot as someone hands it in: a file, a folder or a zip, often wrapped in further folders."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from chinchon_referee.bots.languages import is_runnable
from chinchon_referee.bots.naming import MANIFESTS, folder_bot, is_zip
from chinchon_referee.bots.own_files import is_litter
from chinchon_referee.bots.program import PYTHON, Program
from chinchon_referee.bots.unpacking import check_folder, is_venv, unzip
from chinchon_referee.errors import InputError

_OTHER_ARCHIVES: Final = (".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_MOST_WRAPPINGS: Final = 4


def is_hand_in(path: Path) -> bool:
    archive = is_zip(path) or path.suffix.lower() in _OTHER_ARCHIVES
    return archive or path.is_symlink() or path.is_dir() or is_runnable(path)


def opened(bot: Program, workspace: Path) -> Program:
    """The bot with its command and folder, if it was still unopened."""
    if not bot.is_unopened:
        return bot
    origin = Path(bot.origin)
    spare = Path(tempfile.mkdtemp(prefix="entry-", dir=workspace))
    try:
        found = _bot_in(origin, spare)
    except (InputError, PermissionError) as error:
        # Reasons are published, so they name no folder of this machine.
        reason = re.sub(rf"{re.escape(str(spare))}/\d/", "", str(error))
        raise InputError(reason.replace(f"{origin.parent}/", "")) from None
    return replace(found, name=bot.name, team=bot.team, env=bot.env, allow_read=bot.allow_read)


def _bot_in(entry: Path, spare: Path) -> Program:
    if entry.is_symlink():
        raise InputError("it is a link; hand in the file or folder itself")
    if not entry.is_dir() and entry.suffix.lower() in _OTHER_ARCHIVES:
        raise InputError("the only kind of archive that is opened is .zip")
    folder = _as_folder(entry, spare / "0")
    for depth in range(1, _MOST_WRAPPINGS + 1):
        if (inner := _wrapped_in(folder)) is None:
            break
        folder = _as_folder(inner, spare / str(depth))
    check_folder(folder)
    bot = folder_bot(folder)
    # A virtual environment fits only the machine that made it, and its links lead outside.
    venvs = tuple(os.path.realpath(path) for path in folder.iterdir() if is_venv(path))
    uses_venv = os.path.realpath((folder / bot.run[0]).parent.parent) in venvs
    return replace(bot, run=(PYTHON, *bot.run[1:]) if uses_venv else bot.run, left_out=venvs)


def _as_folder(entry: Path, spare: Path) -> Path:
    if entry.is_dir():
        return entry
    folder = spare / entry.stem.lstrip(".")
    folder.mkdir(parents=True)
    if is_zip(entry):
        unzip(entry, folder)
    else:  # Alone in a folder, so that it can import none of its neighbours.
        check_folder(entry)
        shutil.copy2(entry, folder)
    return folder


def _wrapped_in(folder: Path) -> Path | None:
    """The one folder or zip inside that can be the bot, unless this folder is."""
    if _holds_bot(folder):
        return None
    inner = [e for e in _entries(folder) if not e.is_symlink() and (e.is_dir() or is_zip(e))]
    with_bots = [entry for entry in inner if entry.is_dir() and _holds_bot(entry)]
    sources = [entry for entry in with_bots if entry.name == "src"]
    return next((some[0] for some in (inner, with_bots, sources) if len(some) == 1), None)


def _holds_bot(folder: Path) -> bool:
    return any(entry.name in MANIFESTS or is_runnable(entry) for entry in _entries(folder))


def _entries(folder: Path) -> list[Path]:
    return [
        entry
        for entry in folder.iterdir()
        if not (is_litter(entry.name) or entry.name.startswith(".") or is_venv(entry))
    ]
