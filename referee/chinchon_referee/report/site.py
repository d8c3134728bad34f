"""Writing the whole site."""

import shutil
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Final, NamedTuple

from msgspec import Struct

from chinchon_protocol.notation import Dress
from chinchon_referee.errors import InputError
from chinchon_referee.report import pages
from chinchon_referee.report.folder import replacing
from chinchon_referee.report.highlights import highlights
from chinchon_referee.report.recording import recording
from chinchon_referee.report.secrecy import check_publishable, public_fault
from chinchon_referee.report.selection import ChosenDeal, Selection, in_turns
from chinchon_referee.report.stamp import stamp_for
from chinchon_referee.report.survey import THINK_EDGES_MS, Survey
from chinchon_referee.stats.standings import Standings
from chinchon_referee.tournament.event import seed_hash
from chinchon_referee.tournament.results import Results

_MOST_IN_HEAT_MAP: Final = 64  # Keeps the first page under 1 MB.


class Contents(Struct, frozen=True):
    """What goes into a report. The defaults are safe to publish."""

    replays: int | None = None  # The most matches; None for the default selection.
    with_logs: bool = False
    with_seed: bool = False
    dress: Dress = "french"


class Written(NamedTuple):
    page: Path
    matches: int
    replays: int


def write_site(
    results: Results, folder: Path, contents: Contents, standings: Standings | None = None
) -> Written:
    info = results.info
    check_publishable(info)
    if contents.with_seed and not info.seed_revealed:
        raise InputError("the seed must be recorded as revealed before a page shows it")
    with replacing(folder, stamp_for(results)) as site:
        standings = standings or results.standings()
        survey = Survey(results, contents.with_logs)
        selection = Selection(results, survey, contents.replays)
        shutil.copytree(pages.STATIC, site / "assets", copy_function=shutil.copyfile)
        (site / "assets").chmod(site.stat().st_mode)  # The package's own may be read-only.
        (site / "replays").mkdir()
        for deal_id, deal in selection.deals.items():
            script = _deal_script(results, deal, contents.with_logs)
            (site / "replays" / f"{deal_id}.js").write_bytes(script)
        (site / "bots").mkdir()
        for name, page in _pages(results, standings, survey, selection, contents):
            (site / name).write_bytes(page)
    return Written(folder / "index.html", standings.matches, selection.matches)


def _deal_script(results: Results, deal: ChosenDeal, with_logs: bool) -> bytes:
    """A script, as a page opened from disk may load one but cannot fetch JSON."""
    matches = (results.match_at(deal.table, position) for position in deal.positions)
    recordings = [recording(match, with_logs) for match in matches if match]
    return b"receiveDeal(%b);\n" % pages.script_json(recordings)


def _pages(
    results: Results, standings: Standings, survey: Survey, selection: Selection, contents: Contents
) -> Iterator[tuple[str, bytes]]:
    info, rows = results.info, standings.standings
    played = [row for row in rows if row.matches]
    by_rating = standings.ranked_by == "rating" and bool(played)
    shared: dict[str, Any] = pages.context(info, contents.dress) | {
        "standings": standings,
        "selection": selection,
        "with_logs": contents.with_logs,
        "scheduled": results.scheduled,
        "table_size": info.table_size,
        "entrants": {entrant.name: (entrant.digest, entrant.team) for entrant in info.entrants},
        "rejected": {
            entrant.name: public_fault(entrant.rejected, contents.with_logs)
            for entrant in info.entrants
            if entrant.rejected
        },
        "format": info.format.replace("_", " ") if info.kind == "tournament" else "one table",
    }

    def page(template: str, **values: Any) -> bytes:
        return pages.render(template, **shared, **values)

    surveys = [survey.bots[row.name] for row in rows]
    chinchones = in_turns(bot.chinchones for bot in surveys)
    names = [row.name for row in played]
    neighbours = chain(pairwise(names), pairwise(reversed(names)))
    yield (
        "index.html",
        page(
            "index.html",
            by_rating=by_rating,
            axis=pages.rating_axis(played) if by_rating else pages.SCORE_AXIS,
            mapped=played[:_MOST_IN_HEAT_MAP],
            highlights=highlights(results, selection, chinchones, neighbours),
        ),
    )
    yield "replays.html", page("replays.html")
    yield "replay.html", page("replay.html", embedded=None)
    yield (
        "event.html",
        page(
            "event.html",
            clock=pages.options_of(info.clock),
            limits=pages.options_of(info.limits),
            hints=info.hints,
            sandboxed=info.always_sandboxed,
            tables=len(results.tables),
            matches_per_table=info.matches_per_table,
            seed_hash=seed_hash(info.seed),
            seed=info.seed if contents.with_seed else None,
        ),
    )
    for row, bot in zip(rows, surveys, strict=True):
        yield (
            pages.bot_file(row.name),
            page(
                "bot.html",
                row=row,
                bot=bot,
                think_edges=THINK_EDGES_MS,
                move_ms=info.clock.move_ms,
                highlights=highlights(results, selection, bot.chinchones),
            ),
        )
    for name in shared["rejected"]:
        yield pages.bot_file(name), page("rejected.html", name=name)
