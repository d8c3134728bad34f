"""The side of a run that lives in a Dask worker. Bots play in child workers, as they do locally."""

import hashlib
import io
import socket
import tarfile
import threading
import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from chinchon_referee.bots.program import Program
from chinchon_referee.bots.sandbox import why_unavailable
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.snapshot import seal
from chinchon_referee.bots.workspace import temporary_workspace
from chinchon_referee.errors import RefereeError
from chinchon_referee.tournament.cores import allowed_cores, usable_cores
from chinchon_referee.tournament.jobs import Job
from chinchon_referee.tournament.pool import Worker, close_workers

_PACKAGES: Final = ("chinchon_protocol", "chinchon_referee", "chinchon_bots")


class Machine(Struct):
    version: str
    no_sandbox: str | None
    host: str
    cores: set[int]
    usable_cores: int


def describe_machine() -> Machine:
    return Machine(
        code_version(), why_unavailable(), socket.gethostname(), allowed_cores(), usable_cores()
    )


def code_version() -> str:
    """A hash of the code itself, since two checkouts may share a version number."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        for path in sorted(Path(spec.origin).parent.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def pack(bot: Program) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.add(bot.folder, ".")
    return archive.getvalue()


class ClusterHost:
    """Dask holds this for the coordinator and drops it when that goes, which ends every bot."""

    def __init__(self, conditions: Conditions, slots: int) -> None:
        self._cores = threading.Semaphore(slots)
        cleanup = ExitStack()
        self._workspace = cleanup.enter_context(temporary_workspace())
        self._setup = conditions, self._workspace, usable_cores()
        self._idle: list[Worker] = []
        self._all: list[Worker] = []
        self._unpacking = threading.Lock()
        cleanup.callback(close_workers, self._all, gracefully=False)
        weakref.finalize(self, cleanup.close)

    def run(self, job: Job, archives: Mapping[str, bytes]) -> Any:
        """The job's result or a RefereeError. `archives` has snapshots by digest."""
        with self._cores:
            return self._run(job, archives)

    def _run(self, job: Job, archives: Mapping[str, bytes]) -> Any:
        try:
            bots = tuple(self._unpacked(bot, archives) for bot in job.bots)
            worker = self._take_worker()
        except OSError as error:
            return RefereeError(f"on {socket.gethostname()}: {error}")
        worker.send(replace(job, bots=bots))
        result = worker.receive()
        if not worker.is_lost:
            self._idle.append(worker)
        return result

    def _take_worker(self) -> Worker:
        try:
            return self._idle.pop()
        except IndexError:
            self._all.append(worker := Worker(*self._setup))
            return worker

    def _unpacked(self, bot: Program, archives: Mapping[str, bytes]) -> Program:
        if bot.is_built_in:
            return bot
        folder = self._workspace / f"bot-{bot.digest}"
        with self._unpacking:
            if not folder.exists():
                partial = folder.with_suffix(".partial")
                with tarfile.open(fileobj=io.BytesIO(archives[bot.digest])) as tar:
                    # The coordinator made it from a snapshot, whose links it has already vetted.
                    tar.extraction_filter = lambda member, _: member
                    tar.extractall(partial)
                seal(partial.rename(folder))
        return replace(bot, folder=str(folder))
