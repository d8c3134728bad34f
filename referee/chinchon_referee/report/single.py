"""One match as one file, with the viewer in it."""

from pathlib import Path

from chinchon_protocol.notation import Dress
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable
from chinchon_referee.report.pages import context, render
from chinchon_referee.report.recording import recording
from chinchon_referee.report.secrecy import check_publishable, finished_deal
from chinchon_referee.tournament.results import Results, StoredMatch


def write_match(results: Results, match: StoredMatch, file: Path, dress: Dress = "french") -> None:
    check_publishable(results.info)
    if not finished_deal(results, match.table, match.position):
        raise InputError(
            f"the deal of match {match.id} is still to be played with the seats changed, and a "
            "page would show its cards. Finish the run first, or replay it in the terminal"
        )
    page = render("replay.html", **context(match.info, dress), embedded=[recording(match)])
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(page)
    except OSError as error:
        raise InputError(printable(f"cannot write {file}: {error.strerror}")) from None
