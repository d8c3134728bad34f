import os
import textwrap
from pathlib import Path
from time import perf_counter
from typing import Any

import click
from msgspec.structs import replace

from chinchon_bots import BUILT_INS
from chinchon_cli import options
from chinchon_cli.output import print_json
from chinchon_cli.standings_view import fault_text
from chinchon_cli.telling import Narrator
from chinchon_cli.terms import Flags, as_confined_as_can_be, find_bots
from chinchon_protocol.notation import Dress
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.snapshot import snapshot_all
from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable
from chinchon_referee.teaching.junit import Case, junit_xml
from chinchon_referee.teaching.loading import (
    load_scripts,
    script_paths,
    secrets_of,
    with_snapshots,
)
from chinchon_referee.teaching.playing import play_with_processes
from chinchon_referee.teaching.script import Failure, TitledScript


@click.command("script")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--bot", metavar="BOT", help="The bot for the seat `bot: student`.")
@click.option("--junit", type=options.PATH, metavar="FILE", help="Also write JUnit XML, for CI.")
@click.option("-q", "--quiet", is_flag=True, help="Show only the verdicts, and not the play.")
@options.rules
@click.option(
    "--config", type=options.PATH, metavar="FILE", help="Take clock and limits from a class's file."
)
@options.clock
@options.no_clock
@options.no_sandbox
@options.cards
@options.as_json
def command(
    files: tuple[str, ...],
    bot: str | None,
    junit: Path | None,
    quiet: bool,
    dress: Dress,
    as_json: bool,
    **shared: Any,
) -> None:
    """Play scripted matches and exercises. Exit 1 means that an expectation failed.

    A FILE may be a folder of scripts, or `course` for the exercises that come with chinchon.

    \b
    Examples:
      chinchon script close.yaml
      chinchon script course --bot mybot.py
      chinchon script tests/ --quiet --junit scripts.xml
    """
    flags = Flags(**shared)
    rule_flags = Flags(rules=flags.rules, settings=flags.settings)
    paths = [path for file in files for path in script_paths(Path(os.path.expanduser(file)), file)]
    scripts = load_scripts(paths, BUILT_INS, dress, lambda rules: rule_flags.terms(rules)[0])
    students = _students(scripts, bot)
    _, conditions = replace(flags, rules=None, settings=()).terms()
    if students or any(titled.script.bots for titled in scripts):
        conditions = as_confined_as_can_be(conditions)
    secrets = (*conditions.secrets, *secrets_of(scripts))
    cases, results = [], []
    with (
        temporary_workspace() as workspace,
        BotHost(replace(conditions, secrets=secrets), workspace) as host,
    ):
        student = next(iter(snapshot_all(students, workspace, secrets)), None)
        for titled in with_snapshots(scripts, workspace, secrets):
            case, failures = _play(titled, host, student)
            cases.append(case)
            about = {"file": case.file, "title": case.title, "weight": titled.weight}
            results.append(about | {"passed": not failures, "failures": failures})
            if not as_json:
                is_routine = len(scripts) > 1 and titled.script.is_exercise and not failures
                _show(case, with_play=not (quiet or is_routine))
    failed = sum(bool(case.failure) for case in cases)
    if as_json:
        print_json({"passed": len(cases) - failed, "failed": failed, "scripts": results})
    elif len(cases) > 1:
        click.echo(f"\n{len(cases) - failed} of {len(cases)} passed.")
    if junit:
        _write(junit, junit_xml(cases))
    raise SystemExit(1 if failed else 0)


def _students(scripts: list[TitledScript], bot: str | None) -> list[Program]:
    exercise = next((titled for titled in scripts if titled.script.is_exercise), None)
    if exercise and bot is None:
        raise InputError(printable(f"{exercise.path} is an exercise: name your bot with --bot"))
    if bot is not None and not exercise:
        raise InputError("--bot is for a seat `bot: student`, and no script here has one")
    return [] if bot is None else find_bots([bot])


def _play(
    titled: TitledScript, host: BotHost, student: Program | None
) -> tuple[Case, list[Failure]]:
    script, started = titled.script, perf_counter()
    told: list[str] = []
    names = [seat.name for seat in script.seats]
    narrator = Narrator(names, script.dress, turns=True, write=told.append)
    verdict = play_with_processes(script, host, student, narrator)
    if verdict.outcome:
        narrator.tell_result(verdict.outcome)
    elif verdict.stopped:
        told.append(f"  ({verdict.stopped})")
    report = [
        fault_text(failure.what, failure.fault) if failure.fault else "\n".join(failure.lines())
        for failure in verdict.failures
    ]
    if report:
        report += [textwrap.fill(line, 96) for line in titled.explanation.splitlines()]
    seconds = perf_counter() - started
    case = Case(printable(titled.path), titled.title, seconds, "\n".join(report), "\n".join(told))
    return case, verdict.failures


def _show(case: Case, with_play: bool) -> None:
    verdict = click.style("FAIL", fg="red") if case.failure else click.style("PASS", fg="green")
    color = False if os.environ.get("NO_COLOR") else None
    click.echo(f"{verdict}  {case.title}  ({Path(case.file).name})", color=color)
    for part in filter(None, [case.play if with_play else "", case.failure]):
        click.echo(textwrap.indent(part, "      ") + "\n")


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise InputError(printable(f"cannot write {path}: {error.strerror}")) from None
