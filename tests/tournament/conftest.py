import pytest
import yaml

from tests.support.cli import ANY_KERNEL, run, run_json, write_bot

SEED = "a seed of twenty letters or more"


class Cup:
    """An event in a folder, with the bots ana.py and bea.py at hand."""

    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "cup.yaml"
        self.results = folder / "cup.results"
        self.words = ["tournament", self.file, "--no-report", *ANY_KERNEL]
        self.settings = {}
        for name in ("ana", "bea"):
            write_bot(folder / f"{name}.py", f"# {name}")
        self.set(seed=SEED, deals=3, bots=["greedy", "ana.py", "bea.py"])

    def set(self, **settings):
        self.settings |= settings
        self.file.write_text(yaml.safe_dump(self.settings))
        return self

    def play(self, *flags):
        return run_json(*self.words, *flags)

    def refusal(self, *flags):
        return run(*self.words, *flags, code=2).stderr


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)
