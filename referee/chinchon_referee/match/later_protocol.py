"""Messages as a later version of the protocol might write them."""

from functools import cache
from typing import Any, Final, TypeVar, cast

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from chinchon_protocol.messages import MatchStart, Notice

S = TypeVar("S", bound=Struct)

_NEW_FIELD: Final = "added_later"
_NEW_VALUE: Final = {"text": "ignore this", "numbers": [1, 2.5], "nothing": None}


class _Announcement(Struct, tag_field="type", tag="announcement"):
    text: str


NEW_NOTICE: Final = cast(Notice, _Announcement("A notice from a later version. Ignore it."))


def with_new_fields(message: S) -> S:
    """The message with one more field at its end, and in `rules`, one more option."""
    fields = asdict(message)
    if isinstance(message, MatchStart):
        fields["rules"] = _extended(type(message.rules))(**asdict(message.rules), added_later=True)
    return cast(S, _extended(type(message))(**fields, added_later=_NEW_VALUE))


@cache
def _extended(kind: Any) -> Any:
    tag = kind.__struct_config__.tag
    return defstruct(kind.__name__, [(_NEW_FIELD, Any, None)], bases=(kind,), tag=tag)
