"""Writing grades.csv and the feedback pages, and the same figures as JSON."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final

from msgspec.structs import asdict

from chinchon_referee.files.suggest import printable
from chinchon_referee.teaching.class_file import Assignment
from chinchon_referee.teaching.feedback import feedback_file, feedback_page
from chinchon_referee.teaching.marks import Grade, Work
from chinchon_referee.tournament.export import csv_text

GRADES_FILE: Final = "grades.csv"
FEEDBACK_FOLDER: Final = "feedback"


def write_gradebook(grades: Sequence[Grade], assignment: Assignment, out: Path) -> None:
    """Pages of students who are no longer in the class are removed."""
    folder = out / FEEDBACK_FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    pages = {folder / feedback_file(grade.work.name): grade for grade in grades}
    for stale in set(folder.glob("*.html")) - pages.keys():
        stale.unlink()
    for path, grade in pages.items():
        _replace(path, feedback_page(grade, assignment).encode())
    # Without the byte-order mark, Excel misreads accents.
    _replace(out / GRADES_FILE, csv_text(_rows(grades, assignment)).encode("utf-8-sig"))


def grade_json(grade: Grade) -> dict[str, Any]:
    """For the teacher: it covers hidden exercises too."""
    work = grade.work
    return {
        "name": work.name,
        "grade": grade.total,
        "marks": grade.marks,
        "rejected": work.rejected,
        "check": {step.name: step.status for step in work.steps},
        "exercises": [
            {
                "file": printable(a.exercise.path),
                "title": a.exercise.title,
                "passed": not a.failures,
            }
            for a in work.attempts
        ],
        "matches": work.duels,
        "note": note(work),
        "feedback": _page(work),
    }


def note(work: Work) -> str:
    """What a teacher would want to look into."""
    if work.rejected:
        return f"did not start: {work.rejected.rule}"
    failed = next((step.name for step in work.steps if step.fault), None)
    notes = [f"fails the check at: {failed}"] if failed else []
    if work.secret_fault:
        played = sum(duel.matches for duel in work.duels)
        notes.append(f"forfeits {work.faults} of {played} matches ({work.secret_fault.kind})")
    return "; ".join(notes)


def _rows(grades: Sequence[Grade], assignment: Assignment) -> Iterator[list[object]]:
    references = [bot.name for bot in assignment.event.bots]
    yield [
        *("name", "grade", "out_of", *asdict(assignment.rubric), "exercises_passed"),
        *(f"score_v_{name}" for name in references),
        *("faults", "note", "feedback"),
    ]
    for grade in grades:
        work = grade.work
        scores = {duel.reference: round(duel.score, 4) for duel in work.duels}
        yield [
            *(work.name, grade.total, assignment.rubric.total, *grade.marks.values()),
            *(
                work.exercises_passed,
                *map(scores.get, references),
                work.faults,
                note(work),
                _page(work),
            ),
        ]


def _page(work: Work) -> str:
    return f"{FEEDBACK_FOLDER}/{feedback_file(work.name)}"


def _replace(path: Path, data: bytes) -> None:
    """Whole or not at all, and for the teacher's eyes only."""
    draft = path.with_name(".draft")
    draft.touch(0o600)
    draft.write_bytes(data)
    os.replace(draft, path)
