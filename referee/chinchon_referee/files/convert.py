"""Nodes to typed values, directed by the type that is wanted."""

from typing import Any, Final

from msgspec import inspect as types

from chinchon_referee.files.nodes import KeyPath, Mistakes, Node
from chinchon_referee.files.scalars import (
    Sized,
    WrongShape,
    length_problem,
    mismatch,
    read_scalar,
)
from chinchon_referee.files.suggest import did_you_mean, one_of, quoted

_NONE: Final = types.NoneType()


def alternatives(kind: types.Type) -> list[types.Type]:
    """The plain types that a type allows, with text last since it takes any scalar."""
    if isinstance(kind, types.Metadata):
        return alternatives(kind.type)
    if not isinstance(kind, types.UnionType):
        return [kind]
    members = [plain for member in kind.types for plain in alternatives(member)]
    return sorted(members, key=lambda member: isinstance(member, types.StrType))


def unknown_key(key: str, known: list[str]) -> str:
    if key.partition(":")[0] in known:
        return "unknown key; put a space after the colon"
    return "unknown key" + (did_you_mean(key, known) or f"; expected {one_of(known or ['none'])}")


class Converter:
    """Records every mistake and carries on. What it returns is of use unless one is `spoiling`."""

    def __init__(self, mistakes: Mistakes) -> None:
        self.mistakes = mistakes
        self._unknown_keys = 0

    @property
    def spoiling(self) -> int:
        """How many mistakes leave a value unknown. An unknown key is just passed over."""
        return len(self.mistakes.found) - self._unknown_keys

    def document(self, root: Node, kind: types.Type) -> Any:
        return self.value(Node({}, root.line) if root.is_empty else root, kind, ())

    def value(self, node: Node, kind: types.Type, where: KeyPath) -> Any:
        kinds = alternatives(kind)
        if node.is_null and _NONE in kinds:
            return None
        if isinstance(node.content, str):
            return self.scalar(node, node.content, kinds, where)
        for member in kinds:
            match node.content, member:
                case dict() as entries, types.StructType() as struct:
                    return self.struct(node.line, entries, struct, where)
                case dict() as entries, types.DictType() as mapping:
                    self.check_length(node.line, len(entries), mapping, where)
                    return {
                        key: self.value(entry, mapping.value_type, (*where, key))
                        for key, entry in entries.items()
                    }
                case list() as items, types.TupleType() as fixed:
                    return self.fixed_tuple(node.line, items, fixed, where)
                case list() as items, (types.ListType() | types.VarTupleType()) as sequence:
                    self.check_length(node.line, len(items), sequence, where)
                    values = [
                        self.value(item, sequence.item_type, (*where, index))
                        for index, item in enumerate(items)
                    ]
                    return values if isinstance(sequence, types.ListType) else tuple(values)
        self.mistakes.add(node.line, where, mismatch(node.content, kinds))
        return None

    def scalar(self, node: Node, text: str, kinds: list[types.Type], where: KeyPath) -> Any:
        # Where text is allowed, `none` and a quoted "null" are text.
        takes_text = isinstance(kinds[-1], types.StrType)
        for kind in kinds:
            if node.is_empty or (takes_text and kind == _NONE):
                continue
            if isinstance(kind, types.TupleType) and "," in text:
                items = [Node(part.strip(), node.line) for part in text.split(",")]
                return self.fixed_tuple(node.line, items, kind, where)
            try:
                return read_scalar(text, kind)
            except WrongShape:
                continue
            except ValueError as error:
                self.mistakes.add(node.line, where, str(error))
                return None
        self.mistakes.add(node.line, where, mismatch(text, kinds))
        return None

    def struct(
        self, line: int, entries: dict[str, Node], kind: types.StructType, where: KeyPath
    ) -> Any:
        spoiling_before = self.spoiling
        fields = {field.encode_name: field for field in kind.fields}
        values = {}
        for key, node in entries.items():
            field = fields.get(key)
            if field is None:
                found = len(self.mistakes.found)
                self.mistakes.add(node.line, (*where, key), unknown_key(key, list(fields)))
                self._unknown_keys += len(self.mistakes.found) - found
            elif field.required or not _means_default(node, field):
                values[field.name] = self.value(node, field.type, (*where, key))
        for key, field in fields.items():
            if field.required and key not in entries:
                self.mistakes.add(line, where, f"the key {quoted(key)} is missing")
        if self.spoiling > spoiling_before:
            return None
        try:
            return kind.cls(**values)
        except ValueError as error:
            self.mistakes.add(line, where, str(error))
            return None

    def fixed_tuple(
        self, line: int, items: list[Node], kind: types.TupleType, where: KeyPath
    ) -> Any:
        if len(items) != len(kind.item_types):
            cause = f"needs exactly {len(kind.item_types)} items, but has {len(items):,}"
            self.mistakes.add(line, where, cause)
            return None
        return tuple(
            self.value(item, kind.item_types[index], (*where, index))
            for index, item in enumerate(items)
        )

    def check_length(self, line: int, length: int, kind: Sized, where: KeyPath) -> None:
        if problem := length_problem(length, kind, "item"):
            self.mistakes.add(line, where, problem)


def _means_default(node: Node, field: types.Field) -> bool:
    return node.is_empty or (node.is_null and _NONE not in alternatives(field.type))
