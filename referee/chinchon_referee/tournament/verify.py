"""Checking stored matches against the seed and the rules, with no bots."""

import hashlib
from collections.abc import Iterator

import msgspec

from chinchon_referee.match.replay import difference
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import Results
from chinchon_referee.tournament.stored import MatchRow, schedule_seal, seal


class Verification:
    """Once `problems` is exhausted, `fingerprint` stands for all that counts in the standings."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._fingerprint = hashlib.sha256(msgspec.json.encode(results.info.rules))
        self.checked = 0
        self.counting = 0

    @property
    def fingerprint(self) -> str:
        return self._fingerprint.hexdigest()

    def problems(self) -> Iterator[str]:
        """Replaced matches are checked too."""
        results = self._results
        counting = {table.id for table in results.tables}
        for table in results.every_table():
            for row in results.rows(table):
                self.checked += 1
                if table.id in counting and row.position < results.info.matches_per_table:
                    self.counting += 1
                    self._fingerprint.update(row.seal)
                if problem := self._problem(table, row):
                    yield f"match {table.match_id(row.position)}: {problem}"
        if results.info.schedule_seal != schedule_seal(results.info, results.tables):
            yield "the choice of tables or deals that count has been changed since the last run"
        if results.info.finished and (missing := results.missing()):
            yield f"the run finished, but {missing} of its {results.scheduled} matches are missing"

    def _problem(self, table: Table, row: MatchRow) -> str | None:
        info = self._results.info
        try:
            record = row.record()
        except (msgspec.DecodeError, TypeError) as error:
            return f"its record cannot be read: {error}"
        if not len(record.outcome.seats) == len(table.bots) <= info.rules.max_players:
            return "it has the wrong number of seats"
        deal = table.deal(info.seed, row.position)
        if problem := difference(record, info.rules, deal, info.clock.per_match):
            return problem
        if row.seal != seal(info.seed, table, row.position, row.outcome, row.play):
            return "it has been changed since it was played"
        return None
