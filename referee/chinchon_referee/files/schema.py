"""A JSON Schema for editors, as lenient about spelling as the loader is."""

import inspect
import re
from collections.abc import Iterable
from typing import Any, Final

from msgspec import NODEFAULT, to_builtins
from msgspec import inspect as types

from chinchon_referee.files.scalars import BOOLEANS, NONE_WORDS, NUMBER, WHOLE_NUMBER

Schema = dict[str, Any]

_NULL: Final = {"type": "null"}
_BOUNDS: Final = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
}
_TEXT_LIMITS: Final = {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"}
_LIST_LIMITS: Final = {"min_length": "minItems", "max_length": "maxItems"}
_DICT_LIMITS: Final = {"min_length": "minProperties", "max_length": "maxProperties"}


def file_schema(kind: Any) -> Schema:
    """The schema of a file that loads as `kind`, in draft 7, which every YAML editor reads."""
    return {"$schema": "http://json-schema.org/draft-07/schema#", **_schema(types.type_info(kind))}


def _schema(kind: types.Type) -> Schema:
    match kind:
        case types.Metadata():
            return _schema(kind.type) | (kind.extra_json_schema or {})
        case types.UnionType():
            return _any_of(*map(_schema, kind.types))
        case types.StructType():
            return _struct(kind)
        case types.DictType():
            values = {"additionalProperties": _schema(kind.value_type)}
            return {"type": "object", **values, **_limits(kind, _DICT_LIMITS)}
        case types.ListType() | types.VarTupleType():
            items = _schema(kind.item_type)
            return {"type": "array", "items": items, **_limits(kind, _LIST_LIMITS)}
        case types.TupleType():
            members = [_schema(member) for member in kind.item_types]
            size = {"minItems": len(members), "maxItems": len(members)}
            return _any_of({"type": "array", "items": members, **size}, _text(".*,.*"))
    return _scalar(kind)


def _scalar(kind: types.Type) -> Schema:
    match kind:
        case types.StrType():
            # An editor reads `007` as a number and `true` as a boolean; the loader keeps the text.
            return {"type": ["string", "number", "boolean"], **_limits(kind, _TEXT_LIMITS)}
        case types.IntType():
            return _any_of({"type": "integer", **_limits(kind, _BOUNDS)}, _text(WHOLE_NUMBER))
        case types.FloatType():
            return _any_of({"type": "number", **_limits(kind, _BOUNDS)}, _text(NUMBER))
        case types.BoolType():
            return _any_of({"type": "boolean"}, _any_case(BOOLEANS))
        case types.LiteralType():
            return _any_of({"enum": list(kind.values)}, _any_case(map(str, kind.values)))
        case types.NoneType():
            return _any_of(_NULL, _any_case(NONE_WORDS))
    raise TypeError(f"a file cannot hold {kind}")


def _struct(kind: types.StructType) -> Schema:
    properties = {field.encode_name: _field(field) for field in kind.fields}
    schema: Schema = {
        "type": "object",
        "properties": properties | {"<<": {"type": ["object", "array"]}},
        "additionalProperties": False,
    }
    if required := [field.encode_name for field in kind.fields if field.required]:
        schema["required"] = required
    if kind.cls.__doc__:
        schema["description"] = inspect.cleandoc(kind.cls.__doc__)
    return schema


def _field(field: types.Field) -> Schema:
    schema = _schema(field.type)
    if field.required:
        return schema
    notes: Schema = {key: schema.pop(key) for key in ("title", "description") if key in schema}
    if field.default is not NODEFAULT:
        notes["default"] = to_builtins(field.default)
    return notes | _any_of(schema, _NULL)


def _any_of(*schemas: Schema) -> Schema:
    choices: list[Schema] = []
    for schema in schemas:
        inner = schema["anyOf"] if schema.keys() == {"anyOf"} else [schema]
        choices += [choice for choice in inner if choice not in choices]
    return {"anyOf": choices}


def _limits(kind: types.Type, keywords: dict[str, str]) -> Schema:
    limits = {keyword: getattr(kind, name) for name, keyword in keywords.items()}
    return {keyword: limit for keyword, limit in limits.items() if limit is not None}


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^({pattern})$"}


def _any_case(words: Iterable[str]) -> Schema:
    # JSON Schema's patterns have no flag for letter case.
    def either_case(char: str) -> str:
        return f"[{char.lower()}{char.upper()}]" if char.isalpha() else re.escape(char)

    return _text("|".join("".join(map(either_case, word)) for word in words))
