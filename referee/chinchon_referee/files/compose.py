"""YAML bytes to nodes, within limits.

The tree is built here from PyYAML's events, since its own composer has no bound on nesting or on
what aliases expand to, and its constructor lets a repeated key pass.
"""

from typing import Any, Final, NamedTuple

import yaml

from chinchon_referee.files.nodes import KeyPath, Mistakes, Node
from chinchon_referee.files.suggest import quoted

MAX_NESTING: Final = 32
# Both count an alias as a copy of what it stands for.
MAX_VALUES: Final = 250_000
MAX_CHARACTERS: Final = 8_000_000

MERGE_KEY: Final = "<<"
_TOO_DEEP: Final = f"nested more than {MAX_NESTING} levels deep"
_NO_TAGS: Final = "YAML tags are not supported; put text that starts with '!' in quotes"
_PARSER: Final = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def compose(data: bytes, mistakes: Mistakes) -> Node:
    """The file's one document. A file with none gives an empty node."""
    try:
        return _Composer(data, mistakes).document()
    except yaml.reader.ReaderError as error:
        cause = "not UTF-8 or UTF-16 text, or it holds a control character; save it as UTF-8"
        raise mistakes.fatal(data.count(b"\n", 0, error.position) + 1, cause) from None
    except yaml.MarkedYAMLError as error:
        raise mistakes.fatal(*_syntax_mistake(error, data)) from None
    except UnicodeDecodeError:  # from a tag's %-escapes
        raise mistakes.fatal(data.count(b"\n", 0, data.find(b"%")) + 1, _NO_TAGS) from None


def _syntax_mistake(error: yaml.MarkedYAMLError, data: bytes) -> tuple[int, str]:
    lines = data.replace(b"\0", b"").splitlines() or [b""]
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    text = lines[line - 1]
    if b"\t" in text[: len(text) - len(text.lstrip(b" \t-"))]:
        return line, "a tab in the indentation; YAML is indented with spaces"
    if "nesting depth" in str(error.problem):  # libyaml looks ahead and may meet its own limit
        return line, _TOO_DEEP
    cause = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 < line:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    if b":\xc2\xa0" in b"".join(lines[:line]):
        cause += "; a colon at or above this line is followed by a no-break space, not a space"
    elif "mapping values" in cause:
        cause += "; check the indentation, and put text that holds ': ' in quotes"
    elif "escape" in cause or "hexdecimal" in cause:  # libyaml's spelling
        cause += "; put text that holds a backslash in single quotes"
    elif "any token" in cause or "alphabetic" in cause:
        cause += "; put text that starts with a symbol in quotes"
    return line, cause


class _Anchored(NamedTuple):
    node: Node
    values: int
    characters: int


class _Composer:
    def __init__(self, data: bytes, mistakes: Mistakes) -> None:
        self.events = yaml.parse(data, _PARSER)
        self.mistakes = mistakes
        self.anchors: dict[str, _Anchored] = {}
        self.values = 0
        self.characters = 0

    def document(self) -> Node:
        root = Node("", 1, is_plain=True)
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self.node(next(self.events), ())
                if node.is_empty:  # a stray `---`
                    continue
                if not root.is_empty:
                    cause = "a second YAML document starts here; a file holds one"
                    raise self.mistakes.fatal(_line(event), cause)
                root = node
        return root

    def node(self, event: Any, where: KeyPath, key_line: int | None = None) -> Node:
        line = key_line or _line(event)
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)._replace(line=line)
        if len(where) > MAX_NESTING:
            raise self.mistakes.fatal(line, _TOO_DEEP)
        if event.tag is not None:
            self.mistakes.add(line, where, _NO_TAGS)
        values, characters = self.values, self.characters
        if isinstance(event, yaml.ScalarEvent):
            self.count(line, 1, len(event.value))
            node = Node(event.value, line, is_plain=not event.style)
        else:
            self.count(line, 1, 0)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(self.items(where) if is_list else self.entries(where), line)
        if event.anchor is not None:
            self.anchors[event.anchor] = _Anchored(
                node, self.values - values, self.characters - characters
            )
        return node

    def alias(self, event: Any) -> Node:
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            cause = f"the alias {quoted('*' + event.anchor)} has no finished anchor before it"
            raise self.mistakes.fatal(_line(event), cause)
        self.count(_line(event), anchored.values, anchored.characters)
        return anchored.node

    def count(self, line: int, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise self.mistakes.fatal(line, f"more than {limits}, with aliases expanded")

    def items(self, where: KeyPath) -> list[Node]:
        items: list[Node] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.append(self.node(event, (*where, len(items))))
        return items

    def entries(self, where: KeyPath) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self.node(event, (*where, "?"))
            name = key.content if isinstance(key.content, str) else "?"
            here = (*where, name)
            value = self.node(next(self.events), here, key.line)
            if not isinstance(key.content, str):
                self.mistakes.add(key.line, where, "a key must be text, not a list or a mapping")
            elif key.is_plain and name == MERGE_KEY:
                self.merge(value, merged, here)
            elif name in entries:
                self.mistakes.add(
                    key.line, here, f"repeated key, first on line {entries[name].line}"
                )
            else:
                entries[name] = value
        return merged | entries

    def merge(self, value: Node, merged: dict[str, Node], where: KeyPath) -> None:
        for source in value.content if isinstance(value.content, list) else [value]:
            if isinstance(source.content, dict):
                for name, node in source.content.items():
                    merged.setdefault(name, node)
            else:
                self.mistakes.add(value.line, where, "only mappings can be merged")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
