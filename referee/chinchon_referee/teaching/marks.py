"""What a student's bot did, and the marks that a rubric gives for it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict

from chinchon_referee.bots.faults import Fault
from chinchon_referee.match.compliance import StepResult
from chinchon_referee.teaching.class_file import Rubric
from chinchon_referee.teaching.script import Failure, TitledScript


class Attempt(Struct, frozen=True):
    exercise: TitledScript
    failures: list[Failure]


class Duel(Struct, frozen=True):
    """The matches against one reference bot. `low` and `high` are the score's 95% interval."""

    reference: str
    weight: float
    target: float
    matches: int
    score: float
    low: float
    high: float
    faults: dict[str, int]


class Work(Struct, frozen=True):
    """One student's results. A bot that was `rejected` has no others."""

    name: str
    rejected: Fault | None = None
    steps: list[StepResult] = []
    steps_due: int = 0  # Those that the rules call for; after some failures the rest are skipped.
    attempts: list[Attempt] = []
    duels: list[Duel] = []
    secret_fault: Fault | None = None  # The first of the graded matches, as the bot left it.
    faulted_against: str = ""
    practice_fault: Fault | None = None

    @property
    def exercises_passed(self) -> int:
        return sum(not attempt.failures for attempt in self.attempts)

    @property
    def faults(self) -> int:
        return sum(count for duel in self.duels for count in duel.faults.values())


class Grade(Struct, frozen=True):
    work: Work
    marks: dict[str, float]  # By the rubric's parts.

    @property
    def total(self) -> float:
        return round(sum(self.marks.values()), 2)


def graded(work: Work, rubric: Rubric) -> Grade:
    passed = sum(step.status == "passed" for step in work.steps)
    complies = bool(work.steps) and not any(step.fault for step in work.steps)
    shares = {
        "build": float(work.rejected is None),
        "check": 1.0 if complies else passed / max(work.steps_due, 1),
        "exercises": _mean((a.exercise.weight, not a.failures) for a in work.attempts),
        "matches": _mean((d.weight, min(1.0, d.score / d.target)) for d in work.duels),
    }
    return Grade(
        work, {part: round(most * shares[part], 2) for part, most in asdict(rubric).items()}
    )


def _mean(weighted: Iterable[tuple[float, float]]) -> float:
    pairs = list(weighted)
    total = sum(weight for weight, _ in pairs)
    return sum(weight * value for weight, value in pairs) / total if total else 0.0
