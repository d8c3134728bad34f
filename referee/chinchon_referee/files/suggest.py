"""Wording for messages about what a user typed."""

from collections.abc import Iterable
from typing import Final

LONGEST_ECHO: Final = 60
_JOINERS: Final = "\u200c\u200d"  # Invisible, but part of Persian words and of emoji.


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suffix for a message that names the nearest choice, or "" if none is near."""
    from difflib import get_close_matches  # only a mistake pays for the import

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return f"; did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot drive a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def as_name(text: str) -> str:
    """A name or title that is safe to print, however a system writes its accents and spaces."""
    from unicodedata import category, normalize

    spaced = (" " if category(char) == "Zs" else char for char in normalize("NFC", text).strip())
    return "".join(char if char in _JOINERS else printable(char) for char in spaced)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_ECHO else text[:LONGEST_ECHO] + "..."


def quoted(text: str) -> str:
    """A user's text as it is echoed in a message."""
    return f"'{printable(shortened(text))}'"


def one_of(choices: Iterable[object]) -> str:
    """`a, b or c`."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last
