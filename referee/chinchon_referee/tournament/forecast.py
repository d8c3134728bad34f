"""What a run would play, found without starting a bot or writing to its folder."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct

from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.tournament.event import Event
from chinchon_referee.tournament.results import NoResults, read_results
from chinchon_referee.tournament.session import check_terms, entrants, tables_for, to_play


class Forecast(Struct):
    bots: int
    tables: int
    matches: int
    to_play: int
    rejected: dict[str, str]
    skipped: Sequence[str]


def forecast(event: Event, out: Path) -> Forecast:
    """Supposes that every submission which unpacks will also start, unless it failed to before."""
    with ExitStack() as stack:
        results = None
        with suppress(NoResults):
            results = stack.enter_context(read_results(out))
            check_terms(event, results.info, out)
        stored = results.info.entrants if results else []
        field = entrants(event, out, stack.enter_context(temporary_workspace()))
        failed = {(e.name, e.digest): e for e in stored if e.rejected}
        field.rejected += filter(None, (failed.get((b.name, b.digest)) for b in field.bots))
        bots = [bot for bot in field.bots if (bot.name, bot.digest) not in failed]
        lineups = tables_for(event, bots, results)
        matches = left = len(lineups) * event.matches_per_table
        if results:
            left = sum(to_play(results, lineups, bots, event.matches_per_table).values())
    rejected = {e.name: e.rejected.rule for e in field.rejected if e.rejected}
    return Forecast(len(bots), len(lineups), matches, left, rejected, field.skipped)
