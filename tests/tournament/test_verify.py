import csv
import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

from chinchon_referee.match.record import CARD_MASK, CLOSES
from chinchon_referee.tournament.results import read_results
from chinchon_referee.tournament.stored import MatchRow, encode
from chinchon_referee.tournament.verify import Verification
from tests.support.cli import ROOT, export, run, run_json

FIRST = "WHERE position = 0"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    run(
        "match",
        "greedy",
        "greedy",
        "--deals",
        5,
        "--seed",
        1,
        "--rules",
        "spanish",
        "--out",
        folder,
    )
    return folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "copy")


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "results.sqlite")) as db, db:
        return db.execute(statement, values).fetchone()


def first_record(folder):
    return MatchRow(
        *sql(folder, f"SELECT position, stalls, seal, outcome, play FROM matches {FIRST}")
    ).record()


def problems_with(folder, record):
    sql(
        folder,
        f"UPDATE matches SET outcome = ?, play = ? {FIRST}",
        encode(record.outcome),
        encode(record.play),
    )
    with read_results(folder) as results:
        return list(Verification(results).problems())


def test_untouched_results_verify_and_are_compact(played):
    assert run_json("verify", played)["matches"] == 10
    assert sql(played, "SELECT max(length(outcome) + length(play)) FROM matches")[0] < 2000


def test_any_altered_move_is_caught(folder):
    record = first_record(folder)
    turns = record.play.turns
    assert problems_with(folder, record) == []
    for at, code in enumerate(turns):
        for altered in (code ^ 1, code ^ 64, code ^ CLOSES, code | CARD_MASK):
            record.play.turns = turns[:at] + bytes([altered]) + turns[at + 1 :]
            assert len(problems_with(folder, record)) == 1


@pytest.mark.parametrize(
    ("alter", "problem"),
    [
        (lambda r: setattr(r.outcome.seats[0], "total", 1), "result is not"),
        (lambda r: r.outcome.seats.reverse(), "result is not"),
        (lambda r: r.play.rounds[0].scores.reverse(), "rounds are not"),
        (lambda r: setattr(r.play, "turns", r.play.turns[:-1]), "moves end"),
        (lambda r: setattr(r.play, "turns", r.play.turns * 2), "moves after the end"),
        (lambda r: setattr(r.outcome.seats[0], "think_seconds", 0.0), "changed since"),
        (lambda r: r.outcome.seats.pop(), "number of seats"),
    ],
)
def test_an_altered_record_is_caught(folder, alter, problem):
    record = first_record(folder)
    alter(record)
    (found,) = problems_with(folder, record)
    assert problem in found


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE event SET info = json_set(info, '$.seed', '2')",
        "UPDATE event SET info = json_set(info, '$.rules.limit', 50)",
        "UPDATE matches SET position = 99 WHERE position = 2",
        """UPDATE tables SET bots = '["greedy#2", "greedy"]'""",
        f"UPDATE matches SET play = x'00' {FIRST}",
        f"DELETE FROM matches {FIRST}",
        "UPDATE tables SET turn = NULL",
        "UPDATE event SET info = json_set(info, '$.matches_per_table', 4)",
        "DROP TABLE matches",
    ],
)
def test_an_altered_store_is_exit_1(folder, statement):
    sql(folder, statement)
    assert "Not verified" in run("verify", folder, code=1).stdout


def test_a_newer_format_or_a_stranger_file_is_refused_clearly(folder, tmp_path):
    sql(folder, "PRAGMA user_version = 2")
    assert "upgrade chinchon" in run("standings", folder, code=2).stderr
    (folder / "results.sqlite").write_text("not a database, but long enough to have a header")
    assert "cannot be read" in run("match", "greedy", "random", "--out", folder, code=2).stderr
    assert "no results" in run("export", tmp_path / "absent", code=2).stderr


def test_results_stored_in_format_1_open_whole(tmp_path):
    stored = ROOT / "tests" / "tournament" / "format_1"
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as db:
        db.executescript((stored / "results.sql").read_text())
    expected = msgspec.json.Decoder().decode_lines((stored / "export.jsonl").read_bytes())
    for match, was in zip(export(tmp_path, "--full"), expected, strict=True):
        assert {key: match[key] for key in was} == was
    assert run_json("verify", tmp_path)["ok"]


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(cup):
    names = ["=1+1", '@a,"b"', "[bold]ñ\x1b[2J"]
    cup.set(bots=[{"name": name, "run": "random"} for name in names], deals=1).play()
    table = csv.DictReader(run("standings", cup.results, "--csv").stdout.splitlines())
    assert {row["name"] for row in table} == {"'=1+1", '\'@a,"b"', "[bold]ñ\\x1b[2J"}
    assert "[bold]ñ\\x1b[2J" in run("standings", cup.results, "--details").stdout
