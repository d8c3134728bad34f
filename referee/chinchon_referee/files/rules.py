"""Rule sets as users give them: a `rules:` key, `--rules` and `--set`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, TypeAlias, cast

from msgspec import UNSET, Meta, Struct, defstruct, structs

from chinchon_protocol.rules import CLASSIC, MIN_PLAYERS, PRESETS, Rules
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import Document, load, similar_file
from chinchon_referee.files.nodes import KeyPath, Mistakes, Node
from chinchon_referee.files.suggest import did_you_mean, one_of, printable, quoted

_OPTIONS: Final = {field.name: field.type for field in structs.fields(Rules)}

if TYPE_CHECKING:

    class RulesOptions(Struct, frozen=True):
        """A preset, and each option of `Rules`: UNSET where the preset's value stands."""

        preset: str = "classic"

else:
    _Preset = Annotated[Literal[tuple(PRESETS)], Meta(description="The rule set to start from")]
    RulesOptions = defstruct(
        "RulesOptions",
        [
            ("preset", _Preset, "classic"),
            *((name, kind, UNSET) for name, kind in _OPTIONS.items()),
        ],
        frozen=True,
        module=__name__,
    )

RulesSection: TypeAlias = str | RulesOptions


def rules_in(document: Document[Any], where: KeyPath, section: RulesSection | None) -> Rules:
    """The rules that a file's section gives. Its problems are recorded on the document."""
    if section is None:
        return CLASSIC
    if not isinstance(section, str):
        options = structs.asdict(section)
        preset = PRESETS[options.pop("preset")]
        try:
            return _changed(preset, options)
        except ValueError as error:
            document.problem(where, str(error))
            return preset
    if named := _preset(section):
        return named
    path = document.resolve(section)
    if not os.path.exists(path):
        document.problem(where, _no_such_rules(section, path))
        return CLASSIC
    try:
        return _rules_file(path)
    except InputError as error:
        document.include(error)
        return CLASSIC


def load_rules(name_or_path: str) -> Rules:
    """The rules of `--rules NAME|FILE`. A preset's name wins over a file of that name."""
    if named := _preset(name_or_path):
        return named
    path = Path(os.path.expanduser(name_or_path))
    if not name_or_path or not os.path.exists(path):
        raise InputError(_no_such_rules(name_or_path, path))
    return _rules_file(path)


def with_options(rules: Rules, settings: Sequence[str]) -> Rules:
    """The rules with each `--set OPTION=VALUE` applied. An option's last setting wins."""
    if not settings:
        return rules
    from msgspec.inspect import type_info

    from chinchon_referee.files.convert import Converter

    options = {}
    errors = []
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        name = name.lower().replace("-", "_")
        if not equals:
            causes = ["expected OPTION=VALUE, such as jokers=2"]
        elif name not in _OPTIONS:
            causes = ["unknown option" + (did_you_mean(name, _OPTIONS) or "; see `chinchon rules`")]
        else:
            mistakes = Mistakes("--set")
            node = Node(text.removeprefix("[").removesuffix("]"), line=1, is_plain=bool(text))
            options[name] = Converter(mistakes).value(node, type_info(_OPTIONS[name]), ())
            causes = [mistake.cause for mistake in mistakes.found]
        errors += [f"--set {printable(setting)}: {cause}" for cause in causes]
    if errors:
        raise InputError("\n".join(errors))
    try:
        return _changed(rules, options)
    except ValueError as error:
        raise InputError(f"--set: {error}") from None


def seats_problem(rules: Rules, seats: int) -> str | None:
    """Why these rules cannot be played with this many seats, if they cannot."""
    if seats < MIN_PLAYERS:
        return f"a table needs at least {MIN_PLAYERS} seats, not {seats}"
    if seats > rules.max_players:
        return f"these rules allow at most {rules.max_players} seats (max_players), not {seats}"
    return None


def _preset(name: str) -> Rules | None:
    return PRESETS.get(name.strip().casefold())


def _changed(rules: Rules, options: dict[str, Any]) -> Rules:
    given = {name: value for name, value in options.items() if value is not UNSET}
    return Rules(**structs.asdict(rules) | given)


def _no_such_rules(name: str, path: Path) -> str:
    hint = did_you_mean(name, PRESETS) or similar_file(path)
    return f"{quoted(name)} is neither a rule set ({one_of(PRESETS)}) nor a file{hint}"


def _rules_file(path: Path) -> Rules:
    document = load(path, cast("type[RulesSection]", RulesSection))
    section = document.value
    if document.is_empty:
        document.problem((), "the file is empty; `chinchon rules` prints one to start from")
    # One rules file cannot name another, so there are no loops to find.
    if isinstance(section, str) and not _preset(section):
        expected = f"expected a rule set ({one_of(PRESETS)}) or lines of `option: value`"
        document.problem((), f"{expected}, not {quoted(section)}{did_you_mean(section, PRESETS)}")
        document.check()
    rules = rules_in(document, (), section)
    document.check()
    return rules
