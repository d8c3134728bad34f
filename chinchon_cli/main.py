"""The entry point: finds the subcommand, and turns failures into messages and exit codes."""

import errno
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any, Final, NoReturn

import click

from chinchon_referee.errors import InputError, RefereeError

EXIT_BAD_INPUT: Final = 2
EXIT_REFEREE_FAILED: Final = 4
_NOTHING_LOST: Final = "Stored results are safe, and the same command resumes."

# Summaries are here so that --help imports no command.
COMMANDS: Final = {
    "new": "Write a starter bot, event or class into a folder.",
    "check": "Test that a bot keeps to the protocol, step by step.",
    "match": "Play bots against each other at one table.",
    "tournament": "Run or resume an event from its YAML file.",
    "sprt": "Play until a new bot is shown better than an old one, or not.",
    "standings": "Show the table of a results folder.",
    "replay": "Tell a stored match, or print what a seat was sent.",
    "report": "Write a static site with standings and replays.",
    "export": "Print stored matches as JSON lines.",
    "verify": "Check stored matches against the seed and the rules.",
    "script": "Play scripted matches and exercises, and test what they expect.",
    "grade": "Grade a class's submissions, with feedback for each student.",
    "play": "Play a match yourself, against bots.",
    "hand": "Show a hand's melds and points, and whether it can close.",
    "rules": "Show a rule set's options.",
    "schema": "Print the JSON Schema of the protocol or of a YAML file.",
    "completion": "Print the script for Tab completion in a shell.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            from chinchon_referee.files.suggest import did_you_mean, quoted

            ctx.fail(f"there is no command {quoted(cmd_name)}{did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"chinchon_cli.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            _fail(f"Error: {error}", EXIT_BAD_INPUT)
        except RefereeError as error:
            _fail(f"The referee failed: {error}. {_NOTHING_LOST}", EXIT_REFEREE_FAILED)
        except (OSError, MemoryError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                os._exit(128 + signal.SIGPIPE)  # The reader has gone, and a flush would fail too.
            cause = str(error) or "out of memory"
            _fail(f"The referee failed: {cause}. {_NOTHING_LOST}", EXIT_REFEREE_FAILED)
        except (KeyboardInterrupt, click.Abort) as stop:
            _fail("Interrupted.", 128 + (stop.args[0] if stop.args else signal.SIGINT))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chinchon")
def chinchon() -> None:
    """A referee for Chinchón bots written in any language.

    \b
    Examples:
      chinchon match greedy random
      chinchon new python mybot && chinchon match mybot random --deals 100
      chinchon new tournament cup && chinchon tournament cup/tournament.yaml
    """


def main() -> None:
    if sys.platform == "win32":
        _fail("chinchon needs Linux or macOS. On Windows, run it in WSL: wsl --install", 2)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Unless under nohup.
        signal.signal(signal.SIGHUP, _interrupt)
    chinchon(prog_name="chinchon")


def _interrupt(number: int, _: object) -> NoReturn:
    raise KeyboardInterrupt(number)


def _fail(message: str, code: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)
