"""A pool on an existing Dask cluster. Workers may join and leave while it runs."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, Final

from msgspec import Struct

from chinchon_referee.bots.settings import Conditions
from chinchon_referee.errors import InputError, RefereeError
from chinchon_referee.files.suggest import printable, quoted
from chinchon_referee.tournament.cluster_host import (
    ClusterHost,
    Machine,
    code_version,
    describe_machine,
    pack,
)
from chinchon_referee.tournament.jobs import Job
from chinchon_referee.tournament.pool import Pool

_CONNECT_SECONDS: Final = 10
_ROLL_CALL_SECONDS: Final = 0.5
_JOBS_PER_CORE: Final = 2  # One waits at the worker, so that no core idles for a round trip.


class _Member(Struct):
    """A Dask worker that has been let in."""

    machine: Machine
    slots: int
    host: Any  # The future of its ClusterHost.
    busy: int = 0
    has_snapshots: set[str] = set()


class ClusterPool(Pool):
    """Each job goes to one named worker, so that Dask never runs two tables on one core."""

    def __init__(
        self,
        conditions: Conditions,
        workspace: Path,
        address: str,
        most: int | None,
        say: Callable[[str], None],
    ) -> None:
        super().__init__()
        self.capacity = 0
        self._conditions = conditions
        self._most = most
        self._say = say
        self._version = code_version()
        self._members: dict[str, _Member] = {}
        self._passed_over: dict[str, str] = {}  # With the reason, or "" if it only lacks a core.
        self._waiting: deque[Job] = deque()
        self._in_flight: dict[Any, tuple[str, Job]] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[Any, Any]] = queue.SimpleQueue()
        self._next_roll_call = 0.0
        self._said_waiting = False
        self._client = _connect(address)
        threading.Thread(target=self._collect, daemon=True).start()

    def close(self, gracefully: bool) -> None:
        self._done.put(None)
        self._client.close()

    def _start(self, job: Job) -> None:
        for bot in job.bots:
            if bot.in_place:
                raise InputError(
                    f"{quoted(bot.name)} is a command that runs in place, so it cannot travel to a "
                    "cluster: name its file, or give it a folder"
                )
        self._waiting.append(job)
        self._dispatch()

    def _finished(self) -> tuple[Job, Any]:
        while True:
            if time.monotonic() >= self._next_roll_call:
                self._roll_call()
            try:
                future, result = self._results.get(timeout=_ROLL_CALL_SECONDS)
            except queue.Empty:
                continue
            if future in self._in_flight:  # Or else its worker was lost, and the job sent again.
                address, job = self._in_flight.pop(future)
                member = self._members[address]
                member.busy -= 1
                if not isinstance(result, RefereeError):
                    member.has_snapshots.update(bot.digest for bot in job.bots)
                self._dispatch()
                return job, result

    def _collect(self) -> None:
        """Fetch results in batches, on a thread of its own.

        Fetching from a worker that has just died blocks until the roll call cancels its futures.
        """
        while True:
            done = [self._done.get()]
            done += [self._done.get() for _ in range(self._done.qsize())]
            if None in done:
                return
            try:
                results = self._client.gather(done)
            except (Exception, CancelledError):
                results = list(map(_result_of, done))
            for future, result in zip(done, results, strict=True):
                self._results.put((future, result))

    def _dispatch(self) -> None:
        while self._waiting and self._members:
            address, member = min(self._members.items(), key=lambda m: m[1].busy / m[1].slots)
            if member.busy >= member.slots * _JOBS_PER_CORE:
                return
            job = self._waiting.popleft()
            archives = {
                bot.digest: pack(bot)
                for bot in job.bots
                if not bot.is_built_in and bot.digest not in member.has_snapshots
            }
            # Bound beforehand, so that Dask does not search the job for tasks of its own.
            run = partial(_run, job, archives)
            future = self._client.submit(run, member.host, workers=[address], pure=False)
            member.busy += 1
            self._in_flight[future] = address, job
            future.add_done_callback(self._done.put)

    def _roll_call(self) -> None:
        self._next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS
        try:
            threads: dict[str, int] = self._client.nthreads()
        except Exception as error:
            raise RefereeError(f"the Dask scheduler is out of reach ({error})") from None
        for address in self._members.keys() - threads.keys():
            self._lose(address)
        self._passed_over = {a: why for a, why in self._passed_over.items() if a in threads}
        for address in sorted(threads.keys() - self._members.keys() - self._passed_over.keys()):
            self._consider(address, threads[address])
        self.capacity = _JOBS_PER_CORE * sum(member.slots for member in self._members.values())
        if not self._members:
            if reasons := [why for why in self._passed_over.values() if why]:
                raise InputError(f"no worker of the cluster can be used: {reasons[0]}")
            if not self._said_waiting:
                self._say("Waiting for a worker to join the cluster.")
        self._said_waiting = not self._members
        self._dispatch()

    def _consider(self, address: str, threads: int) -> None:
        try:
            machine = self._client.run(describe_machine, workers=[address])[address]
        except (OSError, KeyError):
            return  # It is leaving, or not quite there yet.
        except Exception as error:
            self._refuse(address, f"it cannot run this chinchon ({error!r})")
            return
        if machine.version != self._version:
            self._refuse(address, "it has another version of chinchon")
        elif self._conditions.sandbox and machine.no_sandbox:
            self._refuse(address, f"it cannot confine bots, as {machine.no_sandbox}")
        else:
            taken = sum(
                member.slots
                for member in self._members.values()
                if member.machine.host == machine.host and member.machine.cores & machine.cores
            )
            slots = min(threads, machine.usable_cores - taken)
            if self._most:
                slots = min(slots, self._most - sum(m.slots for m in self._members.values()))
            if slots < 1:
                self._passed_over[address] = ""
                return
            start = partial(ClusterHost, self._conditions, slots)
            host = self._client.submit(start, workers=[address], pure=False)
            self._members[address] = _Member(machine, slots, host)

    def _refuse(self, address: str, why: str) -> None:
        self._passed_over[address] = printable(f"the worker {address} is refused: {why}")
        self._say(self._passed_over[address].capitalize())

    def _lose(self, address: str) -> None:
        self._say(f"The worker {address} has gone; its matches will be played again.")
        self._members.pop(address).host.cancel()
        self._passed_over = {a: why for a, why in self._passed_over.items() if why}
        for future, (where, job) in list(self._in_flight.items()):
            if where == address:
                del self._in_flight[future]
                future.cancel()
                self._waiting.append(job)


def _run(job: Job, archives: dict[str, bytes], host: ClusterHost) -> Any:
    return host.run(job, archives)


def _result_of(future: Any) -> Any:
    try:
        return future.result()
    except (Exception, CancelledError) as error:  # Whatever Dask or its worker raised.
        return RefereeError(printable(f"a Dask worker failed: {error!r}"))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask: install chinchon with its `cluster` extra"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
