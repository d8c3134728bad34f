import shlex
from pathlib import Path
from typing import Any

import click

from chinchon_cli import completing, options
from chinchon_cli.output import print_json
from chinchon_cli.publishing import write_page
from chinchon_cli.running import play_out
from chinchon_cli.standings_view import first_faults, print_standings, standings_json
from chinchon_cli.telling import Narrator, show_lines
from chinchon_cli.terms import Flags
from chinchon_protocol.notation import Dress
from chinchon_referee.tournament.export import exported
from chinchon_referee.tournament.pool import InlinePool
from chinchon_referee.tournament.session import open_session


@click.command("match")
@click.argument(
    "bots", nargs=-1, required=True, metavar="BOT BOT...", shell_complete=completing.bots
)
@click.option(
    "--deals", type=options.DEALS, metavar="N", help="Play N deals, each once per seat rotation."
)
@options.rules
@options.config
@options.seed
@options.clock
@options.no_clock
@options.no_sandbox
@options.workers
@options.out
@click.option("--turns", is_flag=True, help="Tell a single match turn by turn.")
@click.option("--logs", is_flag=True, help="Show what the bots of a single match printed.")
@click.option("--trace", is_flag=True, help="Show the protocol's lines on stderr as they pass.")
@options.html
@options.cards
@options.as_json
def command(
    bots: tuple[str, ...],
    deals: int | None,
    out: Path | None,
    turns: bool,
    logs: bool,
    trace: bool,
    html: Path | None,
    dress: Dress,
    as_json: bool,
    **shared: Any,
) -> None:
    """Play 2 to 6 bots at one table.

    A BOT is a built-in (random, greedy, lookahead, expert), a file, a folder, a zip or a quoted
    command. With no --deals, one match is played and told round by round.

    \b
    Examples:
      chinchon match greedy random
      chinchon match mybot.py greedy --deals 500 --rules spanish
      chinchon match "node bot.js --fast" random --seed 7 --trace
    """
    flags = Flags(**shared)
    if trace and flags.cluster:
        raise click.UsageError("--trace works only on this machine, without --cluster")
    if deals and (turns or logs or html):
        raise click.UsageError("--turns, --logs and --html are for a single match, without --deals")
    event = flags.one_table("match", bots, deals)
    inline = trace or not (deals or flags.cluster)
    with open_session(event, out, InlinePool if inline else flags.pool()) as session:
        session.admit()
        lineup = tuple(bot.name for bot in event.bots)
        coordinator = session.schedule([lineup], show_lines if trace else None)
        play_out(session, coordinator)
        store, seed = session.store, session.store.info.seed
        single = None if deals else store.match_at(store.tables[0], 0)
        standings = store.standings(ratings=False)
        if as_json:
            told = {"match": exported(single)} if single else {}
            print_json(standings_json(store, standings, coordinator.played) | {"seed": seed} | told)
        elif single:
            Narrator(single.bots, dress, turns).tell_stored(single, logs)
        else:
            print_standings(store, standings)
            for fault in first_faults(store, standings):
                click.echo(f"\n{fault}")
        if not as_json:
            click.echo(f"\nTo repeat this: --seed {shlex.quote(seed)}")
        if single and html:
            write_page(store, single, html, dress)
