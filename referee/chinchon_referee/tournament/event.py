"""What is to be played, and the table and match names that follow from it."""

import hashlib
import json
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct

from chinchon_protocol.rules import Rules
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.game.dealing import Deal
from chinchon_referee.tournament.seating import seat_order

MAX_BOTS: Final = 1000
MAX_DEALS: Final = 1_000_000
SAFE_SEED_LENGTH: Final = 20
SHORT_SEED: Final = (
    f"with `submissions`, a seed needs {SAFE_SEED_LENGTH} characters or more, as entrants could "
    "guess a shorter one; leave it out for a secret one"
)

Kind = Literal["match", "sprt", "tournament", "grade"]
Format = Literal["round_robin", "gauntlet"]


class Event(Struct, frozen=True):
    kind: Kind
    name: str
    rules: Rules
    conditions: Conditions
    seed: str | None  # None: the stored one, or else a new secret.
    bots: list[Program]
    table_size: int
    matches_per_table: int
    format: Format = "round_robin"
    tables_per_bot: int | None = None
    submissions: Path | None = None


class Table(Struct, frozen=True):
    """Bots that meet. Its matches are numbered by position: each deal's rotations in turn."""

    id: int  # The store's own number, which differs between runs.
    bots: tuple[str, ...]
    digests: tuple[str, ...]
    revision: int  # How often a changed bot has had it replayed.
    key: str
    shares_deals: bool  # With every other table of its event.

    def deal_number(self, position: int) -> int:
        return position // len(self.bots) + 1

    def rotation(self, position: int) -> int:
        return position % len(self.bots)

    def order(self, position: int) -> tuple[int, ...]:
        """Which of the table's bots takes each seat."""
        mix = 0 if self.shares_deals or len(self.bots) == 2 else int(self.key, 16)
        return seat_order(len(self.bots), self.deal_number(position), self.rotation(position), mix)

    def seated(self, position: int) -> list[str]:
        return [self.bots[index] for index in self.order(position)]

    def deal_id(self, position: int) -> str:
        return f"{self.key}-{self.deal_number(position)}"

    def match_id(self, position: int) -> str:
        return f"{self.deal_id(position)}-{self.rotation(position)}"

    def deal(self, seed: str, position: int) -> Deal:
        number = str(self.deal_number(position))
        name = f"{table_name(self.bots, self.revision)}/{number}"
        return Deal(seed, number if self.shares_deals else name)


def table_name(bots: tuple[str, ...], revision: int) -> str:
    return f"{json.dumps(bots, separators=(',', ':'))}/{revision}"


def table_key(bots: tuple[str, ...], revision: int) -> str:
    return hashlib.sha256(table_name(bots, revision).encode()).hexdigest()[:12]


def seed_hash(seed: str) -> str:
    """What entrants are shown before play: `printf %s SEED | sha256sum` gives the same."""
    return hashlib.sha256(seed.encode()).hexdigest()
