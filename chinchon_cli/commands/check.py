from collections import Counter
from collections.abc import Iterable
from typing import Any

import click

from chinchon_cli import completing, options
from chinchon_cli.colour import styled
from chinchon_cli.hosting import hosting
from chinchon_cli.output import print_json
from chinchon_cli.standings_view import fault_text
from chinchon_cli.telling import show_lines
from chinchon_cli.terms import Flags, find_bots
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import load
from chinchon_referee.files.rules import seats_problem
from chinchon_referee.match.compliance import StepResult, checking
from chinchon_referee.teaching.class_file import ConfigFile

_MARKS = {"passed": ("ok  ", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "yellow")}


@click.command("check")
@click.argument("name", metavar="BOT", shell_complete=completing.bots)
@options.rules
@options.config
@options.clock
@options.no_clock
@options.no_sandbox
@click.option("--trace", is_flag=True, help="Show the protocol's lines on stderr as they pass.")
@options.as_json
def command(name: str, trace: bool, as_json: bool, **shared: Any) -> None:
    """Test step by step that BOT keeps to the protocol. Exit 1 means that a step failed.

    Both rule sets are tried, unless --rules, --set or --config gives the rules.

    \b
    Examples:
      chinchon check mybot
      chinchon check "node bot.js" --config cup.yaml
    """
    flags = Flags(**shared)
    rules, conditions = flags.terms()
    table_size = load(flags.config, ConfigFile).value.table_size if flags.config else None
    if table_size and (problem := seats_problem(rules, table_size)):
        raise InputError(problem)
    given_rules = rules if flags.rules or flags.settings or flags.config else None
    (bot,) = find_bots([name])
    with hosting([bot], conditions) as (host, (snapshot,)):
        steps = checking(host, snapshot, given_rules, table_size, show_lines if trace else None)
        results = list(steps) if as_json else _print_steps(steps)
    passed = not any(step.fault for step in results)
    if as_json:
        print_json({"ok": passed, "bot": bot.name, "steps": results})
    else:
        _print_verdict(bot.name, results)
    raise SystemExit(0 if passed else 1)


def _print_steps(steps: Iterable[StepResult]) -> list[StepResult]:
    results = []
    for step in steps:
        results.append(step)
        mark, colour = _MARKS[step.status]
        detail = step.fault.rule if step.fault else step.detail
        click.echo(f"{styled(mark, fg=colour)}  {step.name:32}{detail}".rstrip())
    return results


def _print_verdict(name: str, results: list[StepResult]) -> None:
    """One slip often fails several steps, and is explained once."""
    explained = set()
    for step in results:
        if (fault := step.fault) and (slip := (fault.advice, fault.log[-80:])) not in explained:
            explained.add(slip)
            click.echo("\n" + fault_text(f'At "{step.name}"', fault))
    counts: Counter[str] = Counter(step.status for step in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in _MARKS if counts[status])
    click.echo(f"\n{name} {'fails' if counts['failed'] else 'passes'} the check: {tally}.")
