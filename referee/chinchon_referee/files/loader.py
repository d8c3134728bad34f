"""The one way that a YAML file is read."""

import os
import stat
from pathlib import Path
from typing import Final, Generic, TypeVar

from chinchon_referee.errors import InputError
from chinchon_referee.files.nodes import KeyPath, Mistake, Mistakes, Node
from chinchon_referee.files.suggest import did_you_mean, printable

MAX_FILE_MIB: Final = 2

T = TypeVar("T")


class Document(Generic[T]):
    """A file's typed value, and a place to report what later checks find wrong with it."""

    def __init__(self, path: Path, value: T, root: Node, mistakes: Mistakes) -> None:
        self.path = path
        self.value = value
        self.is_empty = root.is_empty
        self._root = root
        self._folder = path.absolute().parent
        self._mistakes = mistakes
        self._other_files: list[str] = []

    def problem(self, where: KeyPath, cause: str) -> None:
        """Record a mistake at the line of a key path, or of its nearest parent that exists."""
        self._mistakes.found.append(Mistake(self._root.line_of(where), where, cause))

    def include(self, error: InputError) -> None:
        """Report the mistakes of a file that this one names together with its own."""
        self._other_files.append(str(error))

    def check(self) -> None:
        """Raise one InputError with every recorded problem, if there is any."""
        if lines := self._mistakes.report() + self._other_files:
            raise InputError("\n".join(lines))

    def resolve(self, text: str) -> Path:
        """The absolute path that the file means. A final link is kept: its name may matter."""
        path = self._folder / os.path.expanduser(text)
        if path.name == os.pardir:
            return Path(os.path.realpath(path))
        if os.pardir in path.parts:
            return Path(os.path.realpath(path.parent), path.name)
        return path


def load(path: Path, kind: type[T], will_check: bool = False) -> Document[T]:
    """Read a YAML file as `kind`, or raise one InputError that lists its mistakes.

    If the caller `will_check` the document, unknown keys wait to be reported with what it finds.
    """
    # Commands that read no file start without these.
    from msgspec.inspect import type_info

    from chinchon_referee.files.compose import compose
    from chinchon_referee.files.convert import Converter

    mistakes = Mistakes(str(path))
    root = compose(_read(path), mistakes)
    converter = Converter(mistakes)
    value = converter.document(root, type_info(kind))
    if converter.spoiling if will_check else mistakes.found:
        raise InputError("\n".join(mistakes.report()))
    return Document(path, value, root, mistakes)


def similar_file(path: Path) -> str:
    """A "did you mean" for a path that does not exist."""
    try:
        return did_you_mean(path.name, set(os.listdir(path.parent)) - {path.name})
    except OSError:
        return ""


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            cause = "is a folder, not a YAML file"
        elif not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            cause = "is not a regular file"
        elif status.st_size > MAX_FILE_MIB << 20:
            cause = f"is larger than {MAX_FILE_MIB} MiB"
        else:
            return path.read_bytes()
    except FileNotFoundError:
        cause = f"no such file{similar_file(path)}"
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
    raise InputError(printable(f"{path}: {cause}"))
