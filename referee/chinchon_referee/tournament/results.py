"""Reading a results folder, while a run is live too."""

import json
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Struct

from chinchon_referee.bots.own_files import STORE_FILE
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.game.dealing import Deal
from chinchon_referee.match.record import Outcome, Record
from chinchon_referee.match.replay import BrokenRecord, Listener, replay
from chinchon_referee.match.runner import Watcher
from chinchon_referee.stats.standings import Standings, Tally
from chinchon_referee.tournament.event import Table, table_key
from chinchon_referee.tournament.stored import (
    APPLICATION_ID,
    FORMAT_VERSION,
    EventInfo,
    MatchRow,
    decode_outcome,
)

_ROW = "position, stalls, seal, outcome, play"


class NoResults(InputError):
    """Nothing is stored in the folder."""


class DamagedResults(InputError):
    """The store is there, but cannot be read whole."""


class StoredMatch(Struct, frozen=True):
    info: EventInfo
    table: Table
    position: int
    record: Record

    @property
    def id(self) -> str:
        return self.table.match_id(self.position)

    @property
    def bots(self) -> list[str]:
        """Names by seat."""
        return self.table.seated(self.position)

    @property
    def deal(self) -> Deal:
        return self.table.deal(self.info.seed, self.position)

    def replay(self, watch: Watcher | None = None, listen: Listener | None = None) -> None:
        replay(self.record, self.info.rules, self.deal, self.info.clock.per_match, watch, listen)


class Results:
    """Unless a method says otherwise, it covers only the matches that count today."""

    def __init__(self, db: sqlite3.Connection, info: EventInfo) -> None:
        self._db = db
        self.info = info

    @cached_property
    def tables(self) -> list[Table]:
        """In schedule order."""
        return self._read_tables("WHERE turn IS NOT NULL ORDER BY turn")

    def every_table(self) -> list[Table]:
        """Dropped and replaced ones too, oldest first."""
        return self._read_tables("ORDER BY id")

    @property
    def scheduled(self) -> int:
        return len(self.tables) * self.info.matches_per_table

    def stored_counts(self, matches_per_table: int | None = None) -> dict[int, int]:
        """Matches stored, by table id."""
        return dict(
            self._db.execute(
                "SELECT table_id, count(*) FROM matches WHERE position < ? GROUP BY table_id",
                (matches_per_table or self.info.matches_per_table,),
            )
        )

    def missing(self) -> int:
        counts = self.stored_counts()
        return self.scheduled - sum(counts.get(table.id, 0) for table in self.tables)

    def outcomes(self, table: Table, start: int = 0) -> Iterator[tuple[int, Outcome]]:
        """A table's outcomes by position. Far quicker than whole records."""
        rows = self._db.execute(
            "SELECT position, outcome FROM matches "
            "WHERE table_id = ? AND position >= ? AND position < ? ORDER BY position",
            (table.id, start, self.info.matches_per_table),
        )
        with closing(rows):
            for position, outcome in rows:
                yield position, decode_outcome(outcome)

    def standings(self, ratings: bool = True) -> Standings:
        tally = Tally([entrant.name for entrant in self.info.entrants if not entrant.rejected])
        for table in self.tables:
            size = len(table.bots)
            for _, deal in groupby(self.outcomes(table), lambda match: match[0] // size):  # noqa: B023
                tally.add_deal([(table.seated(position), outcome) for position, outcome in deal])
        return tally.standings(ratings)

    def rows(self, table: Table) -> Iterator[MatchRow]:
        """All that is stored for a table, whether or not it counts today."""
        query = f"SELECT {_ROW} FROM matches WHERE table_id = ? ORDER BY position"
        return map(MatchRow._make, self._db.execute(query, (table.id,)))

    def match_at(self, table: Table, position: int) -> StoredMatch | None:
        query = f"SELECT {_ROW} FROM matches WHERE table_id = ? AND position = ?"
        row = self._db.execute(query, (table.id, position)).fetchone()
        return row and StoredMatch(self.info, table, position, MatchRow(*row).record())

    def matches(self) -> Iterator[StoredMatch]:
        """In schedule order: by deal, then table, then rotation."""
        tables = {table.id: table for table in self.tables}
        for table_id, position in self._db.execute(
            "SELECT id, position FROM matches JOIN tables ON id = table_id "
            "WHERE turn IS NOT NULL AND position < ? ORDER BY position / ?, turn, position",
            (self.info.matches_per_table, self.info.table_size),
        ):
            if match := self.match_at(tables[table_id], position):
                yield match

    def replaced_matches(self) -> Iterator[StoredMatch]:
        """Those of changed or dropped bots, and those past a lowered number of deals."""
        counting = {table.id for table in self.tables}
        for table in self.every_table():
            for row in self.rows(table):
                if table.id not in counting or row.position >= self.info.matches_per_table:
                    yield StoredMatch(self.info, table, row.position, row.record())

    def find(self, match_id: str) -> StoredMatch:
        """A match by its id, replaced ones too. The table's part may be cut short if unique."""
        parts = re.fullmatch(r"(?:([0-9a-f]+)-)?(\d{1,9})-(\d)", match_id.strip().lower())
        if parts:
            key, deal, rotation = parts[1], int(parts[2]), int(parts[3])
            named = [t for t in self.every_table() if t.key.startswith(key)] if key else self.tables
            if len(named) == 1 and rotation < (size := len(named[0].bots)):
                position = (deal - 1) * size + rotation
                if match := self.match_at(named[0], position):
                    return match
        example = f", such as {self.tables[0].match_id(0)}" if self.tables else ""
        raise InputError(
            f"no stored match has the id {quoted(match_id)}; `chinchon export` lists ids{example}"
        )

    def _read_tables(self, which: str) -> list[Table]:
        shared = self.info.kind != "tournament"
        tables = []
        query = f"SELECT id, bots, digests, revision FROM tables {which}"
        for number, names, digests, revision in self._db.execute(query):
            bots, hashes = (tuple(map(sys.intern, json.loads(text))) for text in (names, digests))
            tables.append(Table(number, bots, hashes, revision, table_key(bots, revision), shared))
        return tables


@contextmanager
def read_results(folder: Path) -> Iterator[Results]:
    """One consistent view of the folder, which may also be named by its event's file."""
    folder = results_folder(folder)
    path = folder / STORE_FILE
    if not path.is_file():
        raise NoResults(printable(f"{folder}: no results are stored there"))
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.execute("BEGIN")
            info = read_info(db, path)
            if info is None:
                raise NoResults(printable(f"{folder}: no results are stored there yet"))
            yield Results(db, info)
    except (sqlite3.Error, msgspec.DecodeError, json.JSONDecodeError, BrokenRecord) as error:
        raise DamagedResults(printable(f"{path} cannot be read: {error}")) from None


def read_info(db: sqlite3.Connection, path: Path) -> EventInfo | None:
    """None for a store that has not been set up."""
    if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return None
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(printable(f"{path} is not a chinchon results store"))
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
        raise InputError(
            printable(f"{path} has format {version}, and this chinchon reads {FORMAT_VERSION}")
            + ": upgrade chinchon"
        )
    row = db.execute("SELECT info FROM event").fetchone()
    return msgspec.json.decode(row[0], type=EventInfo) if row else None


def results_folder(named: Path) -> Path:
    """The folder that a user means by naming it, its store, or its event's file."""
    if named.name == STORE_FILE:
        return named.parent
    return default_folder(named) if named.is_file() else named


def default_folder(event_file: Path) -> Path:
    return event_file.with_name(f"{event_file.stem}.results")
