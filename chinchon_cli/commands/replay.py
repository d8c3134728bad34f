import sys
from itertools import islice
from pathlib import Path

import click

from chinchon_cli import options
from chinchon_cli.output import say
from chinchon_cli.publishing import write_page
from chinchon_cli.telling import Narrator
from chinchon_protocol.notation import Dress
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import quoted
from chinchon_referee.teaching.as_script import script_of
from chinchon_referee.tournament.results import Results, StoredMatch, read_results
from chinchon_referee.tournament.transcript import stdin_of


@click.command("replay")
@options.results_folder
@click.argument("match_id", required=False, metavar="[ID]")
@click.option("--seat", metavar="SEAT", help="Show only what this seat could see.")
@click.option("--stdin-of", "sent_to", metavar="SEAT", help="Print the lines that it was sent.")
@click.option("--as-script", is_flag=True, help="Print it as a script for `chinchon script`.")
@click.option("--student", metavar="SEAT", help="With --as-script: leave this seat to --bot.")
@click.option("--logs", is_flag=True, help="Show what the bots printed.")
@options.html
@options.cards
def command(
    folder: Path,
    match_id: str | None,
    seat: str | None,
    sent_to: str | None,
    as_script: bool,
    student: str | None,
    logs: bool,
    html: Path | None,
    dress: Dress,
) -> None:
    """Tell a match stored in DIR, turn by turn.

    `chinchon export DIR` lists the ids; ID may be left out if DIR holds one match.
    A SEAT is its number, from 0, or its bot's name.

    \b
    Examples:
      chinchon match mybot greedy --deals 20 --out run
      chinchon replay run 3-0 --seat mybot
      chinchon replay run 3-0 --stdin-of mybot | python mybot/bot.py
      chinchon replay run 3-0 --as-script > lost.yaml
    """
    if student is not None and not as_script:
        raise click.UsageError("--student goes with --as-script")
    if as_script and (sent_to is not None or seat is not None or logs or html):
        raise click.UsageError("--as-script holds every seat: give it only --student and --cards")
    if sent_to is not None and (seat is not None or logs):
        raise click.UsageError("--stdin-of prints only protocol lines: leave out --seat and --logs")
    if html and (sent_to is not None or seat is not None or logs):
        raise click.UsageError("--html shows every seat and no logs: give it only --cards")
    with read_results(folder) as results:
        match = _only_match(results) if match_id is None else results.find(match_id)
        if html:
            write_page(results, match, html, dress)
            return
        if as_script:
            number = None if student is None else _seat_number(match, student)
            sys.stdout.buffer.write(script_of(match, dress, number).encode())
            return
        if sent_to is not None:
            _print_stdin(match, _seat_number(match, sent_to))
            return
        seen_by = None if seat is None else _seat_number(match, seat)
        click.echo(f"Match {match.id}: {_seating(match)}\n")
        Narrator(match.bots, dress, turns=True, seen_by=seen_by).tell_stored(match, logs)


def _only_match(results: Results) -> StoredMatch:
    matches = list(islice(results.matches(), 2))
    if not matches:
        raise InputError("no match is stored there yet")
    if len(matches) > 1:
        raise InputError(
            f"several matches are stored there: add an id, such as {matches[0].id}; "
            "`chinchon export` lists them"
        )
    return matches[0]


def _seat_number(match: StoredMatch, seat: str) -> int:
    for names in (list(map(str, range(len(match.bots)))), match.bots):
        if seat in names:
            return names.index(seat)
    raise InputError(f"this match has no seat {quoted(seat)}: {_seating(match)}")


def _seating(match: StoredMatch) -> str:
    return ", ".join(f"seat {number} is {name}" for number, name in enumerate(match.bots))


def _print_stdin(match: StoredMatch, seat: int) -> None:
    lines = stdin_of(match, seat)
    sys.stdout.buffer.writelines(lines)
    if not lines:
        say(f"{match.bots[seat]} was sent nothing, as it was never started.")
