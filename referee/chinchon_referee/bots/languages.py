"""How a source file is run, and which file of a folder is its main one."""

import os
import shlex
import sys
from pathlib import Path
from typing import Final

from chinchon_referee.bots.program import PYTHON
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import one_of, quoted

INTERPRETERS: Final = {
    ".py": PYTHON,
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".java": "java",
    ".sh": "bash",
}
COMPILERS: Final = {
    ".c": "cc -O2 -o {output} {source} -lm",
    ".cpp": "c++ -O2 -o {output} {source}",
    ".rs": "rustc -O --edition 2021 --crate-name bot -o {output} {source}",
}
SOURCE_SUFFIXES: Final = (*INTERPRETERS, *COMPILERS)
_COMPILED: Final = "./bot.out"
_MAIN_NAMES: Final = ("bot", "main", "__main__", "index", "run")
_NATIVE_MAGIC: Final = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_native(path: Path) -> bool:
    return _head(path).startswith(_NATIVE_MAGIC)


def is_script(path: Path) -> bool:
    return _head(path).removeprefix(b"\xef\xbb\xbf").startswith(b"#!")


def is_runnable(path: Path) -> bool:
    """Judged by name and content, since a run bit rarely survives an upload."""
    return path.is_file() and (
        path.suffix.lower() in SOURCE_SUFFIXES or is_script(path) or is_native(path)
    )


def commands_for(name: str) -> tuple[tuple[str, ...], str]:
    """The run and build commands for a file, given its path within the bot's folder."""
    suffix = Path(name).suffix.lower()
    here = os.path.join(os.curdir, os.path.normpath(name))
    if suffix in INTERPRETERS:
        return (INTERPRETERS[suffix], here), ""
    if suffix in COMPILERS:
        return (_COMPILED,), COMPILERS[suffix].format(output=_COMPILED, source=shlex.quote(here))
    return (here,), ""


def commands_for_folder(folder: Path) -> tuple[tuple[str, ...], str]:
    """The run and build commands for a folder with no bot.yaml."""
    main = _main_file(folder)
    run, build = commands_for(main.name)
    if main.suffix == ".java" and len(list(folder.glob("*.java"))) > 1:
        return ("java", "-cp", ".", main.stem), "javac -encoding UTF-8 *.java"
    if main.suffix in (".c", ".cpp"):
        return run, COMPILERS[main.suffix].format(output=_COMPILED, source=f"./*{main.suffix}")
    if run[0] == PYTHON:
        for venv in (".venv", "venv"):
            if (folder / venv / "bin/python").exists() and not (folder / venv).samefile(sys.prefix):
                return (f"{venv}/bin/python", *run[1:]), build
    return run, build


def _main_file(folder: Path) -> Path:
    runnable = sorted(p for p in folder.iterdir() if not p.name.startswith(".") and is_runnable(p))
    # A program beside its source is that source, built by hand.
    runnable = [path for path in runnable if not is_native(path)] or runnable
    if len(runnable) == 1:
        return runnable[0]
    for stem in (*_MAIN_NAMES, folder.name.casefold()):
        named = [path for path in runnable if path.stem.casefold() == stem]
        if len(named) == 1:
            return named[0]
    if not runnable:
        raise InputError(
            f"{quoted(folder.name)} holds no bot: expected a bot.yaml, or a file that ends in "
            + one_of(SOURCE_SUFFIXES)
        )
    raise InputError(
        f"{quoted(folder.name)} could start from {one_of(quoted(p.name) for p in runnable[:5])}: "
        "name the main file `bot` or `main`, or add a bot.yaml with `run`"
    )


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(8)
    except OSError:
        return b""
