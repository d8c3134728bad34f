import os
import shlex
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Final, NamedTuple

import click

from chinchon_bots import BUILT_INS
from chinchon_cli import options
from chinchon_cli.output import say
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable

_FOR_A_BOT: Final = (
    "chinchon match {folder} random --deals 100",
    "chinchon check {folder}",
    "chinchon play {folder}",
)


class _Kind(NamedTuple):
    """Its files are in chinchon_bots/starters, under its name."""

    main_file: str
    needs: str = ""
    next_commands: tuple[str, ...] = _FOR_A_BOT


_KINDS: Final = {
    "python": _Kind("bot.py"),
    "javascript": _Kind("bot.js", "node"),
    "java": _Kind("Bot.java", "javac"),
    "c": _Kind("bot.c", "cc"),
    "rust": _Kind("main.rs", "rustc"),
    "shell": _Kind("bot.sh"),
    "tournament": _Kind("tournament.yaml", next_commands=("chinchon tournament {file}",)),
    "class": _Kind("class.yaml", next_commands=("chinchon grade {file}",)),
}


@click.command("new")
@click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False), metavar="KIND")
@click.argument("folder", type=options.PATH, metavar="DIR")
def command(kind: str, folder: Path) -> None:
    """Write a working starter into DIR. No file is ever overwritten.

    KIND is a bot's language (python, javascript, java, c, rust, shell), tournament or class.

    \b
    Examples:
      chinchon new python mybot
      chinchon new tournament cup
      chinchon new class ai101
    """
    main_file, needs, next_commands = _KINDS[kind]
    starters = Path(str(files("chinchon_bots") / "starters"))
    sources = {folder: starters / kind}
    if kind == "class":
        from chinchon_referee.teaching.loading import COURSE

        sources[folder / "exercises"] = COURSE
        sources[folder / "submissions" / "example"] = starters / "python"
    _copy(sources)
    file = _as_typed(folder / main_file)
    where = " Its strategy is under YOUR STRATEGY." if next_commands is _FOR_A_BOT else ""
    click.echo(f"Wrote {file}.{where} Next:")
    for line in next_commands:
        click.echo("  " + line.format(folder=_as_typed(folder), file=file))
    if needs and not shutil.which(needs):
        say(f"This bot needs `{needs}`, which is not installed.")


def _copy(sources: dict[Path, Path]) -> None:
    copies = {
        folder / source.relative_to(starter): source
        for folder, starter in sources.items()
        for source in sorted(starter.rglob("*"))
        if source.is_file() and source.parent.name != "__pycache__"  # Installers compile .py files.
    }
    if taken := [str(target) for target in copies if os.path.lexists(target)]:
        raise InputError(
            printable(f"nothing was written, since it would replace {', '.join(taken)}. ")
            + "Name another folder"
        )
    for target, source in copies.items():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as copy:
                copy.write(source.read_bytes())
        except FileExistsError as error:
            raise InputError(printable(f"{error.filename} is not a folder")) from None
        except OSError as error:
            raise InputError(printable(f"cannot write {target}: {error.strerror}")) from None


def _as_typed(path: Path) -> str:
    """For a command line, where it must be taken for neither a built-in nor a flag."""
    text = str(path)
    return printable(shlex.quote(f"./{text}" if text in BUILT_INS or text[0] == "-" else text))
