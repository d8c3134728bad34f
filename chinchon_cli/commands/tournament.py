from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from chinchon_bots import BUILT_INS
from chinchon_cli import options
from chinchon_cli.output import counted, print_json, say
from chinchon_cli.publishing import update_report
from chinchon_cli.running import admit, play_out
from chinchon_cli.standings_view import first_faults, print_standings, standings_json
from chinchon_cli.terms import Flags
from chinchon_referee.tournament.event import Event, seed_hash
from chinchon_referee.tournament.event_file import load_event
from chinchon_referee.tournament.results import default_folder
from chinchon_referee.tournament.session import open_session

_SAMPLE_MATCHES = 20


@click.command("tournament")
@click.argument("file", type=options.PATH)
@click.option("--dry-run", is_flag=True, help="Check the file and count its matches; start no bot.")
@click.option("--deals", type=options.DEALS, metavar="N", help="Deals per table.")
@options.rules
@options.seed
@options.clock
@options.no_sandbox
@options.workers
@options.out
@click.option("--no-report", is_flag=True, help="Do not write the web report at the end.")
@options.as_json
def command(
    file: Path,
    dry_run: bool,
    deals: int | None,
    out: Path | None,
    no_report: bool,
    as_json: bool,
    **shared: Any,
) -> None:
    """Run the event in FILE, or resume it. Only what is not stored yet is played.

    Results go to FILE's stem plus .results, beside it. Flags override the file.

    \b
    Examples:
      chinchon tournament cup.yaml --dry-run
      chinchon tournament cup.yaml
      chinchon tournament cup.yaml --deals 200 -j 8
    """
    flags = Flags(**shared)
    event = flags.applied_to(load_event(file, BUILT_INS), deals)
    out = out or default_folder(file)
    if dry_run:
        _forecast(event, out, (flags.cluster and flags.jobs) or flags.workers(), as_json)
        return
    with open_session(event, out, flags.pool()) as session:
        store = session.store
        admit(session)
        coordinator = session.schedule(session.lineups())
        say(f"SHA-256 of the seed: {seed_hash(store.info.seed)}")
        say(f"{coordinator.missing:,} of {store.scheduled:,} matches to play; results in {out}")
        play_out(session, coordinator)
        standings = store.standings()
        if as_json:
            timing = {
                "worker_seconds": round(coordinator.seconds, 3),
                "bot_start_seconds": round(coordinator.launch_seconds, 3),
            }
            print_json(standings_json(store, standings, coordinator.played) | timing)
        else:
            for fault in first_faults(store, standings):
                say(f"\n{fault}")
            say("")
            print_standings(store, standings)
        if not no_report:
            update_report(store, standings, out)


def _forecast(event: Event, out: Path, workers: int, as_json: bool) -> None:
    from chinchon_bots.greedy import GreedyBot
    from chinchon_referee.match.in_process import play_bots
    from chinchon_referee.tournament.forecast import forecast

    plan = forecast(event, out)
    samples = [
        play_bots([GreedyBot() for _ in range(event.table_size)], event.rules, deal=deal)
        for deal in range(_SAMPLE_MATCHES)
    ]
    decisions = sum(seat.decisions for r in samples for seat in r.outcome.seats) / len(samples)
    clock = event.conditions.clock
    match_ms = decisions * clock.move_ms + event.table_size * clock.bank_ms
    seconds = round(plan.to_play * match_ms / 1000 / workers)
    if as_json:
        print_json({"seconds_at_full_clock": seconds, "workers": workers} | asdict(plan))
        return
    click.echo(
        f"{event.name}: {counted(plan.bots, 'bot')}, {counted(plan.tables, 'table')}, "
        f"{counted(plan.matches, 'match', 'matches')}, {plan.to_play:,} still to play.\n"
        f"If every bot used its whole clock, at about {decisions:.0f} decisions a match, that "
        f"would take {_duration(seconds)} on {counted(workers, 'core')}."
    )
    for name, reason in plan.rejected.items():
        click.echo(f"{name} would not be scheduled: {reason}")
    if plan.skipped:
        click.echo(f"Skipped, as no bot: {', '.join(plan.skipped)}")


def _duration(seconds: int) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return counted(seconds, "second")
