"""A student's page. It is given nothing of classmates, hidden exercises or the secret deals."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Final

import jinja2
from msgspec.structs import asdict

from chinchon_referee.bots.faults import Fault
from chinchon_referee.files.suggest import printable
from chinchon_referee.teaching.class_file import Assignment
from chinchon_referee.teaching.marks import Grade
from chinchon_referee.teaching.tasks import PRACTICE_DEALS, PRACTICE_SEED

_CARD: Final = re.compile(r"\b([A2-9JQK][shdc]|XX)\b")
_PLAIN_NAME: Final = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]*")
_LONGEST_RULE: Final = 160
_LONGEST_STEM: Final = 40


def feedback_file(name: str) -> str:
    """Safe on any system, distinct where letter case is ignored, and from the name alone."""
    if _PLAIN_NAME.fullmatch(name):
        return f"{name}.html"
    stem = re.sub(r"\W+", "-", name).strip("-")[:_LONGEST_STEM] or "student"
    return f"{stem}+{hashlib.sha256(name.encode()).hexdigest()[:10]}.html"


def feedback_page(grade: Grade, assignment: Assignment) -> str:
    work = grade.work
    hidden = [attempt for attempt in work.attempts if attempt.exercise.hidden]
    return _template().render(
        title=assignment.event.name,
        name=work.name,
        total=grade.total,
        out_of=assignment.rubric.total,
        marks=grade.marks,
        rubric=asdict(assignment.rubric),
        rejected=work.rejected,
        steps=work.steps,
        attempts=[attempt for attempt in work.attempts if not attempt.exercise.hidden],
        has_hidden=bool(hidden),
        duels=work.duels,
        secret_fault=work.secret_fault and without_bots_words(work.secret_fault),
        faulted_against=work.faulted_against,
        practice_fault=work.practice_fault,
        practice_flags=f"--seed {PRACTICE_SEED} --deals {PRACTICE_DEALS}",
    )


def without_bots_words(fault: Fault) -> Fault:
    """A bot's log, its reply and any rule that quotes it could repeat all the cards it has seen."""
    if fault.kind == "malformed":
        return Fault(fault.kind, "its answer was not a reply of this protocol", fault.request)
    if fault.kind == "start":
        return Fault(fault.kind, "it did not start")
    shown = set(_CARD.findall(fault.request))
    rule = _CARD.sub(lambda card: card[0] if card[0] in shown else "a card", fault.rule)
    advice = fault.advice if fault.kind != "crash" else ""  # A crash's advice is about its log.
    return Fault(fault.kind, rule[:_LONGEST_RULE], fault.request, advice=advice)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda number: f"{number:.10g}"
    environment.filters["file_name"] = lambda path: printable(Path(path).name)
    return environment.get_template("feedback.html")
