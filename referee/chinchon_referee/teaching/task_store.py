"""The results of checks, exercises and practice, kept beside the matches.

A result is found by the student, the digest of their bot and a hash of all else that decides it.
"""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final, TypeVar

import msgspec

from chinchon_referee.bots.program import Program
from chinchon_referee.errors import InputError, RefereeError
from chinchon_referee.files.suggest import printable

TASKS_FILE: Final = "tasks.sqlite"
_SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS results (
    student TEXT, digest TEXT, task TEXT, result TEXT NOT NULL, PRIMARY KEY (student, digest, task)
)"""

T = TypeVar("T")


def task_key(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


class TaskStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def done(self, bot: Program) -> set[str]:
        query = "SELECT task FROM results WHERE student = ? AND digest = ?"
        return {key for (key,) in self._db.execute(query, (bot.name, bot.digest))}

    def get(self, bot: Program, key: str, kind: type[T]) -> T:
        query = "SELECT result FROM results WHERE student = ? AND digest = ? AND task = ?"
        (result,) = self._db.execute(query, (bot.name, bot.digest, key)).fetchone()
        return msgspec.json.decode(result, type=kind)

    def add(self, bot: Program, results: Mapping[str, object]) -> None:
        rows = (
            (bot.name, bot.digest, key, msgspec.json.encode(result).decode())
            for key, result in results.items()
        )
        with self._db:
            self._db.executemany("INSERT INTO results VALUES (?, ?, ?, ?)", rows)


@contextmanager
def open_tasks(folder: Path) -> Iterator[TaskStore]:
    """The caller holds the folder's lock."""
    path = folder / TASKS_FILE
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as db:
            db.execute(_SCHEMA)
            yield TaskStore(db)
    except sqlite3.OperationalError as error:
        raise RefereeError(printable(f"cannot write the results in {folder}: {error}")) from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise InputError(
            printable(f"the results in {folder} cannot be read: {error}. ")
            + f"If {TASKS_FILE} is damaged, delete it to run the checks and exercises again"
        ) from None
