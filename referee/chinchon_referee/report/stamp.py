"""Telling whether a report is up to date, without loading what writes one."""

import hashlib
from pathlib import Path
from typing import Final

import msgspec
from msgspec.structs import replace

from chinchon_referee.report.folder import stamp_of
from chinchon_referee.tournament.event import seed_hash
from chinchon_referee.tournament.results import Results

REPORT_FOLDER: Final = "report"


def stamp_for(results: Results) -> str:
    """Changes with the results. It is published, so it rests on the seed's hash alone."""
    info = replace(results.info, seed=seed_hash(results.info.seed))
    state = (info, [table.key for table in results.tables], results.stored_counts())
    return hashlib.sha256(msgspec.json.encode(state)).hexdigest()


def is_current(results: Results, folder: Path) -> bool:
    return (folder / "index.html").is_file() and stamp_of(folder) == stamp_for(results)
