"""Web pages as a side product of other commands, which import the report only when they use it."""

import sys
from pathlib import Path

from chinchon_cli.output import say
from chinchon_protocol.notation import Dress
from chinchon_referee.errors import InputError
from chinchon_referee.match.replay import BrokenRecord
from chinchon_referee.stats.standings import Standings
from chinchon_referee.tournament.results import Results, StoredMatch


def update_report(results: Results, standings: Standings, folder: Path) -> None:
    """The event is played and stored by now, so a report that fails is only a warning."""
    from chinchon_referee.report.stamp import REPORT_FOLDER, is_current

    sys.stdout.flush()
    site = folder / REPORT_FOLDER
    try:
        if not is_current(results, site):
            from chinchon_referee.report.site import Contents, write_site

            write_site(results, site, Contents(), standings)
    except (InputError, BrokenRecord, OSError) as error:
        say(f"\nNo report was written: {error}. The results are stored; try `chinchon report`.")
    else:
        say(f"\nReport: {site / 'index.html'}")


def write_page(results: Results, match: StoredMatch, file: Path, dress: Dress) -> None:
    from chinchon_referee.report.single import write_match

    write_match(results, match, file, dress)
    say(f"Replay: {file}")
