"""Flags that several commands share. `terms.Flags` gives them their meaning."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from chinchon_cli import completing
from chinchon_referee.bots.settings import LONGEST_MS
from chinchon_referee.tournament.event import MAX_DEALS

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
DEALS = click.IntRange(1, MAX_DEALS)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _milliseconds(flag: str, least: int, text: str) -> Callable[[Any], Any]:
    return click.option(flag, type=click.IntRange(least, LONGEST_MS), metavar="MS", help=text)


def _checked_seed(_: object, __: object, seed: str | None) -> str | None:
    if seed is not None and not (seed and seed.isprintable()):
        raise click.BadParameter("a seed is any printable text")
    return seed


def _checked_page(_: object, __: object, file: Path | None) -> Path | None:
    # `--html mybot.py greedy random`, with the page's name forgotten, must not cost a bot.
    if file and file.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("name a file that ends in .html")
    return file


rules = _together(
    click.option(
        "--rules",
        metavar="NAME|FILE",
        help="classic (the default), spanish, or a file.",
        shell_complete=completing.rule_sets,
    ),
    click.option(
        "--set", "settings", multiple=True, metavar="OPTION=VALUE", help="Change one rule option."
    ),
)
config = click.option(
    "--config", type=PATH, metavar="FILE", help="Take rules, clock and limits from an event's file."
)
clock = _together(
    _milliseconds("--move-ms", 1, "Time for each request (100)."),
    _milliseconds("--bank-ms", 0, "Extra time per match (5000)."),
    _milliseconds("--start-ms", 1, "Time from launch to ready (10000)."),
)
no_clock = click.option("--no-clock", is_flag=True, help="Wait for every reply, for a debugger.")
no_sandbox = click.option("--no-sandbox", is_flag=True, help="Run bots unconfined.")
seed = click.option(
    "--seed", metavar="S", callback=_checked_seed, help="Any text; by default a secret one."
)
workers = _together(
    click.option(
        "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Tables at once (all the cores)."
    ),
    click.option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
)
out = click.option("--out", type=PATH, metavar="DIR", help="The results folder.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
cards = click.option(
    "--cards",
    "dress",
    type=click.Choice(["french", "spanish"], case_sensitive=False),
    default="french",
    help="spanish: oros, copas, espadas, bastos.",
)
html = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    callback=_checked_page,
    help="Write the match as one web page, with a replay viewer.",
)
results_folder = click.argument("folder", type=PATH, metavar="DIR")
