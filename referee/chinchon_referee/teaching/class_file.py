"""A class's YAML file."""

import os
from pathlib import Path
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from chinchon_referee.bots.naming import BuiltIns
from chinchon_referee.errors import InputError
from chinchon_referee.files.loader import Document, load, similar_file
from chinchon_referee.files.suggest import as_name, quoted
from chinchon_referee.teaching.loading import COURSE, load_scripts, script_paths, secrets_of
from chinchon_referee.teaching.script import STUDENT, TitledScript
from chinchon_referee.teaching.script_file import MAX_WEIGHT, Texts, Weight
from chinchon_referee.tournament.event import Event
from chinchon_referee.tournament.event_file import (
    BotEntry,
    EventFile,
    TermsFile,
    bots_in,
    submissions_in,
    terms_in,
)

TABLE_SIZE: Final = 2
MAX_REFERENCES: Final = 20
MAX_EXERCISES: Final = 1000

Marks = Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]


class Rubric(Struct, frozen=True):
    """The marks for each part. A part that is left out earns none."""

    build: Marks = 0.0
    check: Marks = 0.0
    exercises: Marks = 0.0
    matches: Marks = 0.0

    @property
    def total(self) -> float:
        return round(sum(astuple(self), 0.0), 2)


class Reference(BotEntry, frozen=True):
    """A bot that every student plays. It needs `run` or `dir`."""

    target: Annotated[float, Meta(gt=0, le=1, description="The score that earns full marks")] = 1.0
    weight: Weight = 1.0


Exercises = Annotated[Texts, Meta(description="Files, folders, or `course` for the built-in one")]
References = Annotated[list[str | Reference], Meta(max_length=MAX_REFERENCES)]


class ClassFile(TermsFile, frozen=True):
    """A class to grade."""

    submissions: Annotated[str, Meta(description="Each file, folder or zip in it is a bot")] = (
        "submissions"
    )
    exercises: Exercises = COURSE.name
    references: References | None = None
    rubric: Rubric = Rubric(5.0, 15.0, 40.0, 40.0)


class ConfigFile(EventFile, frozen=True):
    """What `--config` reads: a tournament's file or a class's."""

    exercises: Exercises = COURSE.name
    references: References | None = None
    rubric: Rubric = Rubric()


class Assignment(Struct, frozen=True):
    """`references` has an entry for each of the event's bots, in their order."""

    event: Event
    exercises: list[TitledScript]
    references: list[Reference]
    rubric: Rubric


_USUAL_REFERENCES: Final[list[str | Reference]] = [
    Reference(run="random", target=0.9),
    Reference(run="greedy", target=0.45),
]


def load_class(path: Path, built_ins: BuiltIns) -> Assignment:
    document = load(path, ClassFile, will_check=True)
    file, rubric = document.value, document.value.rubric
    rules, conditions = terms_in(document)
    listed = _USUAL_REFERENCES if file.references is None else file.references
    references = [Reference(run=entry) if isinstance(entry, str) else entry for entry in listed]
    bots = bots_in(document, "references", list(references), built_ins)
    submissions = submissions_in(document)
    exercises = _exercises(document, built_ins)
    if not rubric.total:
        document.problem(("rubric",), "gives no marks")
    if rubric.matches and not any(reference.weight for reference in references):
        document.problem(("references",), "the rubric has marks for matches, but none counts")
    document.check()
    if rubric.exercises and not any(exercise.weight for exercise in exercises):
        document.problem(("exercises",), "the rubric has marks for exercises, but none counts")
    document.check()
    secrets = (*conditions.secrets, *secrets_of(exercises))
    event = Event(
        "grade",
        as_name(file.name or path.stem),
        rules,
        replace(conditions, secrets=secrets),
        file.seed,
        bots,
        TABLE_SIZE,
        file.deals * TABLE_SIZE,
        submissions=submissions,
    )
    return Assignment(event, exercises, references, rubric)


def _exercises(document: Document[ClassFile], built_ins: BuiltIns) -> list[TitledScript]:
    named = document.value.exercises
    paths: list[Path] = []
    for index, text in enumerate([named] if isinstance(named, str) else named):
        try:
            found = script_paths(document.resolve(text), text)
            if not os.path.exists(found[0]):
                raise InputError(
                    f"there is no file or folder {quoted(text)}{similar_file(found[0])}"
                )
            if len(paths) + len(found) > MAX_EXERCISES:
                raise InputError(f"that makes more than {MAX_EXERCISES:,} exercises")
            paths += found
        except InputError as error:
            document.problem(("exercises", index), str(error))
    try:
        exercises = load_scripts(paths, built_ins)
    except InputError as error:
        document.include(error)
        return []
    for exercise in exercises:
        if not exercise.script.is_exercise:
            cause = f"{exercise.path} is no exercise: it has no seat `bot: {STUDENT}`"
            document.problem(("exercises",), cause)
    return exercises
