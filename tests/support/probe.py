"""A bot that tries things, on files and processes of the test's own, and logs which worked."""

import json

from tests.support.cli import export, write_bot

_PROBE = """
import ctypes, fcntl, pathlib, resource, signal, socket, subprocess, tempfile
libc = ctypes.CDLL(None, use_errno=True)
def call(name, *arguments):
    if getattr(libc, name)(*arguments) == -1:
        raise OSError(ctypes.get_errno(), name)
def works(code):
    try:
        exec(code, globals())
    except (OSError, ImportError, AssertionError):
        return False
    return True
worked = [name for name, code in %r.items() if works(code)]
def match_start(m):
    print(json.dumps(worked), file=sys.stderr)
"""


def write_probe(path, attempts):
    return write_bot(path, _PROBE % attempts)


def what_worked(results, name):
    """In the first stored match of the probe of this name."""
    match = next(match for match in export(results, "--full") if name in match["bots"])
    assert not match["faults"], match["faults"]
    return set(json.loads(match["logs"][match["bots"].index(name)]))
