"""Running the real command, and writing bots for it."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from chinchon_referee.bots.sandbox import why_unavailable

ROOT = Path(__file__).parents[2]
CHINCHON = [sys.executable, "-P", "-m", "chinchon_cli"]

needs_sandbox = pytest.mark.skipif(bool(why_unavailable()), reason=f"{why_unavailable()}")
# For commands that refuse to run strangers' bots where there is no sandbox.
ANY_KERNEL = ["--no-sandbox"] if why_unavailable() else []

# A legal bot whose play depends only on the request. A test overrides what it needs.
_BOT = """\
import json, os, sys, time

def say(**reply):
    print(json.dumps(reply), flush=True)

def hello(m):
    say(action="ready")

def legal_draw(m):
    say(action="draw", **{"from": "stock"})

def legal_discard(m):
    if m["can_close"]:
        say(action="close", card=m["can_close"][0])
    else:
        say(action="discard", card=max(m["can_discard"], key=lambda c: "XA23456789JQK".find(c[0])))

draw, discard = legal_draw, legal_discard

%s

for line in sys.stdin:
    m = json.loads(line)
    globals().get(m["type"], lambda m: None)(m)
"""


def write_bot(path, overrides=""):
    """`overrides` may define a function named after any message type."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_BOT % textwrap.dedent(overrides))
    return path


def run(*words, code=0, **options):
    """The finished process, which must have exited with `code` and shown no traceback."""
    done = subprocess.run(
        [*CHINCHON, *map(str, words)], capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "\nTraceback" not in "\n" + done.stderr, done.stderr
    return done


def run_json(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def export(folder, *flags):
    return [json.loads(line) for line in run("export", folder, *flags).stdout.splitlines()]


def rows(result):
    return {row["name"]: row for row in result["standings"]}


def require(*programs):
    """Skip a test whose toolchain is missing, except in CI."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{missing[0]} is not installed")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result
