"""One running bot, and the careful way to wait for it, which nothing that it does can block."""

import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter, sleep, thread_time
from typing import Final

from msgspec import Struct

from chinchon_protocol.messages import MAX_LINE_BYTES, Reply
from chinchon_referee.bots.faults import FaultKind
from chinchon_referee.bots.log import Log
from chinchon_referee.bots.replies import Malformed, ReplyReader
from chinchon_referee.bots.stopwatch import Stopwatch
from chinchon_referee.bots.tree import ProcessTree

# A reply that takes longer than this has every other bot suspended.
QUICK_MS: Final = 2
_SLICE_MS: Final = 20
_EXIT_WAIT_SECONDS: Final = 1.0
_READS_TO_EMPTY_A_PIPE: Final = 16  # A bot can grow its pipes to 1 MiB.
_LONGEST_UNMEASURED_SECONDS: Final = 0.25


class Failure(Struct, frozen=True):
    kind: FaultKind
    rule: str


class BotProcess:
    def __init__(self, tree: ProcessTree) -> None:
        self.tree = tree
        self.log = Log()
        self.reader = ReplyReader(self.log)
        self.hints = False
        self.has_played = False
        self.wary_requests = 0
        self.is_suspended = False
        self.unsent = b""
        # Until this time a request may skip `wait`, if its reply comes at once and whole.
        self.trusted_until = 0.0
        self._measured_at = 0.0
        self._measuring_cost = 0.0
        self._stdout_is_open = True
        self._output = select.poll()
        self._output.register(tree.stdout, select.POLLIN)
        self._output.register(tree.stderr, select.POLLIN)
        stdout = select.poll()
        stdout.register(tree.stdout, select.POLLIN)
        self.poll_stdout = stdout.poll

    def suspend(self) -> None:
        self.tree.signal(signal.SIGSTOP)
        self.is_suspended = True
        self.trusted_until = 0.0

    def resume(self) -> None:
        if self.is_suspended:
            self.tree.signal(signal.SIGCONT)
            self.is_suspended = False

    def send(self, data: bytes = b"") -> None:
        """Write what the pipe has room for, and keep the rest."""
        self.unsent += data
        try:
            self.unsent = self.unsent[os.write(self.tree.stdin, self.unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.unsent = b""  # Its stdout or exit status will say what became of it.
        if self.unsent:
            self.trusted_until = 0.0

    def wait(
        self, watch: Stopwatch, seconds: float, when_slow: Callable[[], None], got: bytes = b""
    ) -> Reply | Failure:
        """The next reply. One that is already waiting at the deadline is on time."""
        self.trusted_until = 0.0
        try:
            self.reader.add(got)
            told_slow = False
            while (reply := self.reader.next_reply()) is None:
                if not self._stdout_is_open:
                    return self._death()
                spent = watch.read()
                if spent * 1000 >= QUICK_MS:
                    if not told_slow:
                        told_slow = True
                        when_slow()
                    if failure := self.check_limits(cost_share=25):
                        return failure
                    if self.tree.exit_status() is not None:
                        return self._last_words() or self._death()
                if spent >= seconds:
                    late = Failure("timeout", f"no reply came within {seconds * 1000:.0f} ms")
                    return self._last_words() or late
                self._pump(min(_SLICE_MS if told_slow else QUICK_MS, (seconds - spent) * 1000))
        except Malformed as error:
            return Failure("malformed", str(error))
        while self.unsent:  # It replied without reading.
            if watch.read() >= seconds:
                return Failure("timeout", "it stopped reading its stdin")
            when_slow()
            sleep(QUICK_MS / 1000)
            self.send()
        return reply

    def check_limits(self, cost_share: int) -> Failure | None:
        """Measure the tree if that would take no more than one part in `cost_share` of the time."""
        if perf_counter() < self._next_measurement(cost_share):
            return None
        before = thread_time()  # Not wall time, which a busy bot could stretch.
        excess = self.tree.excess()
        self._measured_at = perf_counter()
        self._measuring_cost = thread_time() - before
        return Failure("resources", excess) if excess else None

    def trust(self, running: int) -> None:
        """Allow the quick path until this tree, one of so many running, is due to be measured."""
        if self.reader.is_empty and not self.unsent and not self.is_suspended:
            self.trusted_until = self._next_measurement(cost_share=max(500, 125 * running))

    def take_log(self) -> str:
        with suppress(BlockingIOError):
            for _ in range(_READS_TO_EMPTY_A_PIPE):
                self.log.add(data := os.read(self.tree.stderr, MAX_LINE_BYTES))
                if len(data) < MAX_LINE_BYTES:
                    break
        return self.log.take()

    def replies_on_exit(self, seconds: float) -> bool:
        """Close its stdin: a bot that forgot to flush then gives up its reply as it exits."""
        self.unsent = b""
        self.tree.close_stdin()
        if self.tree.exit_status(seconds) is None:
            return False
        with suppress(Malformed):
            return self._last_words() is not None
        return True

    def _next_measurement(self, cost_share: int) -> float:
        pause = min(self._measuring_cost * cost_share, _LONGEST_UNMEASURED_SECONDS)
        return self._measured_at + pause

    def _pump(self, timeout_ms: float) -> bool:
        """Move bytes both ways, and say whether stdout gave any."""
        if self.unsent:
            self.send()
            timeout_ms = min(timeout_ms, 1)
        for pipe, _ in self._output.poll(timeout_ms):
            try:
                data = os.read(pipe, MAX_LINE_BYTES)
            except BlockingIOError:  # A bot can reopen its own pipe and empty it first.
                continue
            if not data:
                self._output.unregister(pipe)
                self._stdout_is_open &= pipe != self.tree.stdout
            elif pipe == self.tree.stdout:
                self.reader.add(data)
                return True  # Its chatter is logged first, so that a traceback ends the log.
            else:
                self.log.add(data)
        return False

    def _last_words(self) -> Reply | None:
        for _ in range(_READS_TO_EMPTY_A_PIPE):
            if not self._pump(0):
                break
            if (reply := self.reader.next_reply()) is not None:
                return reply
        return None

    def _death(self) -> Failure:
        status = self.tree.exit_status(_EXIT_WAIT_SECONDS)
        if excess := self.tree.excess():
            return Failure("resources", excess)
        if status is None:
            return Failure("crash", "it closed its stdout before replying")
        if status:
            self.tree.check_machine()
        if status >= 0:
            return Failure("crash", f"it exited with status {status} before replying")
        return Failure("crash", f"it was killed by signal {-status} ({signal.strsignal(-status)})")
