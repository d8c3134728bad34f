"""A run that a test watches and interrupts."""

import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import psutil

from tests.support.cli import CHINCHON


@contextmanager
def running(*words, temp, **options):
    """The live command, with its temporary files under `temp`. Nothing of it outlives the block."""
    temp.mkdir(exist_ok=True)
    with psutil.Popen(
        [*CHINCHON, *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(temp)},
        **options,
    ) as referee:
        try:
            yield referee
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in (*referee.children(recursive=True), referee):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


def status(process):
    try:
        return process.status()
    except psutil.NoSuchProcess:
        return psutil.STATUS_DEAD


def is_gone(process):
    return status(process) in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE)


def descendants(referee, script):
    """The referee's live processes that run this script."""
    found = []
    for process in referee.children(recursive=True):
        with suppress(psutil.Error):
            found += [process] if process.cmdline()[-1:] == [f"./{script}"] else []
    return found


def stored_matches(folder):
    address = f"{(folder / 'results.sqlite').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0
