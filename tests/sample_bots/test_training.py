import numpy as np
import pytest
from msgspec.structs import replace

from chinchon_bots.expert_parts.judge import load_judge
from chinchon_bots.expert_parts.stakes import Stakes, chance_to_outlast
from chinchon_bots.expert_parts.training import self_play
from chinchon_bots.expert_parts.training.__main__ import train
from chinchon_bots.expert_parts.training.learner import Examples, Learner, new_network
from chinchon_protocol.rules import SPANISH


def parameters(judge):
    return judge.reader.parameters + judge.valuer.parameters


def test_training_is_repeatable_and_makes_networks_of_the_shipped_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(self_play, "TABLES", [(replace(SPANISH, max_turns=3), 3, 4)])
    monkeypatch.setattr(self_play, "_ENOUGH_TO_START", 10)
    trained = train(30, 1, tmp_path / "one.npz")
    train(30, 1, tmp_path / "two.npz")
    untrained = self_play.SelfPlay(1).judge
    judges = (trained, load_judge(tmp_path / "two.npz"), untrained, load_judge())
    for first, again, before, shipped in zip(*map(parameters, judges), strict=True):
        assert np.array_equal(first, again)
        assert not np.array_equal(first, before)
        assert first.shape == shipped.shape


def test_a_learner_fits_a_curve_from_its_latest_examples():
    rng = np.random.default_rng(1)
    learner, examples = Learner(new_network([2, 16, 16, 1], rng)), Examples(500, rng)
    points = rng.uniform(-1, 1, (500, 2)).astype(np.float32)
    heights = points.prod(axis=1, keepdims=True)
    examples.add(points[:300], -heights[:300])
    examples.add(points, heights)
    for _ in range(600):
        inputs, truth = examples.sample(64)
        learner.correct(learner.predict(inputs) - truth, 0.01)
    assert np.abs(learner.average(points) - heights).mean() < 0.04


def test_equity_grows_with_room_and_is_shared_between_two_seats():
    chances = chance_to_outlast(range(-1, 120), 40).tolist()
    assert chances == sorted(set(chances))
    assert chance_to_outlast(10, 60) + chance_to_outlast(60, 10) == pytest.approx(1)
    assert (chance_to_outlast(-3, -8), chance_to_outlast(-3, 0)) == (1, 0)
    assert Stakes(SPANISH, [50, 50, 120], [0, 1], 0).equity == 0.5
