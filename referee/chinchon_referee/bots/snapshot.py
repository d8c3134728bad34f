"""A bot's own files, copied and hashed, so that later edits change nothing."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from chinchon_referee.bots.hand_in import opened
from chinchon_referee.bots.languages import is_native, is_script
from chinchon_referee.bots.own_files import named_files, own_files
from chinchon_referee.bots.program import Program
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable

_TEN_YEARS: Final = 10 * 365 * 86_400


def snapshot_all(
    bots: Sequence[Program], workspace: Path, secrets: Collection[str] = (), strangers: bool = False
) -> list[Program]:
    """Snapshots that hold no secret and no rival's file.

    Among `strangers`, importing a rival's main file does not make it one's own.
    """
    rivals = private_paths([bot for bot in bots if bot.is_unopened])
    bots = [_opened_or_named(bot, workspace) for bot in bots]
    origins = [os.path.realpath(bot.origin) if bot.origin else "" for bot in bots]
    rivals |= private_paths(bots)
    mains = rivals & set(origins) if strangers else set()
    always = {os.path.realpath(path) for path in (*secrets, str(workspace))}
    snapshots = []
    for bot, origin in zip(bots, origins, strict=True):
        words = {origin, *(os.path.realpath(Path(bot.folder, word)) for word in bot.run)}
        files = own_files(bot, always | (mains - words), rivals)
        snapshots.append(snapshot(replace(bot, files=files), workspace))
    return snapshots


def _opened_or_named(bot: Program, workspace: Path) -> Program:
    try:
        return opened(bot, workspace)
    except InputError as error:
        raise InputError(f"{printable(os.path.basename(bot.origin))}: {error}") from None


def private_paths(bots: Sequence[Program]) -> set[str]:
    """The real paths of the bots' originals, which their rivals may not read."""
    paths = {os.path.realpath(bot.origin) for bot in bots if bot.origin and not bot.in_place}
    for bot in bots:
        # Only within its own folder, or a bot could name a rival's file to take it away.
        named = (Path(os.path.realpath(path)) for path in named_files(bot))
        paths |= {str(path) for path in named if path.is_relative_to(os.path.realpath(bot.folder))}
    return paths


def snapshot(bot: Program, workspace: Path) -> Program:
    """The bot with its digest, and unless it runs in place, a copy of its `files` to run from."""
    digest = hashlib.sha256(ascii((bot.run, bot.build, bot.env)).encode())
    if bot.is_built_in:
        spec = find_spec(bot.run[-1])
        digest.update(Path(spec.origin).read_bytes() if spec and spec.origin else b"")
        return replace(bot, digest=digest.hexdigest())
    folder = Path(bot.folder)
    try:
        if not bot.in_place:
            folder = Path(tempfile.mkdtemp(prefix="bot-", dir=workspace))
            for name in bot.files:
                _copy(Path(bot.folder), name, folder, keep_links=os.path.isdir(bot.origin))
            seal(folder)
        for name in bot.files:
            path = folder / name
            digest.update(os.fsencode(name) + b"\0")
            if path.is_symlink() and not bot.in_place:
                digest.update(os.fsencode(os.readlink(Path(bot.folder, name))) + b"\0")
            else:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(printable(f"{error.filename}: {error.strerror}")) from None
    return replace(
        bot, folder=str(folder), files=bot.files * bot.in_place, digest=digest.hexdigest()
    )


def seal(folder: Path) -> None:
    """Let programs run, and stop reads from leaving access times for a later process to find."""
    never = time.time() + _TEN_YEARS
    for parent, _, files in os.walk(folder):
        for path in (Path(parent), *(Path(parent, name) for name in files)):
            if path.is_symlink():
                continue
            if path.is_file() and (is_script(path) or is_native(path)):
                path.chmod(0o755)
            os.utime(path, (never, path.stat().st_mtime))


def _copy(root: Path, name: str, into: Path, keep_links: bool) -> None:
    source, target = root / name, into / name
    target.parent.mkdir(parents=True, exist_ok=True)
    if keep_links and source.is_symlink():
        real, real_root = Path(os.path.realpath(source)), Path(os.path.realpath(root))
        if real.is_relative_to(real_root):
            real = Path(os.path.relpath(into / real.relative_to(real_root), target.parent))
        target.symlink_to(real)
        return
    shutil.copyfile(source, target)
    if target.suffix.lower() == ".sh" or target.name.lower() == "makefile" or is_script(target):
        # Windows line ends break a shell, and a byte-order mark hides the #! line.
        text = target.read_bytes()
        if b"\0" not in text:
            target.write_bytes(text.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
    status = source.stat()
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
