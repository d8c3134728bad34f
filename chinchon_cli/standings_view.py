"""Standings as text, JSON and CSV, and faults as their authors need to see them."""

import textwrap
from collections.abc import Iterator
from typing import Any, get_args

import click
from msgspec.structs import asdict

from chinchon_cli.output import counted, print_table
from chinchon_referee.bots.faults import Fault, FaultKind
from chinchon_referee.stats.standings import Row, Standings
from chinchon_referee.tournament.event import seed_hash
from chinchon_referee.tournament.results import Results

_LOG_LINES_SHOWN = 12


def standings_json(results: Results, standings: Standings, played: int) -> dict[str, Any]:
    info = results.info
    return asdict(standings) | {
        "played": played,
        "scheduled": results.scheduled,
        "name": info.name,
        "seed_hash": seed_hash(info.seed),
        "rejected": [
            {"name": entrant.name, "reason": entrant.rejected.rule, "fault": entrant.rejected}
            for entrant in info.entrants
            if entrant.rejected
        ],
        "skipped": info.skipped,
    }


def standings_rows(results: Results, standings: Standings) -> Iterator[list[object]]:
    """For a spreadsheet: a heading, then a row per entrant."""
    fields = [field for field in Row.__struct_fields__ if field != "faults"]
    kinds = get_args(FaultKind)
    yield [*fields, *(f"{kind}_faults" for kind in kinds), "not_scheduled_because"]
    for row in standings.standings:
        yield [*(getattr(row, f) for f in fields), *(row.faults.get(k, 0) for k in kinds), ""]
    for entrant in results.info.entrants:
        if entrant.rejected:
            cells = [entrant.name if field == "name" else "" for field in (*fields, *kinds)]
            yield [*cells, entrant.rejected.rule]


def print_standings(results: Results, standings: Standings) -> None:
    info = results.info
    matches = counted(standings.matches, "match", "matches")
    if standings.matches < results.scheduled:
        matches = f"{standings.matches:,} of {results.scheduled:,} matches so far"
    click.echo(f"{info.name}: {matches}, ranked by {standings.ranked_by}\n")
    print_table(
        [">#", "Bot", ">Score", "95% interval", ">Rating", "Ranks", ">Won", ">Of", "Faults"],
        (
            [
                row.rank,
                row.name,
                f"{row.score:.3f}",
                f"{row.low:.3f}-{row.high:.3f}",
                f"{row.rating:.0f}",
                "-".join(map(str, sorted({row.best_rank, row.worst_rank}))),
                row.wins,
                row.matches,
                ", ".join(f"{count} {kind}" for kind, count in row.faults.items()),
            ]
            for row in standings.standings
        ),
    )
    for entrant in info.entrants:
        if entrant.rejected:
            click.echo(f"-  {entrant.name}  not scheduled: {entrant.rejected.rule}")
    notes = standings.notes + (
        [f"Skipped, as no bot: {', '.join(info.skipped)}"] * bool(info.skipped)
    )
    if notes:
        click.echo("\n" + "\n".join(notes))


def print_details(standings: Standings) -> None:
    rows = standings.standings
    click.echo("\nPlay")
    print_table(
        ["Bot", ">Points/round", ">Closes", ">Chinchones", ">Think ms", ">Slowest ms", ">Unplayed"],
        (
            [
                row.name,
                f"{row.points_per_round:.1f}",
                f"{row.close_rate:.0%}",
                row.chinchones,
                f"{row.think_ms:.2f}",
                f"{row.slowest_ms:.1f}",
                row.unplayed,
            ]
            for row in rows
        ),
    )
    click.echo("\nHead to head: how often the row finished ahead of the column")
    duels = [[standings.head_to_head[row.name].get(rival.name) for rival in rows] for row in rows]
    print_table(
        [">", "Bot", *(f">{number}" for number in range(1, len(rows) + 1))],
        (
            [
                number,
                row.name,
                *(f"{duel.score:.2f}" if duel else "-" for duel in duels[number - 1]),
            ]
            for number, row in enumerate(rows, 1)
        ),
    )


def first_faults(results: Results, standings: Standings) -> Iterator[str]:
    """One example of each kind of fault of each bot, and why submissions were rejected."""
    wanted = {(row.name, kind) for row in standings.standings for kind in row.faults}
    for table in results.tables:
        if not any(name in table.bots for name, _ in wanted):
            continue
        for position, outcome in results.outcomes(table):
            for name, seat in zip(table.seated(position), outcome.seats, strict=True):
                if seat.fault and (name, seat.fault.kind) in wanted:
                    wanted.remove((name, seat.fault.kind))
                    yield fault_text(f"{name}, in match {table.match_id(position)}", seat.fault)
    for entrant in results.info.entrants:
        if entrant.rejected:
            yield fault_text(entrant.name, entrant.rejected)


def fault_text(who: str, fault: Fault) -> str:
    parts = {
        "sent": fault.request,
        "got": fault.reply,
        "exit": "" if fault.exit_status is None else str(fault.exit_status),
        "log": "\n".join(fault.log.splitlines()[-_LOG_LINES_SHOWN:]),
        "fix": textwrap.fill(fault.advice, 72, break_on_hyphens=False, break_long_words=False),
    }
    lines = [f"{who}: {fault.kind} fault: {fault.rule}"]
    for label, text in parts.items():
        if text:
            lines.append(f"  {label + ':':6}" + text.replace("\n", "\n" + " " * 8))
    return "\n".join(lines)
