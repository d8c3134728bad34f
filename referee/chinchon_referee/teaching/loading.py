"""Finding script files, and loading them."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final, NoReturn

from msgspec.structs import replace

from chinchon_protocol.notation import Dress
from chinchon_protocol.rules import Rules
from chinchon_referee.bots.naming import BuiltIns
from chinchon_referee.bots.own_files import is_litter
from chinchon_referee.bots.seat import Seat
from chinchon_referee.bots.settings import Clock
from chinchon_referee.bots.snapshot import snapshot_all
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import load
from chinchon_referee.files.rules import rules_in
from chinchon_referee.files.suggest import printable
from chinchon_referee.teaching.playing import play_script
from chinchon_referee.teaching.script import TitledScript
from chinchon_referee.teaching.script_file import ScriptFile
from chinchon_referee.teaching.script_reading import ScriptReader

COURSE: Final = Path(__file__).with_name("course")
_SUFFIXES: Final = (".yaml", ".yml")
_CLOCK: Final = Clock().per_match


def script_paths(path: Path, typed: str) -> list[Path]:
    """A file; a folder's YAML files by name; or the course, where no path is named `course`."""
    if typed.casefold() == COURSE.name and not os.path.exists(path):
        path = COURSE
    if not os.path.isdir(path):
        return [path]
    found = sorted(
        entry
        for entry in path.iterdir()
        if entry.suffix.lower() in _SUFFIXES and not is_litter(entry.name) and entry.name[0] != "."
    )
    if not found:
        raise InputError(printable(f"{path} holds no .yaml file"))
    return found


def load_scripts(
    paths: Iterable[Path],
    built_ins: BuiltIns,
    dress: Dress = "french",
    adjust: Callable[[Rules], Rules] = lambda rules: rules,
) -> list[TitledScript]:
    """Each file once, or one InputError with the mistakes of them all."""
    scripts, errors = [], []
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            scripts.append(_load_script(path, built_ins, dress, adjust))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(dict.fromkeys(errors)))
    return scripts


def secrets_of(scripts: Iterable[TitledScript]) -> tuple[str, ...]:
    """The files, but for the installed course: it is public, and lies among what bots import."""
    paths = (Path(titled.path) for titled in scripts)
    return tuple(os.path.realpath(path) for path in paths if path.parent != COURSE)


def with_snapshots(
    scripts: Sequence[TitledScript], workspace: Path, secrets: Sequence[str]
) -> list[TitledScript]:
    named = list(dict.fromkeys(bot for titled in scripts for bot in titled.script.bots))
    copies = dict(zip(named, snapshot_all(named, workspace, secrets), strict=True))
    return [replace(titled, script=titled.script.with_bots(copies)) for titled in scripts]


def _load_script(
    path: Path, built_ins: BuiltIns, dress: Dress, adjust: Callable[[Rules], Rules]
) -> TitledScript:
    document = load(path, ScriptFile, will_check=True)
    file = document.value
    rules = adjust(rules_in(document, ("rules",), file.rules))
    script = ScriptReader(document, rules, dress).read(built_ins)
    # Until a bot is asked to move, play follows from the file alone, and so does a failure to deal.
    with suppress(_BotsTurn):
        for failure in play_script(script, lambda _: _StandIn(_CLOCK), _CLOCK).failures:
            if failure.impossible_at:
                document.problem(failure.impossible_at, failure.what.partition(": ")[2])
    document.check()
    explanation = "\n".join(map(printable, file.explanation.strip().splitlines()))
    title = printable(file.title.strip() or path.stem)
    return TitledScript(script, str(path), title, explanation, file.weight, file.hidden)


class _BotsTurn(Exception):
    pass


class _StandIn(Seat):
    def ask(self, request: object) -> NoReturn:
        raise _BotsTurn
