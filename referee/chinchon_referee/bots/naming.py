"""From what a user types to a Program: a built-in, a file, a folder, a zip or a command."""

import os
import shlex
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import replace

from chinchon_referee.bots.languages import (
    INTERPRETERS,
    SOURCE_SUFFIXES,
    commands_for,
    commands_for_folder,
    is_runnable,
)
from chinchon_referee.bots.program import PYTHON, Program
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import load, similar_file
from chinchon_referee.files.suggest import as_name, did_you_mean, one_of, quoted

MANIFESTS: Final = ("bot.yaml", "bot.yml")
LONGEST_NAME: Final = 80

# From a built-in's name to its Python module.
BuiltIns = Mapping[str, str]

Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME, description="The bot's name")]
Run = Annotated[str, Meta(description="The command that starts the bot; no shell is involved")]
Build = Annotated[str, Meta(description="A shell command, run once on a copy of the folder")]


class Manifest(Struct, frozen=True):
    """A bot.yaml."""

    run: Run
    build: Build = ""
    name: Name | None = None


def find_bot(text: str, base: Path, built_ins: BuiltIns) -> Program:
    """The bot that `text` names, with paths taken from the absolute folder `base`."""
    if text in built_ins:
        return _built_in(text, built_ins)
    path = Path(os.path.normpath(base / os.path.expanduser(text)))
    if text.strip() and os.path.isdir(path):
        return folder_bot(path)
    if os.path.isfile(path):
        return unopened_bot(Path(os.path.realpath(path)), path) if is_zip(path) else file_bot(path)
    if text.casefold() in built_ins:
        return _built_in(text.casefold(), built_ins)
    words = _split(text)
    if not (base / words[0]).is_file() and not shutil.which(words[0]):
        if any(os.path.isfile(base / word) for word in words[1:]):
            raise InputError(f"cannot run {quoted(words[0])}: it is not installed, or not on PATH")
        hint = did_you_mean(text, built_ins) or similar_file(path)
        raise InputError(
            f"there is no bot {quoted(text)}: it is not a file, a folder, a command "
            f"or a built-in ({one_of(built_ins)}){hint}"
        )
    return _command_bot(words, base)


def file_bot(path: Path) -> Program:
    if not is_runnable(path):
        raise InputError(
            f"{quoted(path.name)} is not a program: expected an executable, a script that starts "
            f"with #!, or a file that ends in {one_of(SOURCE_SUFFIXES)}"
        )
    run, build = commands_for(path.name)
    return Program(clean_name(path.stem), run, build, str(path.parent), origin=str(path))


def folder_bot(folder: Path, run: str | None = None, build: str | None = None) -> Program:
    """`run` and `build`, where given, replace the folder's own."""
    name = folder.name
    manifest = next((folder / file for file in MANIFESTS if (folder / file).exists()), None)
    if manifest:
        own = load(manifest, Manifest).value
        name = own.name or name
        run, build = run or own.run, own.build if build is None else build
    words, usual_build = _own_command(_split(run), folder) if run else commands_for_folder(folder)
    return Program(clean_name(name), words, build or usual_build, str(folder), origin=str(folder))


def unopened_bot(path: Path, named_after: Path | None = None) -> Program:
    """A zip or a submission, which is named after itself whatever its bot.yaml says."""
    shown = named_after or path
    name = shown.name if shown.is_dir() else shown.stem.removesuffix(".tar")
    return Program(clean_name(name), (), folder=str(path.parent), origin=str(path))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def with_distinct_names(bots: Sequence[Program]) -> list[Program]:
    """Repeats become `greedy`, `greedy#2`."""
    taken = {bot.name for bot in bots}
    uses: Counter[str] = Counter()
    named = []
    for bot in bots:
        uses[bot.name] += 1
        name = bot.name
        if uses[bot.name] > 1:
            while (name := f"{bot.name}#{uses[bot.name]}") in taken:
                uses[bot.name] += 1
        named.append(replace(bot, name=name))
    return named


def clean_name(name: str) -> str:
    return as_name(name)[:LONGEST_NAME] or "bot"


def _built_in(name: str, built_ins: BuiltIns) -> Program:
    return Program(name, (PYTHON, "-P", "-m", built_ins[name]))


def _command_bot(words: tuple[str, ...], base: Path) -> Program:
    for word in words[1:]:
        looks_like_a_file = word.endswith(SOURCE_SUFFIXES) and not set(word) & set("= \n")
        if looks_like_a_file and not os.path.exists(base / word):
            raise InputError(f"there is no file {quoted(word)}{similar_file(base / word)}")
    files = [word for word in words[1:] if os.path.isfile(base / word)]
    main = files[0] if files else words[0]
    if Path(words[0]).suffix.lower() in INTERPRETERS:
        main, words = words[0], _own_command(words, base)[0]
    origin = os.path.normpath(base / main) if os.path.isfile(base / main) else ""
    return Program(clean_name(Path(main).stem), words, "", str(base), origin=origin, in_place=True)


def _own_command(words: tuple[str, ...], folder: Path) -> tuple[tuple[str, ...], str]:
    """A command may start with a source file, which is then run as it would be on its own."""
    is_script = Path(words[0]).suffix.lower() in INTERPRETERS  # A build may be about to make it.
    if not is_script and not os.path.isfile(folder / words[0]):
        return words, ""
    run, build = commands_for(words[0])
    return (*run, *words[1:]), build


def _split(command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{quoted(command)} is neither a file nor a command: {error}") from None
    if not words or "\0" in command:
        raise InputError(f"{quoted(command)} is not a command")
    return tuple(map(os.path.expanduser, words))
