"""Keeping a stranger's zip or folder within its bounds."""

import errno
import lzma
import os
import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Final
from unicodedata import normalize

from chinchon_referee.bots.own_files import is_installed, is_litter
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted

MAX_MB: Final = 256
MAX_FILES: Final = 20_000
MAX_DEPTH: Final = 32
_LONGEST_LINK: Final = 4096
_UTF8_FLAG: Final = 1 << 11
_VENV_MARK: Final = "pyvenv.cfg"
_MACHINE_ERRORS: Final = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM)
# An encrypted member is a RuntimeError, and an unknown method a kind of one.
_BAD_ZIP: Final = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
)


def unzip(archive: Path, into: Path) -> None:
    _check_size(1, archive.stat().st_size)
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = _without_venvs(zipped.infolist())
            # A member never unpacks to more than it declares.
            _check_size(len(members), sum(member.file_size for member in members))
            for member in members:
                _extract(zipped, member, into)
    except (*_BAD_ZIP, OSError) as error:
        if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
            raise
        raise InputError(printable(f"the zip cannot be unpacked: {error}")[:300]) from None


def check_folder(folder: Path) -> None:
    """Refuse links that lead outside, and too many, too large or too deep files."""
    count, size = 1, folder.stat().st_size
    _check_size(count, size)
    for parent, subfolders, files in os.walk(folder):
        if parent == str(folder):
            subfolders[:] = [name for name in subfolders if not is_venv(folder / name)]
        if not is_installed(Path(parent).relative_to(folder)):
            subfolders[:] = [name for name in subfolders if not is_litter(name)]
        for path in (Path(parent, name) for name in subfolders + files):
            relative = path.relative_to(folder)
            if path.is_symlink() and not _is_within(path, folder):
                raise InputError(f"the link {quoted(str(relative))} leads outside the submission")
            if not path.is_symlink() and not os.access(path, os.R_OK):
                raise InputError(f"{quoted(str(relative))} cannot be read")
            _check_depth(relative.parts)
            count, size = count + 1, size + path.lstat().st_size
            _check_size(count, size)


def is_venv(path: Path) -> bool:
    return not path.is_symlink() and os.path.isfile(path / _VENV_MARK)


def _without_venvs(members: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    paths = [_name(member).split("/") for member in members]
    venvs = {tuple(parts[:-1]) for parts in paths if parts[-1] == _VENV_MARK and parts[:-1]}
    if not venvs:
        return members
    return [
        member
        for member, parts in zip(members, paths, strict=True)
        if not any(tuple(parts[:depth]) in venvs for depth in range(MAX_DEPTH))
    ]


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")  # Some Windows tools write these.
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # zip on Linux and macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return normalize("NFC", name)


def _extract(zipped: zipfile.ZipFile, member: zipfile.ZipInfo, into: Path) -> None:
    name = _name(member)
    parts = PurePosixPath(name).parts
    _check_depth(parts)
    path = into / name
    if ".." in parts or not _is_within(path, into):
        raise InputError(f"the zip's path {quoted(name)} leads outside the submission")
    if name.endswith("/") or any(map(is_litter, parts)):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipped.open(member) as source:
        if stat.S_ISLNK(member.external_attr >> 16):
            path.symlink_to(os.fsdecode(source.read(_LONGEST_LINK)))
            if not _is_within(path, into):
                raise InputError(f"the link {quoted(name)} leads outside the submission")
        else:
            with path.open("wb") as target:
                shutil.copyfileobj(source, target)


def _is_within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _check_depth(parts: tuple[str, ...]) -> None:
    if len(parts) > MAX_DEPTH:
        raise InputError(f"its folders are nested more than {MAX_DEPTH} deep")


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_MB << 20:
        raise InputError(f"it is past the limit of {MAX_MB} MB and {MAX_FILES:,} files")
