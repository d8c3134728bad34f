from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.output import print_json
from chinchon_referee.tournament.export import exported
from chinchon_referee.tournament.results import read_results


@click.command("export")
@options.results_folder
@click.option("--full", is_flag=True, help="Add moves, showdowns, think times and logs.")
@click.option("--replaced", is_flag=True, help="Print the matches that no longer count instead.")
def command(folder: Path, full: bool, replaced: bool) -> None:
    """Print one JSON line for each match in DIR, in schedule order.

    \b
    Examples:
      chinchon export cup.results > cup.jsonl
      chinchon export cup.results | jq 'select(.faults != []) | .id'
    """
    with read_results(folder) as results:
        for match in results.replaced_matches() if replaced else results.matches():
            print_json(exported(match, full))
