"""A scalar's text as the type that its key wants. YAML's own guess at the type is never used."""

import math
import re
import unicodedata
from typing import Final

from msgspec import inspect as types

from chinchon_referee.files.suggest import did_you_mean, one_of, quoted

BOOLEANS: Final = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
}
NONE_WORDS: Final = ("none", "null")
# `50.0` is whole; `1.000` is not read, since half the world means a thousand by it.
WHOLE_NUMBER: Final = r"[-+]?[0-9]+(_[0-9]+)*(\.0)?"
NUMBER: Final = r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?"
MAX_DIGITS: Final = 18

Sized = types.StrType | types.ListType | types.VarTupleType | types.DictType


class WrongShape(ValueError):
    """The text is not of this type at all, as opposed to out of its range."""


def read_scalar(text: str, kind: types.Type) -> object:
    """The value, or a ValueError that gives the cause."""
    if isinstance(kind, types.StrType):
        return _checked_text(text, kind)
    word = unicodedata.normalize("NFKC", text).strip().casefold().replace("\N{MINUS SIGN}", "-")
    match kind:
        case types.BoolType() if word in BOOLEANS:
            return BOOLEANS[word]
        case types.NoneType() if word in NONE_WORDS:
            return None
        case types.IntType() if re.fullmatch(WHOLE_NUMBER, word):
            digits = word.removesuffix(".0")
            if len(digits.lstrip("+-")) > MAX_DIGITS:
                raise ValueError(f"{quoted(text)} has more than {MAX_DIGITS} digits")
            return _in_range(int(digits), kind)
        case types.FloatType() if re.fullmatch(NUMBER, word) and math.isfinite(float(word)):
            return _in_range(float(word), kind)
        case types.LiteralType():
            for choice in kind.values:
                if str(choice).casefold() in (word, word.removesuffix(".0")):
                    return choice
    raise WrongShape


def mismatch(content: object, kinds: list[types.Type]) -> str:
    """Why a node's content is none of these types."""
    expected = "expected " + one_of(name for kind in kinds for name in _names(kind))
    if not isinstance(content, str):
        found = "a list" if isinstance(content, list) else "a mapping"
        return f"{expected}, not {found}"
    if not content:
        return f"needs a value: {expected}"
    words = [
        name
        for kind in kinds
        if isinstance(kind, types.LiteralType | types.BoolType)
        for name in _names(kind)
        if not name.isdigit()
    ]
    return f"{expected}, not {quoted(content)}{did_you_mean(content, words)}"


def length_problem(length: int, kind: Sized, unit: str) -> str | None:
    if kind.min_length is not None and length < kind.min_length:
        return f"needs at least {_counted(kind.min_length, unit)}, but has {length:,}"
    if kind.max_length is not None and length > kind.max_length:
        return f"takes at most {_counted(kind.max_length, unit)}, but has {length:,}"
    return None


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"


def _names(kind: types.Type) -> list[str]:
    match kind:
        case types.LiteralType():
            return [str(choice) for choice in kind.values]
        case types.BoolType():
            return ["true", "false"]
        case types.TupleType():
            return [f"a list of {_counted(len(kind.item_types), 'item')}"]
    return [_NAMES[type(kind)]]


_NAMES: Final[dict[type[types.Type], str]] = {
    types.StrType: "text",
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.NoneType: "null",
    types.ListType: "a list",
    types.VarTupleType: "a list",
    types.DictType: "a mapping (key: value)",
    types.StructType: "a mapping (key: value)",
}


def _checked_text(text: str, kind: types.StrType) -> str:
    if "\0" in text:  # no path, command or environment can carry one
        raise ValueError("holds a NUL character; put text with a backslash in single quotes")
    if problem := length_problem(len(text), kind, "character"):
        raise ValueError(problem)
    if kind.pattern is not None and not re.search(kind.pattern, text):
        raise ValueError(f"{quoted(text)} does not match {kind.pattern}")
    return text


def _in_range(number: float, kind: types.IntType | types.FloatType) -> float:
    if (
        (kind.ge is None or number >= kind.ge)
        and (kind.gt is None or number > kind.gt)
        and (kind.le is None or number <= kind.le)
        and (kind.lt is None or number < kind.lt)
    ):
        return number
    bounds = {"at least": kind.ge, "above": kind.gt, "at most": kind.le, "below": kind.lt}
    wanted = " and ".join(
        f"{words} {bound}" for words, bound in bounds.items() if bound is not None
    )
    raise ValueError(f"must be {wanted}, not {number}")
