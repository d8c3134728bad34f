"""Where jobs run: in this process, or in a worker process per core."""

import subprocess
import sys
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any, Final, Self

from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.errors import RefereeError
from chinchon_referee.tournament.jobs import Job

TRIES: Final = 3
_EXIT_WAIT_SECONDS: Final = 5


class Pool(ABC):
    """A context manager. A job that the machine fails is tried again, and never blames a bot."""

    capacity: int
    """How many jobs can run at once."""

    def __init__(self) -> None:
        self.running = 0
        self._failures: Counter[int] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.close(gracefully=error is None and not self.running)

    @property
    def has_room(self) -> bool:
        return self.running < max(1, self.capacity)

    def submit(self, job: Job) -> None:
        self._start(job)
        self.running += 1

    def next_result(self) -> tuple[Any, Any]:
        """Wait for any running job, and return it with its result."""
        while True:
            job, result = self._finished()
            if not isinstance(result, RefereeError):
                self._failures.pop(id(job), None)
                self.running -= 1
                return job, result
            self._failures[id(job)] += 1
            if self._failures[id(job)] >= TRIES:
                raise result
            self._start(job)

    def run_all(self, jobs: Iterable[Job]) -> Iterator[tuple[Any, Any]]:
        """Each job with its result, as they finish."""
        for job in jobs:
            while not self.has_room:
                yield self.next_result()
            self.submit(job)
        while self.running:
            yield self.next_result()

    @abstractmethod
    def close(self, gracefully: bool) -> None: ...

    @abstractmethod
    def _start(self, job: Job) -> None: ...

    @abstractmethod
    def _finished(self) -> tuple[Job, Any]:
        """The next job to end, with its result or a RefereeError."""


# Makes a pool for these conditions and this workspace.
PoolMaker = Callable[[Conditions, Path], Pool]


class InlinePool(Pool):
    """For one match: nothing to start, and a job may call back into this process."""

    capacity = 1

    def __init__(self, conditions: Conditions, workspace: Path) -> None:
        super().__init__()
        self._host = BotHost(conditions, workspace)
        self._jobs: deque[Job] = deque()

    def close(self, gracefully: bool) -> None:
        self._host.close(gracefully)

    def _start(self, job: Job) -> None:
        self._jobs.append(job)

    def _finished(self) -> tuple[Job, Any]:
        job = self._jobs.popleft()
        return job, job.attempt(self._host)


class Worker:
    """A child in a session of its own, so that Ctrl-C and Ctrl-Z reach only the coordinator."""

    def __init__(self, conditions: Conditions, workspace: Path, neighbours: int) -> None:
        self.connection, theirs = Pipe()
        module = "chinchon_referee.tournament.worker"
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.send((conditions, workspace, neighbours))

    @property
    def is_lost(self) -> bool:
        return self.connection.closed

    def send(self, message: object) -> None:
        with suppress(OSError):  # `receive` reports the loss.
            self.connection.send(message)

    def receive(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            close_workers([self], gracefully=False)
            return RefereeError(f"a worker process died with status {self._child.returncode}")

    def ask_to_end(self, gracefully: bool) -> None:
        if gracefully:
            self.send(None)
        elif self._child.stdin:
            self._child.stdin.close()

    def await_end(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_EXIT_WAIT_SECONDS)
        with self._child:
            self._child.kill()
        self.connection.close()


def close_workers(workers: list[Worker], gracefully: bool) -> None:
    for worker in workers:
        worker.ask_to_end(gracefully)
    for worker in workers:
        worker.await_end()


class LocalPool(Pool):
    """Workers start when first needed."""

    def __init__(self, conditions: Conditions, workspace: Path, workers: int) -> None:
        super().__init__()
        self.capacity = workers
        self._setup = conditions, workspace, workers
        self._idle: list[Worker] = []
        self._busy: dict[Any, tuple[Worker, Job]] = {}

    def close(self, gracefully: bool) -> None:
        close_workers(self._idle + [worker for worker, _ in self._busy.values()], gracefully)

    def _start(self, job: Job) -> None:
        worker = self._idle.pop() if self._idle else Worker(*self._setup)
        self._busy[worker.connection] = worker, job
        worker.send(job)

    def _finished(self) -> tuple[Job, Any]:
        ready = wait(list(self._busy))[0]
        result = self._busy[ready][0].receive()
        worker, job = self._busy.pop(ready)
        if not worker.is_lost:
            self._idle.append(worker)
        return job, result
