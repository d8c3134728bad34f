"""A file's contents before they have types, and the mistakes found in them."""

from typing import Final, NamedTuple

from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, shortened

MISTAKES_SHOWN: Final = 20
# Suggestions are slow, so the search for mistakes ends here.
MISTAKES_SOUGHT: Final = 200

KeyPath = tuple[str | int, ...]


class Node(NamedTuple):
    """A scalar's text, a list or a mapping. A mapping's values carry their key's line."""

    content: "str | list[Node] | dict[str, Node]"
    line: int
    is_plain: bool = False  # a scalar written without quotes

    @property
    def is_empty(self) -> bool:
        return self.is_plain and not self.content

    @property
    def is_null(self) -> bool:
        return self.is_plain and self.content in ("", "~", "null", "Null", "NULL")

    def line_of(self, where: KeyPath) -> int:
        """The line of a key path, or of its nearest parent that exists."""
        node = self
        for step in where:
            match node.content, step:
                case dict() as entries, str() as key if key in entries:
                    node = entries[key]
                case list() as items, int() as index if 0 <= index < len(items):
                    node = items[index]
                case _:
                    break
        return node.line


class Mistake(NamedTuple):
    line: int
    where: KeyPath
    cause: str


class Mistakes:
    """What is wrong with one file, gathered so that it is reported at once."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.found: list[Mistake] = []

    def add(self, line: int, where: KeyPath, cause: str) -> None:
        """Record a mistake made while reading, and give up on a file that is full of them."""
        self.found.append(Mistake(line, where, cause))
        if len(self.found) >= MISTAKES_SOUGHT:
            raise InputError("\n".join(self.report()))

    def fatal(self, line: int, cause: str) -> InputError:
        """The error for a mistake past which the file cannot be read."""
        return InputError("\n".join([*self.report(), self._told(Mistake(line, (), cause))]))

    def report(self) -> list[str]:
        ordered = sorted(dict.fromkeys(self.found), key=lambda mistake: mistake.line)
        lines = [self._told(mistake) for mistake in ordered[:MISTAKES_SHOWN]]
        if len(ordered) > MISTAKES_SHOWN:
            unshown = len(ordered) - MISTAKES_SHOWN
            lines.append(f"{printable(self.file_name)}: and at least {unshown} more")
        return lines

    def _told(self, mistake: Mistake) -> str:
        keys = "".join(
            f"[{step}]" if isinstance(step, int) else f".{shortened(step)}"
            for step in mistake.where
        ).removeprefix(".")
        parts = (f"{self.file_name}:{mistake.line}", keys, mistake.cause)
        return printable(": ".join(filter(None, parts)))
