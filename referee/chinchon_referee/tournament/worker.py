"""A worker process: it takes a core, and runs jobs one at a time until its connection closes."""

import fcntl
import gc
import os
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.workspace import remove_tree
from chinchon_referee.tournament.cores import claim_core


def serve(connection: Connection) -> None:
    conditions: Conditions
    workspace: Path
    conditions, workspace, neighbours = connection.recv()
    parent = os.getppid()
    claim_core()
    gc.freeze()
    try:
        with BotHost(conditions, workspace, neighbours) as host:
            while (job := connection.recv()) is not None:
                connection.send(job.attempt(host))
    finally:
        if os.getppid() != parent:
            remove_tree(workspace)


def _exit_when_stdin_closes() -> None:
    """The coordinator closes it to abort, and the kernel does if the coordinator is killed."""
    stops = (signal.SIGIO, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in stops:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(1)

    for number in stops:
        signal.signal(number, stop)
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)


if __name__ == "__main__":
    _exit_when_stdin_closes()
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
