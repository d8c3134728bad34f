import os
from pathlib import Path

import pytest
from msgspec import UNSET

from chinchon_referee.files.loader import load
from tests.files.samples import Clock, Entry, Event, error_lines, loaded, mistakes

CLEAN = """\
# La peña
bots:
  - greedy
  - name: Íñigo 李 🃏
    dir: my bots/íñigo
deals: 20
"""


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.rstrip(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("20", "'20'"),
        CLEAN.replace("20", "020"),
        CLEAN.replace("20", "20.0"),
        CLEAN + "clock:\nrules:\nseed:\nsandbox:\nhands: ~\nformat: null\ncloser:\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    expected = Event(["greedy", Entry("Íñigo 李 🃏", "my bots/íñigo")], deals=20)
    assert loaded(tmp_path, content).value == expected


@pytest.mark.parametrize(
    "text", ["no", "007", "1.10", "1e3", "0x1F", "12:30", "2027-01-02", "none"]
)
def test_text_stays_as_typed(tmp_path, text):
    event = loaded(tmp_path, f"seed: {text}\nbots:\n- {text}\n- name: {text}\n").value
    assert (event.seed, event.bots) == (text, [text, Entry(text)])


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("sandbox", "off", False),
        ("sandbox", "NO", False),
        ("sandbox", "'False'", False),
        ("sandbox", "Yes", True),
        ("format", "Gauntlet", "gauntlet"),
        ("alpha", "1e-2", 0.01),
        ("deals", "1_000", 1000),
        ("seed", "null", None),
        ("seed", "'null'", "null"),
        ("seed", str(2**127), str(2**127)),
        ("pair", "['3', 4]", (3, "4")),
        ("hands", "[As 2s, null, [Kd]]", ("As 2s", None, ["Kd"])),
        ("out", "1", 1),
        ("out", "[1, '2']", [1, 2]),
        ("closer", "", UNSET),
        ("closer", "null", None),
        ("closer", "None", None),
        ("closer", "0", 0),
        ("clock", "{move_ms: 5, bank_ms: }", Clock(5, 5000)),
    ],
)
def test_a_value_takes_the_type_of_its_key(tmp_path, key, text, value):
    found = getattr(loaded(tmp_path, f"bots: [a]\n{key}: {text}").value, key)
    assert (found, type(found)) == (value, type(value))


def test_own_keys_beat_merged_ones_and_the_first_merge_beats_the_second(tmp_path):
    content = """\
bots:
  - &a {name: a, dir: x}
  - &b {name: b, dir: y, env: {N: 01}}
  - {name: c, <<: [*a, *b]}
  - *a
"""
    bots = loaded(tmp_path, content).value.bots
    assert bots[2:] == [Entry("c", "x", env={"N": "01"}), Entry("a", "x")]


@pytest.mark.parametrize("content", ["", "# nothing\n", "---\n"])
def test_an_empty_file_has_the_defaults(tmp_path, content):
    assert loaded(tmp_path, content, Clock).value == Clock()
    assert mistakes(tmp_path, content) == ["event.yaml:1: the key 'bots' is missing"]


def test_every_mistake_is_told_at_once_in_line_order(tmp_path):
    content = """\
dealz: 3
format: guantlet
bots:
  - {dir: x}
  - name: [a]
  -
deals: 0
sandbox: flase
clock: {move_ms: 9000}
deals: 5
"""
    assert mistakes(tmp_path, content) == [
        "event.yaml:1: dealz: unknown key; did you mean 'deals'?",
        "event.yaml:2: format: expected gauntlet or round_robin, not 'guantlet'; "
        "did you mean 'gauntlet'?",
        "event.yaml:4: bots[0]: the key 'name' is missing",
        "event.yaml:5: bots[1].name: expected text, not a list",
        "event.yaml:6: bots[2]: needs a value: expected a mapping (key: value) or text",
        "event.yaml:7: deals: must be at least 1 and at most 1000, not 0",
        "event.yaml:8: sandbox: expected true or false, not 'flase'; did you mean 'false'?",
        "event.yaml:9: clock: the bank is shorter than a move",
        "event.yaml:10: deals: repeated key, first on line 7",
    ]


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ("\tdeals: 3", "a tab in the indentation"),
        ("deals: 1001", "at most 1000, not 1001"),
        ("deals: 1.000", "expected a whole number"),
        ("deals: 2.5", "expected a whole number"),
        ("deals: true", "expected a whole number"),
        ("deals: " + "9" * 5000, "more than 18 digits"),
        ("alpha: 1", "above 0 and below 1"),
        ("alpha: 0", "above 0 and below 1"),
        ("alpha: nan", "expected a number"),
        ("alpha: 1e999", "expected a number"),
        ("pair: [1]", "exactly 2 items"),
        ("out: {a: 1}", "expected a whole number or a list, not a mapping"),
        ("clock: {move_ms:5}", "put a space after the colon"),
        ("clock: {zzz: 5}", "expected move_ms or bank_ms"),
        ("clock: {<<: 3}", "only mappings can be merged"),
        ("seed: !!python/name:os.getcwd x", "tags are not supported"),
        ("seed: !%ed%a0%80 x", "tag"),
        ("seed: *nowhere", "no finished anchor"),
        ("hands: &loop [*loop]", "no finished anchor"),
        ("seed: a: b", "put text that holds ': ' in quotes"),
        ("seed: @ana", "starts with a symbol"),
        ('seed: "C:\\Users"', "single quotes"),
        ('seed: "a\\0"', "NUL"),
        ("seed: 'open", "not valid YAML"),
        ("[a]: 1", "a key must be text"),
        ("---\nbots: [b]", "a second YAML document"),
        ("seed: \x1b[2J", "control character"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_names_its_line_and_cause(tmp_path, second_line, cause):
    [line] = mistakes(tmp_path, f"bots: [a]\n{second_line}\n")
    assert line.startswith("event.yaml:2: ")
    assert cause in line


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ("[]", "bots: needs at least 1 item, but has 0"),
        (str(["a"] * 1001), "bots: takes at most 1,000 items, but has 1,001"),
        ("[{name: ''}]", "bots[0].name: needs at least 1 character, but has 0"),
        ("", "bots: needs a value: expected a list"),
    ],
    ids=["few", "many", "blank name", "empty"],
)
def test_lengths_are_checked(tmp_path, bots, cause):
    assert mistakes(tmp_path, f"bots: {bots}") == [f"event.yaml:1: {cause}"]


def test_a_no_break_space_from_a_web_page_is_named(tmp_path):
    [line] = mistakes(tmp_path, "deals:\u00a03\nbots: [a]\n")
    assert "no-break space" in line


def test_another_encoding_is_refused_at_its_line(tmp_path):
    [line] = mistakes(tmp_path, "deals: 3\nbots: [Íñigo]\n".encode("cp1252"))
    assert line.startswith("event.yaml:2: not UTF-8 or UTF-16")


def test_echoed_text_is_short_and_cannot_drive_a_terminal(tmp_path):
    content = f'bots: [a]\n"\\e[2J\\n": 1\ndeals: "\\e]0;\\u202e{"x" * 5000}"\n'
    lines = mistakes(tmp_path, content)
    assert len(lines) == 2
    assert all(line.isprintable() and "\\x1b" in line and len(line) < 250 for line in lines)


def test_a_long_list_of_mistakes_is_cut_short(tmp_path):
    lines = mistakes(tmp_path, "bots: [a]\n" + "".join(f"key{n}: 1\n" for n in range(25)))
    assert lines[20:] == ["event.yaml: and at least 5 more"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cup.yml", "no such file; did you mean 'cup.yaml'?"),
        ("bots", "is a folder, not a YAML file"),
        ("pipe", "is not a regular file"),
        ("cup.yaml/x", "cannot be read: Not a directory"),
    ],
)
def test_a_path_that_cannot_be_read(tmp_path, name, cause):
    (tmp_path / "cup.yaml").touch()
    (tmp_path / "bots").mkdir()
    os.mkfifo(tmp_path / "pipe")
    assert error_lines(tmp_path, lambda: load(tmp_path / name, Event)) == [f"{name}: {cause}"]


def test_later_problems_are_told_at_their_key_or_its_nearest_parent(tmp_path):
    document = loaded(tmp_path, CLEAN)
    document.check()
    document.problem(("deals",), "too \x1b many")
    document.problem(("bots", 1, "dir"), "no such folder")
    document.problem(("bots", 1, "run"), "nothing to run")
    document.problem(("bots", 7), "absent")
    assert error_lines(tmp_path, document.check) == [
        "event.yaml:2: bots[7]: absent",
        "event.yaml:4: bots[1].run: nothing to run",
        "event.yaml:5: bots[1].dir: no such folder",
        "event.yaml:6: deals: too \\x1b many",
    ]


def test_paths_are_relative_to_the_file_wherever_the_process_is(tmp_path, monkeypatch):
    folder = tmp_path / "my cup"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    document = loaded(Path("my cup"), CLEAN)
    monkeypatch.chdir(folder)
    assert document.resolve("./bots/a b.py") == folder / "bots/a b.py"
    assert document.resolve("../a.py") == tmp_path / "a.py"
    assert document.resolve("..") == tmp_path
    assert document.resolve("~/a.py") == tmp_path / "home/a.py"
    assert document.resolve(str(tmp_path / "x")) == tmp_path / "x"
