import subprocess
import sys

import pytest

from tests.files.samples import loaded

LOAD_UNDER_CAPS = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from msgspec import Struct
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import load
class Lists(Struct):
    bots: list[str]
try:
    load(Path(sys.argv[1]), Lists)
except InputError as error:
    print(error)
"""


def doubling(template):
    levels = (f"a{n + 1}: &a{n + 1} {template.format(f'*a{n}')}\n" for n in range(60))
    return "a0: &a0 {k: v}\n" + "".join(levels)


def refusal(path):
    command = [sys.executable, "-c", LOAD_UNDER_CAPS, path]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
class TestUnderCapsOnMemoryAndTime:
    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            pytest.param(doubling("[{0}, {0}]"), "250,000 values", id="aliases"),
            pytest.param(doubling("{{<<: [{0}, {0}]}}"), "250,000 values", id="merges"),
            pytest.param(f"bots: [&a {'x' * 10**6}{', *a' * 999}]", "characters", id="long text"),
            pytest.param("[" * 10**6, "nested more than 32", id="flow nesting"),
            pytest.param("- " * 10**6, "nested more than 32", id="block nesting"),
            pytest.param("? " * 10**6, "nested more than 32", id="key nesting"),
            pytest.param("a: 1\n" * 400_000, "at least 180 more", id="mistakes"),
        ],
    )
    def test_a_file_past_a_limit_is_refused(self, tmp_path, content, cause):
        path = tmp_path / "big.yaml"
        path.write_text(content)
        assert cause in refusal(path)

    def test_a_huge_file_is_refused_unread(self, tmp_path):
        path = tmp_path / "big.yaml"
        with path.open("wb") as file:
            file.truncate(1 << 30)
        assert "larger than 2 MiB" in refusal(path)


def test_a_thousand_bots_and_a_long_script_fit(tmp_path):
    bots = "".join(f"- {{<<: *base, name: bot{n}, dir: bots/{n}}}\n" for n in range(999))
    turns = "- stock discard 7c\n" * 28_000
    content = f"bots:\n- &base {{name: a, run: [make, run]}}\n{bots}hands:\n{turns}"
    event = loaded(tmp_path, content).value
    assert len(content) > 500_000
    assert (len(event.bots), len(event.hands)) == (1000, 28_000)
