"""Replacing a report whole: nothing of the last one stays, and it stays if the new one fails."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable

STAMP_FILE: Final = ".chinchon-report"
# All that a report is. Anything else in its folder, such as .git or CNAME, is the user's.
_PARTS: Final = (
    "assets",
    "bots",
    "replays",
    "event.html",
    "replay.html",
    "replays.html",
    "index.html",
    STAMP_FILE,
)


def stamp_of(folder: Path) -> str | None:
    stamp = folder / STAMP_FILE
    return stamp.read_text(errors="replace") if stamp.is_file() else None


def check_replaceable(folder: Path) -> None:
    if stamp_of(folder) is None:
        for part in _PARTS:
            if os.path.lexists(folder / part):
                raise InputError(
                    printable(f"{folder / part} is not part of a report, and would be replaced")
                    + ": move it, or name another folder with `chinchon report --out`"
                )


@contextmanager
def replacing(folder: Path, stamp: str) -> Iterator[Path]:
    """Gives an empty folder to write the report in, and moves that into place afterwards."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
        work = folder / f"{STAMP_FILE}.tmp"
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            check_replaceable(folder)
            shutil.rmtree(work, ignore_errors=True)  # A killed run may have left one.
            for name in ("new", "old"):
                (work / name).mkdir(parents=True)
            yield work / "new"
            (work / "new" / STAMP_FILE).write_text(stamp)
            _swap(folder, work / "new", work / "old")
        finally:
            shutil.rmtree(work, ignore_errors=True)
            os.close(lock)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(printable(f"cannot write the report in {folder}: {cause}")) from None


def _swap(folder: Path, new: Path, old: Path) -> None:
    moves = [(folder / part, old / part) for part in _PARTS if os.path.lexists(folder / part)]
    moves += [(new / part, folder / part) for part in reversed(_PARTS)]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
