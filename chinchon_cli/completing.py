"""What the Tab key offers for an argument that is a name or a path."""

import glob
from collections.abc import Callable, Iterable

from click.shell_completion import CompletionItem

from chinchon_bots import BUILT_INS
from chinchon_protocol.rules import PRESETS

Completer = Callable[[object, object, str], list[CompletionItem]]


def _names_or_paths(names: Iterable[str]) -> Completer:
    def complete(_: object, __: object, typed: str) -> list[CompletionItem]:
        if matching := [name for name in names if name.startswith(typed)]:
            paths = sorted(glob.glob(glob.escape(typed) + "*"))
            return [CompletionItem(word) for word in matching + paths]
        return [CompletionItem(typed, type="file")]  # The shell completes it as any path.

    return complete


bots = _names_or_paths(BUILT_INS)
rule_sets = _names_or_paths(PRESETS)
