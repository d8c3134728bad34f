"""All the bot processes of one referee process: starting them, keeping them, ending them."""

import resource
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Final, Self

import msgspec
import psutil

from chinchon_protocol.messages import PROTOCOL_VERSION, Hello, Ready
from chinchon_referee.bots.advice import with_advice
from chinchon_referee.bots.build import built
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.log import as_text
from chinchon_referee.bots.process import BotProcess, Failure
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.stopwatch import Stopwatch, notice_suspensions
from chinchon_referee.bots.tree import CannotLaunch, ProcessTree

HELLO: Final = msgspec.json.encode(Hello(PROTOCOL_VERSION)) + b"\n"
GRACE_SECONDS: Final = 0.5
_FAULT_LOG_CHARS: Final = 2000
_FAULT_REPLY_BYTES: Final = 500
_DESCRIPTORS_PER_BOT: Final = 5
_DESCRIPTORS_IN_RESERVE: Final = 80
_MOST_IDLE: Final = 400
_IDLE_SHARE_OF_MEMORY: Final = 4

# Is shown lines as they pass: the bot's name, ">" for the referee's or "<" for its, and the lines.
Trace = Callable[[str, str, bytes], None]


class BotHost:
    """A context manager, after which no bot is left. `neighbours` hosts share this machine."""

    def __init__(self, conditions: Conditions, workspace: Path, neighbours: int = 1) -> None:
        self.conditions = conditions
        self.workspace = workspace
        self.launches = 0
        self.launch_seconds = 0.0
        self._live: set[BotProcess] = set()
        self._awake: set[BotProcess] = set()
        self._idle: dict[Hashable, BotProcess] = {}
        self._idle_bytes = 0
        self._most_idle_bytes = (
            psutil.virtual_memory().available // _IDLE_SHARE_OF_MEMORY // neighbours
        )
        self._most_idle = (_raise_descriptor_limit() - _DESCRIPTORS_IN_RESERVE) // (
            _DESCRIPTORS_PER_BOT
        )
        notice_suspensions()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.close(gracefully=error is None)

    def close(self, gracefully: bool) -> None:
        try:
            if gracefully:
                self.retire_idle()
        finally:
            self.stop_all()

    def launch(self, bot: Program, trace: Trace | None = None) -> BotProcess | Fault:
        """A new process that has said `ready`, built first if need be."""
        self.suspend_all_but(None)
        runnable = built(bot, self.conditions, self.workspace)
        if isinstance(runnable, Fault):
            return runnable
        started = perf_counter()
        try:
            process = BotProcess(ProcessTree(bot.run, runnable, self.conditions, self.workspace))
        except CannotLaunch as error:
            return with_advice(Fault("start", str(error)), bot, self.conditions)
        self._live.add(process)
        self._awake.add(process)
        process.send(HELLO)
        if trace:
            trace(bot.name, ">", HELLO)
        reply = process.wait(Stopwatch(), self.conditions.clock.start_ms / 1000, lambda: None)
        self.launches += 1
        self.launch_seconds += perf_counter() - started
        if trace and process.reader.line:
            trace(bot.name, "<", process.reader.line)
        if isinstance(reply, Ready):
            process.hints = reply.hints and self.conditions.hints
            return process
        if not isinstance(reply, Failure):
            reply = Failure("illegal", 'the reply to hello must be {"action":"ready"}')
        return self.condemn(process, bot, reply, HELLO, process.reader.line)[0]

    def condemn(
        self, process: BotProcess, bot: Program, failure: Failure, request: bytes, reply: bytes
    ) -> tuple[Fault, str]:
        """Stop a process, and return its fault and its whole log."""
        starting = request is HELLO
        status = process.tree.exit_status()
        reply = reply or bytes(process.reader.unfinished)
        unflushed = (
            failure.kind == "timeout"
            and not reply
            and process.replies_on_exit(GRACE_SECONDS if starting else GRACE_SECONDS / 10)
        )
        log = process.take_log()
        self.stop(process)
        fault = Fault(
            "start" if starting else failure.kind,
            failure.rule,
            as_text(request),
            as_text(reply[:_FAULT_REPLY_BYTES]),
            status,
            log[-_FAULT_LOG_CHARS:],
        )
        return with_advice(fault, bot, self.conditions, unflushed), log

    @property
    def running(self) -> int:
        return len(self._awake)

    def wake(self, process: BotProcess) -> None:
        process.resume()
        self._awake.add(process)

    def suspend_all_but(self, thinker: BotProcess | None) -> None:
        for process in self._awake - {thinker}:
            process.suspend()
        self._awake &= {thinker}

    def take_idle(self, key: Hashable) -> BotProcess | None:
        process = self._idle.pop(key, None)
        if process:
            self._idle_bytes -= process.tree.usage.memory
        return process

    def keep_idle(self, key: Hashable, process: BotProcess) -> None:
        self._idle[key] = process
        self._idle_bytes += process.tree.usage.memory

    def rest(self) -> None:
        """Between tables: suspend every bot, and keep only as many as there is room for."""
        self.suspend_all_but(None)
        evicted = []
        while self._idle and (
            self._idle_bytes > self._most_idle_bytes
            or len(self._idle) > min(self._most_idle, _MOST_IDLE)
        ):
            # A schedule comes round to each bot in turn, so the latest is the last needed again.
            evicted.append(self.take_idle(next(reversed(self._idle))))
        self.retire(*filter(None, evicted))

    def retire_idle(self, unwanted: Callable[[Hashable], bool] = lambda _: True) -> None:
        self.retire(*filter(None, map(self.take_idle, list(filter(unwanted, self._idle)))))

    def retire(self, *processes: BotProcess) -> list[int | None]:
        """Close their stdin, allow a short grace, then kill. Returns their own exit statuses."""
        for process in processes:
            process.resume()
            process.send()
            process.tree.close_stdin()
        deadline = perf_counter() + GRACE_SECONDS
        statuses = [p.tree.exit_status(max(0, deadline - perf_counter())) for p in processes]
        for process in processes:
            self.stop(process)
        return statuses

    def stop(self, process: BotProcess) -> None:
        process.tree.kill()
        self._live.discard(process)
        self._awake.discard(process)

    def stop_all(self) -> None:
        self._idle.clear()
        self._idle_bytes = 0
        for process in list(self._live):
            self.stop(process)


def _raise_descriptor_limit() -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_IDLE * _DESCRIPTORS_PER_BOT + _DESCRIPTORS_IN_RESERVE
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft if soft >= 0 else wanted
