import sys
from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.output import print_json
from chinchon_cli.standings_view import (
    first_faults,
    print_details,
    print_standings,
    standings_json,
    standings_rows,
)
from chinchon_referee.tournament.export import csv_text
from chinchon_referee.tournament.results import read_results


@click.command("standings")
@options.results_folder
@click.option("--details", is_flag=True, help="Add play figures, head to head, and faults.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
@options.as_json
def command(folder: Path, details: bool, as_csv: bool, as_json: bool) -> None:
    """Show the standings of the results in DIR, also while its run is live.

    \b
    Examples:
      chinchon standings cup.results --details
      chinchon standings cup.results --csv > cup.csv
    """
    if as_csv and as_json:
        raise click.UsageError("give --csv or --json, not both")
    with read_results(folder) as results:
        standings = results.standings()
        if as_json:
            print_json(standings_json(results, standings, played=0))
        elif as_csv:
            sys.stdout.buffer.write(csv_text(standings_rows(results, standings)).encode())
        else:
            print_standings(results, standings)
            if details:
                print_details(standings)
                for fault in first_faults(results, standings):
                    click.echo(f"\n{fault}")
