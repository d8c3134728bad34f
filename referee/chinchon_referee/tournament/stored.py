"""The stored form of an event and its matches. docs/results.md describes it."""

import hashlib
from collections.abc import Sequence
from typing import Final, NamedTuple

import msgspec
from msgspec import Struct

from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.settings import Clock, Limits
from chinchon_referee.game.dealing import seed_digest
from chinchon_referee.match.record import Outcome, Play, Record
from chinchon_referee.tournament.event import Format, Kind, Table

FORMAT_VERSION: Final = 1
APPLICATION_ID: Final = int.from_bytes(b"chin")
SCHEMA: Final = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE event (info TEXT NOT NULL);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    bots TEXT NOT NULL,
    digests TEXT NOT NULL,
    revision INTEGER NOT NULL,
    turn INTEGER  -- Its place in the schedule, or NULL once it is dropped or replaced.
);
CREATE TABLE matches (
    table_id INTEGER NOT NULL REFERENCES tables,
    position INTEGER NOT NULL,
    stalls INTEGER NOT NULL,
    seal BLOB NOT NULL,
    outcome BLOB NOT NULL,
    play BLOB NOT NULL,
    UNIQUE (table_id, position)
);
CREATE INDEX stalled ON matches (table_id, position, stalls) WHERE stalls != 0;
COMMIT;
"""


class Entrant(Struct, frozen=True):
    name: str
    digest: str
    command: str
    team: str = ""
    rejected: Fault | None = None  # Why a submission is not scheduled.


class EventInfo(Struct, frozen=True):
    """The event as it was last run. The seed is a secret until `seed_revealed`."""

    kind: Kind
    name: str
    format: Format
    rules: Rules
    clock: Clock
    limits: Limits
    hints: bool
    seed: str
    table_size: int
    matches_per_table: int
    tables_per_bot: int | None = None
    entrants: list[Entrant] = []
    skipped: list[str] = []  # What the submissions folder held that is no bot.
    resting: list[tuple[str, ...]] = []  # Tables of the design that wait for a dropped bot.
    schedule_seal: str = ""
    always_sandboxed: bool = True
    finished: bool = False
    seed_revealed: bool = False


class MatchRow(NamedTuple):
    position: int
    stalls: int  # See benching.py.
    seal: bytes
    outcome: bytes
    play: bytes

    def record(self) -> Record:
        return Record(decode_outcome(self.outcome), _decode_play(self.play))


encode = msgspec.msgpack.Encoder().encode
decode_outcome = msgspec.msgpack.Decoder(Outcome).decode
_decode_play = msgspec.msgpack.Decoder(Play).decode


def schedule_seal(info: EventInfo, tables: Sequence[Table]) -> str:
    """Catches an edit to which matches count."""
    counting = [(table.bots, table.digests, table.revision) for table in tables]
    return _keyed_hash(info.seed, (counting, info.matches_per_table)).hex()


def seal(seed: str, table: Table, position: int, outcome: bytes, play: bytes) -> bytes:
    """Binds a record to its bots and deal. It catches edits that still make a legal match."""
    return _keyed_hash(seed, (table.bots, table.digests, table.revision, position, outcome, play))


def _keyed_hash(seed: str, value: object) -> bytes:
    return hashlib.blake2b(encode(value), key=seed_digest(seed), digest_size=16).digest()
