import os
import pty
import re
import subprocess
import sys

import pytest

from chinchon_cli.main import COMMANDS
from chinchon_protocol.rules import PRESETS, Rules
from chinchon_referee.files.rules import load_rules
from tests.support.cli import CHINCHON, ROOT, rows, run, run_json


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mtach greedy random", "did you mean 'match'"),
        ("match greedy", "at least 2"),
        ("match greedy gredy", "did you mean 'greedy'"),
        ("match greedy greedy greedy greedy greedy --rules spanish", "at most 4"),
        ("match greedy random --rules spansh", "did you mean 'spanish'"),
        ("match greedy random --set jokers=3", "--set jokers=3"),
        ("match greedy random --deals 0", "--deals"),
        ("match greedy random --out /dev/null/x", "cannot keep results"),
        ("sprt greedy random --elo1 -5", "elo1"),
        ("tournament absent.yaml", "no such file"),
    ],
)
def test_bad_usage_is_exit_2_with_one_message(words, message):
    done = run(*words.split(), code=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_single_match_is_told_and_its_seed_repeats_it():
    told = run("match", "greedy", "random", "--turns").stdout
    assert "Round 1" in told and "from the stock" in told and " wins" in told
    assert run("match", "greedy", "random", "--turns", "--seed", told.split()[-1]).stdout == told


def test_the_json_of_a_match():
    result = run_json("match", "greedy", "random", "--deals", 10, "--seed", 1)
    greedy = rows(result)["greedy"]
    assert (result["matches"], result["played"], greedy["rank"], greedy["wins"]) == (20, 20, 1, 20)
    assert 0.5 < greedy["low"] < greedy["score"] == greedy["high"] == 1
    assert result["decisions"] > 20 * 20


def test_more_jobs_than_cores_is_explained():
    assert "cores" in run("match", "random", "random", "--deals", 1, "-j", 4096).stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_progress_bar(no_color):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    words = [*CHINCHON, "match", "greedy", "random", "--deals", "5"]
    with (
        subprocess.Popen(words, stdout=theirs, stderr=theirs, env=env),
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        while b"To repeat" not in shown:
            shown += screen.read(4096)
    assert b"Playing" in shown
    assert bool(re.search(rb"\x1b\[[0-9;]*[39][0-8][0-9;]*m", shown)) != bool(no_color)


def test_help_imports_no_command_and_each_has_examples():
    script = (
        "import sys; from chinchon_cli.main import chinchon\n"
        "chinchon(['--help'], standalone_mode=False)\n"
        "assert not {'msgspec', 'rich', 'yaml'} & set(sys.modules)\n"
        f"for name in {list(COMMANDS)}: chinchon([name, '--help'], standalone_mode=False)"
    )
    shown = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert all("Example" in page for page in shown.stdout.split("Usage:")[1:])


def test_the_output_of_rules_is_a_rules_file(tmp_path):
    for example in (ROOT / "examples" / "rules").iterdir():
        (tmp_path / "rules.yaml").write_text(run("rules", example).stdout)
        assert load_rules(str(tmp_path / "rules.yaml")) == load_rules(str(example)) != Rules()


def test_an_empty_rules_file_is_not_taken_for_classic(tmp_path):
    (tmp_path / "rules.yaml").write_text("")
    assert "is empty" in run("rules", tmp_path / "rules.yaml", code=2).stderr


def test_the_manuals_table_of_options_is_true(tmp_path):
    manual = (ROOT / "docs" / "rules.md").read_text()
    table = re.findall(r"^\| `(\w+)` \| `(.*?)`†? \| `(.*?)`†? \|", manual, re.MULTILINE)
    assert sorted(option for option, *_ in table) == sorted(Rules.__struct_fields__)
    for column, preset in enumerate(PRESETS.values(), 1):
        (tmp_path / "rules.yaml").write_text("\n".join(f"{row[0]}: {row[column]}" for row in table))
        assert load_rules(str(tmp_path / "rules.yaml")) == preset
