"""Writing a results folder. One run at a time does, and each step is a transaction."""

import fcntl
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from chinchon_referee.bots.own_files import STORE_FILE
from chinchon_referee.errors import InputError, RefereeError
from chinchon_referee.files.suggest import printable
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import DamagedResults, Results, read_info
from chinchon_referee.tournament.stored import SCHEMA, EventInfo, MatchRow, schedule_seal


class Store(Results):
    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._db:
            yield

    def update_info(self, **changes: Any) -> None:
        self.info = replace(self.info, **changes)
        self._db.execute("DELETE FROM event")
        self._db.execute("INSERT INTO event VALUES (?)", (msgspec.json.encode(self.info).decode(),))

    def seal_schedule(self) -> None:
        self.update_info(schedule_seal=schedule_seal(self.info, self.tables))

    def set_schedule(
        self, lineups: Sequence[tuple[str, ...]], digests: Mapping[str, str], anew: Set[str]
    ) -> None:
        """A table keeps its matches unless a bot has changed or starts `anew`. None is deleted."""
        latest = {table.bots: table for table in self.every_table()}
        self._db.execute("UPDATE tables SET turn = NULL")
        for turn, bots in enumerate(lineups):
            hashes = tuple(digests[name] for name in bots)
            table = latest.get(bots)
            if table and table.digests == hashes and anew.isdisjoint(bots):
                self._db.execute("UPDATE tables SET turn = ? WHERE id = ?", (turn, table.id))
            else:
                self._db.execute(
                    "INSERT INTO tables (bots, digests, revision, turn) VALUES (?, ?, ?, ?)",
                    (
                        json.dumps(bots),
                        json.dumps(hashes),
                        table.revision + 1 if table else 0,
                        turn,
                    ),
                )
        self.__dict__.pop("tables", None)

    def add(self, table: Table, rows: Iterable[MatchRow]) -> None:
        self._db.executemany(
            "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?)", ((table.id, *row) for row in rows)
        )

    def remove(self, table: Table, positions: Iterable[int]) -> None:
        self._db.executemany(
            "DELETE FROM matches WHERE table_id = ? AND position = ?",
            ((table.id, position) for position in positions),
        )

    def positions(self, table: Table, among: range) -> set[int]:
        query = "SELECT position FROM matches WHERE table_id = ? AND position >= ? AND position < ?"
        return {row[0] for row in self._db.execute(query, (table.id, among.start, among.stop))}

    def stalls(self, table: Table) -> dict[int, int]:
        """By position, where there are any."""
        query = "SELECT position, stalls FROM matches WHERE table_id = ? AND stalls != 0"
        return dict(self._db.execute(query, (table.id,)))


@contextmanager
def open_store(folder: Path | None, new: EventInfo | None) -> Iterator[Store]:
    """The folder's store, or one that starts as `new`. With no folder, a store that is not kept."""
    path = folder / STORE_FILE if folder else Path()
    with ExitStack() as stack:
        if folder:
            stack.enter_context(_locked(folder))
        try:
            db = stack.enter_context(closing(sqlite3.connect(path if folder else "")))
            info = read_info(db, path)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute(f"PRAGMA synchronous = {'NORMAL' if folder else 'OFF'}")
            stack.callback(_leave_one_file, db)
            if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                db.executescript(SCHEMA)
            if (info := info or new) is None:
                raise InputError(printable(f"{folder}: no results are stored there"))
            yield Store(db, info)
        except sqlite3.OperationalError as error:
            raise RefereeError(
                printable(
                    f"cannot write the results in {folder or 'the temporary folder'}: {error}"
                )
            ) from None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise DamagedResults(printable(f"{path} cannot be read: {error}")) from None


def reveal_seed(folder: Path) -> None:
    """Record that the seed is public, after which the folder takes no further play."""
    with open_store(folder, None) as store, store.transaction():
        store.update_info(seed_revealed=True)


def changed_terms(stored: EventInfo, wanted: EventInfo) -> list[str]:
    """The differences that would make new matches unlike the stored ones."""
    if stored.kind != wanted.kind:
        return [f"they come from `chinchon {stored.kind}`"]
    changes = ["the seed differs"] if stored.seed != wanted.seed else []
    before, after = _terms(stored), _terms(wanted)
    for name, old in before.items():
        if old != after[name]:
            changes.append(f"{name} was {json.dumps(old)} and is now {json.dumps(after[name])}")
    return changes


def _terms(info: EventInfo) -> dict[str, Any]:
    terms = {
        f"{section}.{name}": value
        for section in ("rules", "clock", "limits")
        for name, value in asdict(getattr(info, section)).items()
    }
    del terms["limits.build_seconds"]
    return terms | {"hints": info.hints}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / STORE_FILE).exists():
            (folder / STORE_FILE).touch(0o600)  # It will hold the seed.
        lock = os.open(folder / "lock", os.O_CREAT | os.O_WRONLY, 0o600)
    except (PermissionError, FileExistsError, NotADirectoryError, FileNotFoundError) as error:
        raise InputError(printable(f"cannot keep results in {folder}: {error.strerror}")) from None
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(printable(f"{folder} is in use by another run")) from None
        yield
    finally:
        os.close(lock)


def _leave_one_file(db: sqlite3.Connection) -> None:
    """So that the store can be copied, or read from a read-only disk. A live reader prevents it."""
    with suppress(sqlite3.Error):
        db.rollback()
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
