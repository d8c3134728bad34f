from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from chinchon_bots import BUILT_INS
from chinchon_cli import options
from chinchon_cli.output import counted, print_json, print_table, progress_bar, say
from chinchon_cli.running import admit, play_out
from chinchon_cli.terms import Flags
from chinchon_referee.files.suggest import printable, shortened
from chinchon_referee.teaching.class_file import Assignment, load_class
from chinchon_referee.teaching.gradebook import (
    FEEDBACK_FOLDER,
    GRADES_FILE,
    grade_json,
    note,
    write_gradebook,
)
from chinchon_referee.teaching.grading import Grading, open_grading
from chinchon_referee.teaching.marks import Grade
from chinchon_referee.tournament.results import default_folder

# In a smaller class, an exercise that all fail says little about the exercise.
_TELLING_CLASS_SIZE = 5


@click.command("grade")
@click.argument("file", type=options.PATH)
@click.option("--deals", type=options.DEALS, metavar="N", help="Deals against each reference bot.")
@options.rules
@options.seed
@options.clock
@options.no_sandbox
@options.workers
@options.out
@options.as_json
def command(file: Path, deals: int | None, out: Path | None, as_json: bool, **shared: Any) -> None:
    """Grade the class in FILE. Only what is not stored yet is run.

    grades.csv and a feedback page per student go to FILE's stem plus .results, beside it.

    \b
    Examples:
      chinchon new class ai101
      chinchon grade ai101/class.yaml
    """
    flags = Flags(**shared)
    assignment = load_class(file, BUILT_INS)
    assignment = replace(assignment, event=flags.applied_to(assignment.event, deals))
    out = out or default_folder(file)
    with open_grading(assignment, out, flags.pool()) as grading:
        session = grading.session
        admit(session)
        coordinator = grading.schedule()
        with progress_bar("Checks and exercises") as update:
            grading.examine(update)
        play_out(session, coordinator)
        with progress_bar("Practice") as update:
            grades = grading.grades(update)
        write_gradebook(grades, assignment, out)
        skipped = session.store.info.skipped
    _warn(grading, grades, assignment)
    if as_json:
        run = {"checks_run": grading.checks_run, "exercises_run": grading.exercises_run}
        print_json(
            {"name": assignment.event.name, "out_of": assignment.rubric.total}
            | {"played": coordinator.played, **run, "skipped": skipped}
            | {"students": list(map(grade_json, grades))}
        )
        return
    _print_grades(grades, assignment)
    if skipped:
        click.echo(f"\nSkipped, as no bot: {', '.join(skipped)}")
    click.echo(
        f"\nRan {counted(grading.checks_run, 'check')}, "
        f"{counted(grading.exercises_run, 'exercise')} and "
        f"{counted(coordinator.played, 'match', 'matches')}.\n"
        + printable(f"Grades are in {out / GRADES_FILE}, and feedback in {out / FEEDBACK_FOLDER}.")
    )


def _print_grades(grades: list[Grade], assignment: Assignment) -> None:
    students, most = counted(len(grades), "student"), assignment.rubric.total
    click.echo(f"{assignment.event.name}: {students}, graded out of {most:g}\n")
    print_table(
        ["Student", ">Grade", *(f">{part.title()}" for part in asdict(assignment.rubric)), "Note"],
        (
            [
                grade.work.name,
                *(f"{marks:.2f}" for marks in (grade.total, *grade.marks.values())),
                shortened(note(grade.work).replace("\n", " ")),
            ]
            for grade in grades
        ),
    )


def _warn(grading: Grading, grades: list[Grade], assignment: Assignment) -> None:
    for name, count in grading.reference_faults.items():
        say(
            f"The reference bot {name} forfeited {counted(count, 'match', 'matches')}, which "
            "students were given as wins. `chinchon standings DIR --details` shows why."
        )
    examined = [grade.work.attempts for grade in grades if grade.work.attempts]
    if len(examined) >= _TELLING_CLASS_SIZE:
        for index, exercise in enumerate(assignment.exercises):
            if all(attempts[index].failures for attempts in examined):
                say(f"Nobody passed {printable(Path(exercise.path).name)}: {exercise.title}")
