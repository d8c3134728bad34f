import pytest
import yaml

from tests.support.cli import run_json, write_bot


@pytest.fixture
def verdict(tmp_path):
    """Plays a bot against a plain one, and gives its fault (or None) and the whole result."""

    def play(overrides, *flags, **config):
        (tmp_path / "terms.yaml").write_text(yaml.safe_dump({"hints": True, **config}))
        bots = write_bot(tmp_path / "suspect.py", overrides), write_bot(tmp_path / "plain.py")
        result = run_json(
            "match", *bots, "--seed", "1", "--config", tmp_path / "terms.yaml",
            "--out", tmp_path / "out", *flags,
        )  # fmt: skip
        faults = result["match"]["faults"]
        assert all(fault["bot"] == "suspect" for fault in faults)
        assert not faults or result["match"]["places"] == [2, 1]
        return faults[0] if faults else None

    return play
