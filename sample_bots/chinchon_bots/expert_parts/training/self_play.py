"""Learning from many tables, played in step so that the networks work on large batches."""

import random
from typing import Final

import numpy as np
from msgspec.structs import replace

from chinchon_bots.expert_parts.beliefs import Beliefs
from chinchon_bots.expert_parts.features import describe
from chinchon_bots.expert_parts.judge import Judge
from chinchon_bots.expert_parts.network import sigmoid
from chinchon_bots.expert_parts.planes import by_suit
from chinchon_bots.expert_parts.reading import ANSWERS, Clues, read
from chinchon_bots.expert_parts.training.answers import answers
from chinchon_bots.expert_parts.training.learner import Examples, Learner, new_network
from chinchon_bots.expert_parts.training.table import Lessons, Table
from chinchon_bots.expert_parts.turn import Option, Setting, Turn
from chinchon_bots.outlook import ROW
from chinchon_protocol.rules import CLASSIC, SPANISH, Rules

# The rules, the seats, and how many tables play them.
TABLES: Final[list[tuple[Rules, int, int]]] = [
    (CLASSIC, 2, 100),
    (SPANISH, 2, 84),
    (CLASSIC, 3, 6),
    (SPANISH, 3, 6),
    (CLASSIC, 4, 16),
    (SPANISH, 4, 16),
    (CLASSIC, 6, 4),
    (replace(SPANISH, max_players=6, limit=70), 5, 4),
    (replace(SPANISH, deck=48, face_points=(10, 11, 12), max_loose_cards=1, close_at=5), 2, 5),
    (replace(CLASSIC, deck=48, lay_off="unless_clean", clean_close=-10, limit=200), 3, 4),
    (replace(CLASSIC, wild_ace=True, face_points=(8, 9, 10), chinchon_points=-50), 2, 5),
    (replace(CLASSIC, jokers=2, close_at=15, limit=50, max_turns=8), 2, 3),
    (replace(CLASSIC, close_at=0, clean_close=-25, chinchon_points=-100, max_turns=15), 2, 3),
]
_READER_WIDTHS: Final = (128, 96)
_VALUER_WIDTHS: Final = (192, 96)
_ENOUGH_TO_START: Final = 1000
_ASKED: Final = 0.3  # The share of readings that become examples.
_READER_BATCH: Final = 128
_VALUER_BATCH: Final = 1024
_VALUER_STEPS: Final = 2


class SelfPlay:
    def __init__(self, seed: int, start: Judge | None = None) -> None:
        self._rng = np.random.default_rng(seed)
        deals = random.Random(seed)
        self.tables = [
            Table(setting, players, deals)
            for rules, players, count in TABLES
            for setting in [Setting(rules, players)] * count
        ]
        start = start or self._untrained()
        self._reader, self._valuer = Learner(start.reader), Learner(start.valuer)
        self.judge = Judge(self._reader.average, self._valuer.average)
        self._readings = Examples(30_000, self._rng)
        self._values = Examples(500_000, self._rng)

    def play_turn(self, noise: float) -> None:
        """A turn at every table. `noise` is added to the values, so that near misses get tried."""
        turns = [table.start_turn() for table in self.tables]
        clues = Clues(turns)
        inputs = clues.inputs()
        beliefs = Beliefs(turns, clues, read(self.judge.reader, inputs))
        rivals = [(table, rival) for table in self.tables for rival in table.turn.rivals]
        for at in np.flatnonzero(self._rng.random(len(rivals)) < _ASKED):
            table, rival = rivals[at]
            table.ask(rival, inputs[at], clues.planes[at])
        lessons = Lessons()
        self._move(turns, [turn.draws() for turn in turns], beliefs, noise, lessons)
        self._move(turns, [table.discards() for table in self.tables], beliefs, noise, lessons)
        if lessons.values:
            self._values.add(np.array(lessons.features), np.array(lessons.values)[:, None])
        if lessons.questions:
            asked = np.array([question.inputs for question in lessons.questions])
            self._readings.add(asked, *map(by_suit, answers(lessons.questions)))

    def learn(self, rate: float) -> tuple[float, float]:
        """Improve both networks. Returns their mean squared errors."""
        if min(self._values.added, self._readings.added) < _ENOUGH_TO_START:
            return 0.0, 0.0
        inputs, truth, weights = (
            part.reshape(-1, part.shape[-1]) for part in self._readings.sample(_READER_BATCH)
        )
        misread = (sigmoid(self._reader.predict(inputs)) - truth) * weights
        self._reader.correct(misread, rate * 2)
        for _ in range(_VALUER_STEPS):
            features, values = self._values.sample(_VALUER_BATCH)
            errors = self._valuer.predict(features) + features[:, -1:] - values
            self._valuer.correct(errors, rate)
        return float(np.square(misread).mean()), float(np.square(errors).mean())

    def _move(
        self,
        turns: list[Turn],
        options: list[list[Option]],
        beliefs: Beliefs,
        noise: float,
        lessons: Lessons,
    ) -> None:
        features = describe(turns, options, beliefs)
        estimates = self.judge.values(features)
        values = estimates.tolist()
        tried = (estimates + noise * self._rng.standard_t(3, len(values))).tolist()
        end = 0
        for table, some in zip(self.tables, options, strict=True):
            start, end = end, end + len(some)
            at = tried.index(max(tried[start:end]), start)
            best = max(values[start:end])
            table.play(some[at - start][0], features[at].copy(), values[at], best, lessons)

    def _untrained(self) -> Judge:
        turns = [self.tables[0].start_turn()]
        clues = Clues(turns)
        inputs = clues.inputs()
        reader = new_network([inputs.shape[-1], *_READER_WIDTHS, ANSWERS * ROW], self._rng)
        beliefs = Beliefs(turns, clues, read(reader, inputs))
        features = describe(turns, [turns[0].draws()], beliefs)
        return Judge(reader, new_network([features.shape[-1], *_VALUER_WIDTHS, 1], self._rng))
