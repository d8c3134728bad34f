import shlex
from pathlib import Path
from typing import Any

import click

from chinchon_cli import completing, options
from chinchon_cli.output import counted, print_json, progress_bar
from chinchon_cli.standings_view import first_faults, standings_json
from chinchon_cli.terms import Flags
from chinchon_referee.stats.sprt import Sprt
from chinchon_referee.tournament.sequential import play_until_verdict
from chinchon_referee.tournament.session import open_session

_EXIT_CODES = {"better": 0, "not_better": 1, None: 3}


@click.command("sprt")
@click.argument("new", shell_complete=completing.bots)
@click.argument("old", shell_complete=completing.bots)
@click.option("--elo0", default=0.0, help="A lead that counts as no better (0).")
@click.option("--elo1", default=20.0, help="A lead that counts as better (20).")
@click.option("--alpha", default=0.05, help="The chance of a false 'better' (0.05).")
@click.option("--beta", default=0.05, help="The chance of a false 'not better' (0.05).")
@click.option(
    "--max-deals", type=options.DEALS, default=20_000, metavar="N", help="Give up here (20000)."
)
@options.rules
@options.config
@options.seed
@options.clock
@options.no_sandbox
@options.workers
@options.out
@options.as_json
def command(
    new: str,
    old: str,
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    max_deals: int,
    out: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Play paired deals until NEW is shown better than OLD (exit 0) or not (exit 1).

    Exit 3 means that --max-deals came first.

    \b
    Examples:
      chinchon sprt v2.py v1.py
      chinchon sprt v2.py v1.py --elo1 5 --rules spanish
    """
    flags = Flags(**shared)
    test = Sprt(elo0, elo1, alpha, beta)
    event = flags.one_table("sprt", (new, old), max_deals)
    names = tuple(bot.name for bot in event.bots)
    with open_session(event, out, flags.pool()) as session:
        session.admit()
        coordinator = session.schedule([names])
        with progress_bar("Deals") as update:
            play_until_verdict(session, coordinator, test, lambda: update(test.deals, max_deals))
        store = session.store
        standings = store.standings()
        if as_json:
            figures = ("verdict", "deals", "llr", "lower", "upper", "score", "elo")
            played = min(coordinator.played, standings.matches)
            print_json(
                standings_json(store, standings, played)
                | {name: getattr(test, name) for name in figures}
                | {"verdict": test.verdict or "undecided", "seed": store.info.seed}
            )
        else:
            verdict = {"better": "is better than", "not_better": "is not better than"}.get(
                test.verdict or "", "is not yet shown better or no better than"
            )
            click.echo(
                f"{names[0]} {verdict} {names[1]}, after {counted(test.deals, 'deal')}.\n"
                f"Score {test.score:.3f}, about {test.elo:+.0f} Elo.\n"
                f"Log-likelihood ratio of {elo1:+g} against {elo0:+g} Elo: {test.llr:.2f} "
                f"(the test stops at {test.lower:.2f} or {test.upper:.2f})."
            )
            for fault in first_faults(store, standings):
                click.echo(f"\n{fault}")
            click.echo(f"\nTo repeat this: --seed {shlex.quote(store.info.seed)}")
    raise SystemExit(_EXIT_CODES[test.verdict])
