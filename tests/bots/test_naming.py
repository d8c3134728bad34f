"""Every way of naming a bot gives one that plays, inside the sandbox."""

import os
import subprocess
import sys

import pytest

from chinchon_bots import BUILT_INS
from chinchon_referee.bots.naming import find_bot, with_distinct_names
from chinchon_referee.bots.snapshot import snapshot_all
from chinchon_referee.errors import InputError
from tests.support.cli import ANY_KERNEL, ROOT, require, run_json, write_bot


def plays(bot, cwd):
    match = run_json("match", bot, "random", "--set", "max_rounds=1", cwd=cwd)["match"]
    assert match["faults"] == []
    return match["bots"][0]


def test_a_file_with_spaces_and_its_sibling_modules(tmp_path):
    write_bot(tmp_path / "my bots" / "año 1.py", "import protocol\nfrom tools import deep")
    (tmp_path / "my bots" / "protocol.py").write_text("def later():\n    import extra\nlater()")
    (tmp_path / "my bots" / "tools").mkdir()
    (tmp_path / "my bots" / "tools" / "deep.py").write_text("from . import deeper")
    for empty in ("extra.py", "tools/deeper.py"):
        (tmp_path / "my bots" / empty).write_text("")
    assert plays("my bots/año 1.py", tmp_path) == "año 1"


def test_a_command_runs_in_place_with_its_arguments(tmp_path):
    write_bot(tmp_path / "bot.py", "import aide; assert open(sys.argv[2]).read() == sys.argv[1]")
    (tmp_path / "aide.py").write_text("")
    (tmp_path / "weights.txt").write_text("a; $b")
    assert plays("python3 bot.py 'a; $b' weights.txt", tmp_path) == "bot"


def test_a_folder_with_one_obvious_main_file(tmp_path):
    write_bot(tmp_path / "ana" / "main.py", "open('data/table.txt')")
    (tmp_path / "ana" / "data").mkdir()
    for name in ("helper.py", "data/table.txt"):
        (tmp_path / "ana" / name).write_text("")
    assert plays(".", tmp_path / "ana") == "ana"


def test_a_folder_with_its_own_virtual_environment(tmp_path):
    write_bot(tmp_path / "ana" / "bot.py", "import only_here")
    venv = tmp_path / "ana" / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (next(venv.glob("lib/*/site-packages")) / "only_here.py").write_text("")
    assert plays("ana", tmp_path) == "ana"


def test_a_built_in_by_its_path(tmp_path):
    assert plays(ROOT / "sample_bots" / "chinchon_bots" / "random_bot.py", tmp_path) == "random_bot"


def test_a_c_file_is_compiled(tmp_path):
    require("cc")
    assert plays(ROOT / "tests" / "benchmarks" / "instant.c", tmp_path) == "instant"


def test_a_wrapper_goes_in_front_of_each_bot(tmp_path):
    write_bot(tmp_path / "bot.py", "assert os.path.samefile(os.environ['WRAPPED'], '.')")
    (tmp_path / "cup.yaml").write_text(
        "deals: 1\nwrapper: env WRAPPED={dir}\nbots: [bot.py, random]"
    )
    result = run_json("tournament", tmp_path / "cup.yaml", *ANY_KERNEL)
    assert not any(row["faults"] for row in result["standings"])


@pytest.mark.parametrize(
    ("build", "rule"), [("echo oops >&2; exit 7", "status 7"), ("sleep 30", "more than 1 s")]
)
def test_a_failed_build_is_a_start_fault(tmp_path, build, rule):
    write_bot(tmp_path / "ana" / "bot.py")
    (tmp_path / "ana" / "bot.yaml").write_text(f"build: {build}\nrun: bot.py")
    (tmp_path / "terms.yaml").write_text("limits: {build_seconds: 1}")
    result = run_json("match", "ana", "random", "--config", "terms.yaml", cwd=tmp_path)
    (fault,) = result["match"]["faults"]
    assert (fault["kind"], rule in fault["rule"]) == ("start", True)


def test_repeated_names_are_numbered(tmp_path):
    bots = [
        find_bot(name, tmp_path, BUILT_INS) for name in ("greedy", "random", "Greedy", "greedy")
    ]
    assert [bot.name for bot in with_distinct_names(bots)] == [
        "greedy",
        "random",
        "greedy#2",
        "greedy#3",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("python3 absent.py", "no file 'absent.py'"),
        ("notes.txt", "not a program"),
        ("two", "could start from"),
        ("'open", "neither a file nor a command"),
        ("", "not a command"),
    ],
)
def test_a_bot_that_does_not_exist(tmp_path, text, message):
    (tmp_path / "notes.txt").write_text("")
    for name in ("a.py", "b.py"):
        write_bot(tmp_path / "two" / name)
    with pytest.raises(InputError, match=message):
        find_bot(text, tmp_path, BUILT_INS)


def test_the_hash_covers_files_and_command_but_not_caches_or_build_output(tmp_path):
    folder = tmp_path / "ana"
    (folder / "__pycache__").mkdir(parents=True)
    (folder / "bot.c").write_text("int main() {}")
    (folder / "bot.yaml").write_text("build: cc -o bot bot.c\nrun: ./bot")

    def digest():
        return snapshot_all([find_bot("ana", tmp_path, {})], tmp_path)[0].digest

    first = digest()
    for name in ("bot", "bot.o", "__pycache__/x.pyc", ".DS_Store"):
        (folder / name).write_bytes(b"\x7fELF")
    os.utime(folder / "bot.c", (1, 1))
    assert digest() == first
    (folder / "bot.c").write_text("int main() { }")
    assert digest() != first
