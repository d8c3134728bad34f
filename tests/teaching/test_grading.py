import csv
import html
import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from chinchon_bots import BUILT_INS
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.naming import file_bot
from chinchon_referee.bots.settings import Clock, Conditions
from chinchon_referee.bots.snapshot import snapshot_all
from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.errors import InputError
from chinchon_referee.match.compliance import StepResult
from chinchon_referee.teaching.class_file import Rubric, load_class
from chinchon_referee.teaching.feedback import feedback_file, without_bots_words
from chinchon_referee.teaching.loading import COURSE, load_scripts
from chinchon_referee.teaching.marks import Attempt, Duel, Work, graded
from chinchon_referee.teaching.tasks import Exercises
from chinchon_referee.tournament.results import read_results
from tests.support.cli import ANY_KERNEL, needs_sandbox, run, run_json, write_bot

CLASS = """\
name: <i>AI</i> 101
exercises: exercises
references: [{run: ./rival.py, target: 0.5}]
deals: 2
seed: long enough for a class
rules: {limit: 30, max_turns: 6}
rubric: {build: 1, check: 2, exercises: 3, matches: 4}
"""
HIDDEN = """\
title: The unseen title
explanation: The unseen explanation.
hidden: true
weight: 2
rules: {deck: 48}
seats: [{bot: student}, {bot: ../rival.py}]
rounds:
  - hands: [9s 9h 9d 2c 3c 4c Kd, any]
    stock: 9c
    expect: {moves: stock close Kd}
"""
# It repeats all that it is sent, and dies in the hidden exercise and at its fourth discard.
PARROT = """
heard = []
def note(m):
    heard.append(m)
    print(json.dumps(m), file=sys.stderr)
round_start = round_end = note
def match_start(m):
    heard.clear()
def discard(m):
    note(m)
    if "9c" in m["hand"] or len(heard) > 4:
        print(json.dumps({"action": json.dumps(heard[::-1])}), flush=True)
    else:
        legal_discard(m)
"""
SNOOP = """
def hello(m):
    for path in %r:
        try:
            open(path).close()
            sys.exit("read " + path)
        except PermissionError:
            pass
    say(action="ready")
"""


def grade(folder):
    result = run_json("grade", folder / "class.yaml", *ANY_KERNEL)
    return result, {student["name"]: student for student in result["students"]}


def work_done(result):
    return result["checks_run"], result["exercises_run"], result["played"]


def page(folder, student):
    return (folder / "class.results" / student["feedback"]).read_text("utf-8")


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "class.yaml").write_text(CLASS)
    (folder / "exercises").mkdir()
    (folder / "exercises" / "hidden.yaml").write_text(HIDDEN)
    shutil.copy(COURSE / "05-take-for-a-set.yaml", folder / "exercises" / "set.yaml")
    write_bot(folder / "rival.py")
    entries = folder / "submissions"
    secrets = [str(folder / name) for name in ("class.yaml", "exercises/hidden.yaml", "rival.py")]
    write_bot(entries / "Ángela Núñez.py", "" if ANY_KERNEL else SNOOP % secrets)
    with zipfile.ZipFile(entries / "twin.zip", "w") as archive:
        archive.write(folder / "rival.py", "bot.py")
    write_bot(entries / "parrot.py", PARROT)
    (entries / "=1+<b>.py").write_text("def broken(:\n")
    (entries / "README.txt").write_text("Hand in here.")
    return folder, *grade(folder)


def test_every_student_has_a_row(graded_class):
    folder, result, students = graded_class
    data = (folder / "class.results" / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfname,grade,")
    rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["'=1+<b>", "Ángela Núñez", "parrot", "twin"]
    assert [float(row["grade"]) for row in rows] == [s["grade"] for s in students.values()]
    assert rows[0]["grade"] == "0.0" and rows[0]["note"].startswith("did not start")
    # It plays as the reference does, so it scores a half; and passes the exercise of weight 2.
    assert students["twin"]["marks"] == {"build": 1, "check": 2, "exercises": 2, "matches": 4}
    assert (work_done(result), result["skipped"]) == ((3, 6, 12), ["README.txt"])


@needs_sandbox
def test_a_bot_can_read_neither_the_class_nor_an_exercise(graded_class):
    assert graded_class[2]["Ángela Núñez"]["rejected"] is None


def test_all_play_the_same_deals_from_the_same_seats(graded_class):
    with read_results(graded_class[0] / "class.results") as results:
        turns = {}
        for match in results.matches():
            turns.setdefault(match.table.bots[0], []).append(match.record.play.turns)
    assert turns["twin"] == turns["Ángela Núñez"]


def test_a_page_says_what_failed_and_nothing_of_others(graded_class):
    folder, _, students = graded_class
    pages = {name: page(folder, student) for name, student in students.items()}
    assert "SyntaxError" in pages["=1+<b>"]
    assert "pile discard Kd" in pages["twin"] and "saves 20 points" in pages["twin"]
    for name, text in pages.items():
        assert "<b>" not in text and "<i>" not in text
        assert not any(other in html.unescape(text) for other in pages.keys() - {name})
        assert not re.search(r"unseen|hidden\.yaml|\b9[shdc]\b", text)


def test_a_bot_that_repeats_its_input_gets_one_request_of_the_secret_deals(graded_class):
    folder, _, students = graded_class
    text = html.unescape(page(folder, students["parrot"]))
    with read_results(folder / "class.results") as results:
        assert results.info.seed not in text
        seats = [seat for match in results.matches() for seat in match.record.outcome.seats]
    faults = [seat.fault for seat in seats if seat.fault]
    assert len(faults) > 1 and all("hand" in fault.log for fault in faults)
    hands = {hand for f in faults for hand in re.findall(r'"hand": (\[.*?\])', f.log)}
    plain = re.sub(r"[\\ ]", "", text)
    shown = [json.loads(hand) for hand in hands if hand.replace(" ", "") in plain]
    assert faults[0].request in text and shown == [json.loads(faults[0].request)["hand"]]
    assert "Your log" in text.partition("On practice deals")[2]


def test_only_what_changed_is_run_again(graded_class, tmp_path):
    folder = shutil.copytree(graded_class[0], tmp_path / "class")
    (folder / "submissions" / "Ángela Núñez.py").unlink()
    before = graded_class[2]

    (folder / "class.yaml").write_text(CLASS.replace("matches: 4", "matches: 8"))
    (folder / "exercises" / "hidden.yaml").write_text(HIDDEN.replace("weight: 2", "weight: 1"))
    result, students = grade(folder)
    assert work_done(result) == (0, 0, 0)
    assert students["twin"]["grade"] == 1 + 2 + 1.5 + 8
    assert len(list((folder / "class.results" / "feedback").iterdir())) == len(students) == 3

    with (folder / "submissions" / "parrot.py").open("a") as bot:
        bot.write("# An idle edit.\n")
    (folder / "exercises" / "hidden.yaml").write_text(HIDDEN.replace("close Kd", "discard"))
    result, students = grade(folder)
    assert work_done(result) == (1, 2 + 1, 4)
    assert students["parrot"]["matches"] == before["parrot"]["matches"]
    assert students["twin"]["marks"]["exercises"] == 0

    # As a run that was killed part way leaves it.
    with closing(sqlite3.connect(folder / "class.results" / "tasks.sqlite")) as db, db:
        db.execute("DELETE FROM results WHERE student = 'twin'")
    result, resumed = grade(folder)
    assert work_done(result) == (1, 2, 0) and resumed["twin"] == students["twin"]


def test_a_reference_that_cannot_start_gives_no_grades(tmp_path):
    (tmp_path / "class.yaml").write_text("references: [./rival.py]")
    (tmp_path / "rival.py").write_text("1 / 0")
    write_bot(tmp_path / "submissions" / "ana.py")
    error = run("grade", tmp_path / "class.yaml", *ANY_KERNEL, code=2).stderr
    assert "'rival' cannot start" in error and not list(tmp_path.rglob("grades.csv"))


def test_a_bot_that_answers_nothing_is_not_waited_for_at_every_exercise(tmp_path):
    bot = file_bot(write_bot(tmp_path / "bot.py", "def draw(m): time.sleep(60)"))
    exercises = load_scripts(sorted(COURSE.iterdir()), BUILT_INS)
    with (
        temporary_workspace() as workspace,
        BotHost(Conditions(Clock(1, 0), sandbox=False), workspace) as host,
    ):
        bots = tuple(snapshot_all([bot], workspace))
        results = Exercises(bots, {e.title: e.script for e in exercises}).run(host)
        assert host.launches == 5
    assert len(results) == len(exercises) and all(results.values())


def test_a_new_class_is_whole_and_serves_as_a_config(tmp_path):
    run("new", "class", tmp_path)
    assignment = load_class(tmp_path / "class.yaml", BUILT_INS)
    assert len(assignment.exercises) == len(list(COURSE.iterdir()))
    assert assignment.rubric.total == 100 and (tmp_path / "submissions/example/bot.py").exists()
    (tmp_path / "class.yaml").write_text(CLASS)
    assert run_json("rules", "--config", tmp_path / "class.yaml")["limit"] == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rubric: {exercise: 5}", ":1: .*did you mean 'exercises'"),
        ("rubric: {check: -1}", ":1: .*at least 0"),
        ("rubric: {check: 0}", ":1: rubric: gives no marks"),
        ("name: x\nreferences: []", ":2: .*marks for matches"),
        ("exercises: []", ":1: .*marks for exercises"),
        ("references: [{run: greedy, target: 50}]", ":1: .*at most 1"),
        ("references: [gredy]\nexercises: plan.yaml", "(?s):1: .*'greedy'.*:2: .*'plain.yaml'"),
        ("exercises: plain.yaml", ":1: .*no seat `bot: student`"),
        ("exercises: submissions", ":1: .*holds no .yaml file"),
        ("submissions: submisions", ":1: .*did you mean 'submissions'"),
        ("seed: 7", ":1: .*20 characters"),
    ],
)
def test_a_mistake_in_the_class_is_refused_at_its_line(tmp_path, text, message):
    (tmp_path / "submissions").mkdir()
    (tmp_path / "plain.yaml").write_text("{seats: [{}, {}], rounds: [{}]}")
    (tmp_path / "class.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_class(tmp_path / "class.yaml", BUILT_INS)


def test_marks_follow_the_weights_and_targets():
    fault = Fault("crash", "")
    steps = [StepResult("", "passed"), StepResult("", "failed", fault), StepResult("", "skipped")]
    attempts = [Attempt(SimpleNamespace(weight=3), []), Attempt(SimpleNamespace(weight=1), [fault])]
    duels = [Duel("a", 1, 0.5, 10, 0.9, 0, 1, {}), Duel("b", 3, 0.8, 10, 0.2, 0, 1, {})]
    result = graded(Work("Ana", None, steps, 4, attempts, duels), Rubric(1, 8, 20, 32))
    assert result.marks == {"build": 1, "check": 2, "exercises": 15, "matches": 8 + 6}
    assert result.total == 32


def test_a_rule_names_only_cards_of_the_request():
    fault = Fault(
        "illegal", "the declared melds use 7h Qs beyond", '{"hand":["7h"]}', "Qs", 1, "Qs"
    )
    assert "Qs" not in repr(without_bots_words(fault))
    assert "use 7h a card beyond" in without_bots_words(fault).rule


def test_feedback_files_are_safe_and_distinct():
    names = ["ana", "Ana", "ANA", "a na", "a-na", "a:na", "..", "con", "-rf", "李" * 80, "李" * 79]
    files = [feedback_file(name) for name in names]
    assert files[0] == "ana.html" and "con.html" not in files
    assert len({file.casefold() for file in files}) == len(names)
    assert all(
        re.fullmatch(r"\w[\w+-]*\.html", file) and len(file.encode()) < 255 for file in files
    )
