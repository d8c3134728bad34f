"""What a run would play, found without starting a bot or writing to its folder."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct

from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.tournament.event import Event
from chinchon_referee.tournament.results import NoResults, read_results
from chinchon_referee.tournament.session import check_terms, entrants, tables_for


class Forecast(Struct):
    bots: int
    tables: int
    matches: int
    to_play: int
    rejected: dict[str, str]
    skipped: Sequence[str]


def forecast(event: Event, out: Path) -> Forecast:
    """Supposes that every submission which unpacks will also build and start."""
    with ExitStack() as stack:
        results = None
        with suppress(NoResults):
            results = stack.enter_context(read_results(out))
            check_terms(event, results.info, out)
        field = entrants(event, out, stack.enter_context(temporary_workspace()))
        lineups = tables_for(event, field.bots, results)
        matches = to_play = len(lineups) * event.matches_per_table
        if results:
            digests = {bot.name: bot.digest for bot in field.bots}
            latest = {table.bots: table for table in results.every_table()}
            counts = results.stored_counts(event.matches_per_table)
            for table in filter(None, map(latest.get, lineups)):
                if table.digests == tuple(digests[name] for name in table.bots):
                    to_play -= counts.get(table.id, 0)
    rejected = {e.name: e.rejected.rule for e in field.rejected if e.rejected}
    return Forecast(len(field.bots), len(lineups), matches, to_play, rejected, field.skipped)
