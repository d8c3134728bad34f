"""One run of `grade`: whatever is not stored yet is done, and the rest is read back."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any, cast
from unicodedata import normalize

from msgspec.structs import replace

from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.snapshot import private_paths
from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.errors import InputError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.match.compliance import StepResult
from chinchon_referee.match.compliance_steps import steps_for
from chinchon_referee.stats.intervals import score_interval
from chinchon_referee.teaching.class_file import TABLE_SIZE, Assignment, Reference
from chinchon_referee.teaching.loading import with_snapshots
from chinchon_referee.teaching.marks import Attempt, Duel, Grade, Work, graded
from chinchon_referee.teaching.script import Failure
from chinchon_referee.teaching.task_store import TaskStore, open_tasks, task_key
from chinchon_referee.teaching.tasks import Check, Exercises, Practice, portable
from chinchon_referee.tournament.admission import Progress
from chinchon_referee.tournament.coordinator import Coordinator
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.jobs import Greet, Job
from chinchon_referee.tournament.pool import Pool, PoolMaker
from chinchon_referee.tournament.session import Session, open_session


class Grading:
    """Admit the session's bots; then `schedule`, `examine`, play the matches, and get `grades`."""

    def __init__(self, assignment: Assignment, session: Session, tasks: TaskStore) -> None:
        self.session = session
        self.checks_run = 0
        self.exercises_run = 0
        self.reference_faults: Counter[str] = Counter()
        self._assignment = assignment
        self._tasks = tasks
        event = assignment.event
        self._rules = event.rules
        names = (bot.name for bot in event.bots)
        self._references = dict(zip(names, assignment.references, strict=True))
        self._rivals = list(
            {b.digest: b for e in assignment.exercises for b in e.script.bots}.values()
        )
        self._terms = replace(event.conditions, secrets=())
        self._check_key = task_key("check", self._terms, self._rules)
        self._scripts = [portable(exercise.script) for exercise in assignment.exercises]
        self._script_keys = [task_key(self._terms, script) for script in self._scripts]

    @property
    def students(self) -> list[Program]:
        """Those whose bots can play."""
        return [bot for name, bot in self.session.bots.items() if name not in self._references]

    def schedule(self) -> Coordinator:
        """The student is first at every table, so that all have the same seats on each deal."""
        session = self.session
        if not self.students and not session.rejected:
            raise InputError(printable(f"{session.event.submissions} holds no submission"))
        self._greet_the_teachers_bots()
        return session.schedule([(s.name, r) for s in self.students for r in self._references])

    def examine(self, progress: Progress) -> None:
        jobs: list[Job] = []
        for student in self.students:
            done = self._tasks.done(student)
            if self._check_key not in done:
                jobs.append(Check((student,), self._check_key, self._rules))
                self.checks_run += 1
            keyed = zip(self._script_keys, self._scripts, strict=True)
            if scripts := {key: script for key, script in keyed if key not in done}:
                jobs.append(Exercises((student, *self._rivals), scripts))
                self.exercises_run += len(scripts)
        self._run(jobs, progress)

    def grades(self, progress: Progress) -> list[Grade]:
        """By name. Students who had a fault first play practice matches, to find its log."""
        tables = {table.bots: table for table in self.session.store.tables}
        works = [self._work(student, tables) for student in self.students]
        practices = {work.name: self._practice(work) for work in works if work.secret_fault}
        self._run(
            [j for j in practices.values() if j.key not in self._tasks.done(j.bots[0])], progress
        )
        for index, work in enumerate(works):
            if job := practices.get(work.name):
                fault = self._tasks.get(job.bots[0], job.key, cast("type[Any]", Fault | None))
                works[index] = replace(work, practice_fault=fault)
        works += [Work(entrant.name, entrant.rejected) for entrant in self.session.rejected]
        works.sort(key=lambda work: (normalize("NFKD", work.name).casefold(), work.name))
        return [graded(work, self._assignment.rubric) for work in works]

    def _greet_the_teachers_bots(self) -> None:
        """One that cannot start would hand every student the same false result."""
        bots = [*(self.session.bots[name] for name in self._references), *self._rivals]
        for job, fault in self.session.pool.run_all(Greet((b,)) for b in bots if not b.is_built_in):
            if fault:
                log = textwrap.indent(fault.log, "  ")
                cause = f"{quoted(job.bots[0].name)} cannot start: {fault.rule}\n{log}".rstrip()
                raise InputError(f"nothing was graded, since your bot {cause}")

    def _run(self, jobs: Sequence[Job], progress: Progress) -> None:
        for done, (job, results) in enumerate(self.session.pool.run_all(jobs), 1):
            self._tasks.add(job.bots[0], results)
            progress(done, len(jobs))

    def _practice(self, work: Work) -> Practice:
        student, reference = (self.session.bots[n] for n in (work.name, work.faulted_against))
        key = task_key("practice", self._terms, self._rules, reference.digest)
        return Practice((student, reference), key, self._rules)

    def _work(self, student: Program, tables: dict[tuple[str, ...], Table]) -> Work:
        attempts = [
            Attempt(exercise, self._tasks.get(student, key, list[Failure]))
            for exercise, key in zip(self._assignment.exercises, self._script_keys, strict=True)
        ]
        steps = self._tasks.get(student, self._check_key, list[StepResult])
        handshake = 1
        due = handshake + sum(bool(step.scenes) for step in steps_for(self._rules, TABLE_SIZE))
        work = Work(student.name, None, steps, due, attempts)
        for name, reference in self._references.items():
            duel, fault = self._duel(tables[student.name, name], reference)
            work.duels.append(duel)
            if fault and not work.secret_fault:
                work = replace(work, secret_fault=fault, faulted_against=name)
        return work

    def _duel(self, table: Table, reference: Reference) -> tuple[Duel, Fault | None]:
        """With the student's first fault."""
        name, scores, first = table.bots[1], [], None
        faults: Counter[str] = Counter()
        for position, outcome in self.session.store.outcomes(table):
            own, rival = (outcome.seats[table.order(position).index(bot)] for bot in (0, 1))
            scores.append(own.score)
            if own.fault:
                faults[own.fault.kind] += 1
                first = first or own.fault
            if rival.fault:
                self.reference_faults[name] += 1
        by_deal = (fmean(scores[at : at + TABLE_SIZE]) for at in range(0, len(scores), TABLE_SIZE))
        estimate = score_interval(by_deal)
        duel = Duel(name, reference.weight, reference.target, len(scores), *estimate, dict(faults))
        return duel, first


@contextmanager
def open_grading(assignment: Assignment, out: Path, make_pool: PoolMaker) -> Iterator[Grading]:
    event = assignment.event
    secrets = (*event.conditions.secrets, *map(str, (out, event.submissions)))
    rivals = [bot for exercise in assignment.exercises for bot in exercise.script.bots]
    originals = sorted(private_paths(rivals))

    def hiding_originals(conditions: Conditions, workspace: Path) -> Pool:
        return make_pool(replace(conditions, secrets=(*conditions.secrets, *originals)), workspace)

    with (
        temporary_workspace() as workspace,
        open_session(event, out, hiding_originals) as session,
        open_tasks(out) as tasks,
    ):
        exercises = with_snapshots(assignment.exercises, workspace, secrets)
        yield Grading(replace(assignment, exercises=exercises), session, tasks)
