import io
import secrets
import shlex
import sys
from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from chinchon_cli import completing, options
from chinchon_cli.hosting import hosting
from chinchon_cli.output import print_table
from chinchon_cli.person import Person, Quit
from chinchon_cli.primer import KEYS, primer
from chinchon_cli.telling import YOU, Narrator
from chinchon_cli.terms import Flags, find_bots
from chinchon_protocol.notation import Dress
from chinchon_referee.bots.naming import with_distinct_names
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.errors import InputError
from chinchon_referee.files.rules import seats_problem
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.match.runner import Runner


@click.command("play")
@click.argument("rivals", nargs=-1, metavar="[BOT...]", shell_complete=completing.bots)
@options.rules
@options.config
@options.seed
@options.clock
@options.no_clock
@options.no_sandbox
@options.cards
def command(rivals: tuple[str, ...], dress: Dress, **shared: Any) -> None:
    """Play a match yourself against 1 to 5 bots (by default, greedy). Only they have a clock.

    \b
    Examples:
      chinchon play
      chinchon play expert mybot --rules spanish --cards spanish
    """
    flags = Flags(**shared)
    rules, conditions = flags.terms()
    bots = find_bots(rivals or ["greedy"])
    bots = with_distinct_names([replace(bots[0], name=YOU), *bots])[1:]  # No bot is called "You".
    names = [YOU, *(bot.name for bot in bots)]
    if problem := seats_problem(rules, len(names)):
        raise InputError(f"{problem}, counting yours")
    seed = flags.seed or secrets.token_hex(16)
    match = Match(rules, len(names), Deal(seed, "1"))
    narrator = Narrator(names, dress, turns=True, seen_by=0, at_table=True)
    _prepare_keyboard()
    click.echo(f"Chinchón: you against {', '.join(names[1:])}.\n")
    click.echo(f"{primer(rules, dress)}\n\n{KEYS}\n")
    with hosting(bots, conditions) as (host, snapshots):
        clock = conditions.clock.per_match
        person = Person(clock, dress, on_turn=lambda: host.suspend_all_but(None))

        def watch(match: Match, now: Round) -> None:
            person.watch(match, now)
            narrator(match, now)

        seats = [person, *(ProcessSeat(host, bot, bot.name) for bot in snapshots)]
        runner = Runner(match, seats, clock, watch)
        try:
            _play_rounds(runner, names)
            narrator.tell_result(runner.finish().outcome)
        except Quit:
            click.echo("You leave the table.")
    click.echo(f"\nTo play these cards again: --seed {shlex.quote(seed)}")


def _prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  Gives input() its arrow keys.


def _play_rounds(runner: Runner, names: list[str]) -> None:
    match = runner.match
    runner.start()
    if match.reason is None:
        for seat, fault in runner.faults.items():
            click.echo(f"{names[seat]} did not start, so it is not dealt in: {fault.rule}.\n")
    sheet: list[list[object]] = []
    while match.reason is None:
        showdown = runner.play_round().showdown
        if showdown is None:
            continue
        added = {hand.seat: f"{hand.points:+}" for hand in showdown.hands}
        sheet.append([match.rounds, *(added.get(seat, "") for seat in range(match.players))])
        if 0 in added or match.reason:  # Once the person is out, only the last sheet matters.
            click.echo()
            print_table([f">{name}" for name in ("Round", *names)], [*sheet, _totals(match)])


def _totals(match: Match) -> list[object]:
    cells: list[object] = ["Total"]
    for seat, total in enumerate(match.totals):
        out = "forfeit" if seat in match.forfeited else f"{total} out"
        cells.append(total if seat in match.playing else out)
    return cells
