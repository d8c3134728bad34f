"""`chinchon grade` on a new class of 100 small Python submissions, then on one resubmission.

python -m tests.benchmarks.grading [STUDENTS]
"""

import resource
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import timed


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main(students=100):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        timed("new", "class", folder)
        submissions = folder / "submissions"
        starter = (submissions / "example" / "bot.py").read_text()
        shutil.rmtree(submissions / "example")
        assert ">= 4" in starter
        for number in range(students):
            source = starter.replace(">= 4", f">= {1 + number % 10}")
            (submissions / f"student{number:03}.py").write_text(f"{source}# {number}\n")
        for label in (f"{students} submissions", "one resubmission"):
            before = cpu_seconds()
            timing = timed("grade", folder / "class.yaml", "-j", 2, "--json", watch=True)
            result = timing.json
            assert not any(student["note"] for student in result["students"])
            print(
                f"{label}: {timing.seconds:.1f} s ({cpu_seconds() - before:.1f} s of CPU) for "
                f"{result['checks_run']} checks, {result['exercises_run']:,} exercises and "
                f"{result['played']:,} matches, in {timing.peak_mb:.0f} MB",
                flush=True,
            )
            (submissions / "student000.py").write_text(starter)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
