"""A bot process at a seat: its clock, and the quick path of one write and one read."""

from collections.abc import Hashable
from os import sched_yield, write
from time import perf_counter
from typing import Final

import msgspec

from chinchon_protocol.messages import DiscardRequest, DrawRequest, MatchEnd, Notice, Reply
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost, Trace
from chinchon_referee.bots.process import QUICK_MS, Failure
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.replies import KNOWN_LINES, LONGEST_KNOWN_LINE
from chinchon_referee.bots.seat import Seat
from chinchon_referee.bots.settings import LONGEST_MS
from chinchon_referee.bots.stopwatch import Stopwatch

_QUICK_SECONDS: Final = QUICK_MS / 1000
# A bot that was slow has the others suspended ahead of this many more of its requests.
_WARY_REQUESTS: Final = 8

_NEWLINE: Final = ord("\n")

_encode_into: Final = msgspec.json.Encoder().encode_into


class ProcessSeat(Seat):
    """Plays with the idle process kept under `key`, or a new one, and keeps it there afterwards.

    The caller must never use one key twice for the same deal.
    """

    def __init__(
        self, host: BotHost, bot: Program, key: Hashable, trace: Trace | None = None
    ) -> None:
        clock = host.conditions.clock
        super().__init__(clock.per_match)
        self._host = host
        self._bot = bot
        self._key = key
        self._trace = trace
        self._move_seconds = clock.move_ms / 1000
        self._bank_seconds = clock.bank_ms / 1000
        self._quick_seconds = min(_QUICK_SECONDS, self._move_seconds)
        # Notices that wait for a request; or, with nothing held, the lines last sent.
        self._lines = bytearray()
        self._held_bytes = 0
        self._heard = b""

    def start(self) -> Fault | None:
        host = self._host
        process = host.take_idle(self._key) or host.launch(self._bot, self._trace)
        if isinstance(process, Fault):
            self.log = process.log
            return process
        self.process = process
        self.hints = process.hints
        self._stdin, self._read = process.tree.stdin, process.tree.read_stdout
        return None

    def tell(self, notice: Notice) -> None:
        _encode_into(notice, self._lines, self._held_bytes)
        self._lines.append(_NEWLINE)
        self._held_bytes = len(self._lines)

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        data = self._lines
        _encode_into(request, data, self._held_bytes)
        data.append(_NEWLINE)
        self._held_bytes = 0
        started = perf_counter()
        if started > self.process.trusted_until:
            return self._ask_carefully()
        heard = b""
        written = 0
        try:
            written = write(self._stdin, data)
            # The write usually hands the core to the bot, so that its reply is there already.
            heard = self._read(LONGEST_KNOWN_LINE) or self._read_soon()
        except (BlockingIOError, BrokenPipeError):
            pass
        seconds = perf_counter() - started
        reply = KNOWN_LINES.get(heard)
        if reply is None or seconds > self._quick_seconds or written != len(data):
            self.process.unsent = bytes(data[written:])
            return self._await_reply(Stopwatch(started), heard)
        self._heard = heard
        self.think_times.append(seconds)
        return reply

    def _read_soon(self) -> bytes:
        sched_yield()  # A sleep with a timeout costs several times as much.
        if heard := self._read(LONGEST_KNOWN_LINE):
            return heard
        self.process.poll_stdout(QUICK_MS)
        return self._read(LONGEST_KNOWN_LINE) or b""

    def _ask_carefully(self) -> Reply | Fault:
        process, lines = self.process, bytes(self._lines)
        if self._trace:
            self._trace(self._bot.name, ">", lines)
        if process.wary_requests:
            process.wary_requests -= 1
            self._suspend_others()
        self._host.wake(process)
        watch = Stopwatch()
        process.send(lines)
        return self._await_reply(watch, b"")

    def _await_reply(self, watch: Stopwatch, heard: bytes) -> Reply | Fault:
        process = self.process
        process.reader.line = b""
        reply = process.wait(watch, self.time_ms / 1000, self._suspend_others, heard)
        seconds = watch.read()
        self._heard = process.reader.line
        if self._trace and self._heard:
            self._trace(self._bot.name, "<", self._heard)
        if isinstance(reply, Failure) and self._left_after_its_last_match(reply):
            self._host.stop(process)
            if fault := self.start():
                self._charge(0.0)
                return fault
            return self._ask_carefully()
        self._charge(seconds)
        if not isinstance(reply, Failure):
            slow = seconds > _QUICK_SECONDS
            if slow:
                process.wary_requests = _WARY_REQUESTS
            reply = process.check_limits(cost_share=25 if slow else 400) or reply
        if isinstance(reply, Failure):
            return self._condemn(reply)
        if not process.wary_requests and not self._trace:
            process.trust(self._host.running)
        return reply

    def _left_after_its_last_match(self, failure: Failure) -> bool:
        return (
            failure.kind == "crash"
            and self.process.has_played
            and not self.think_times
            and self.process.tree.exit_status() == 0
        )

    def _suspend_others(self) -> None:
        self._host.suspend_all_but(self.process)

    def _charge(self, seconds: float) -> None:
        self.think_times.append(min(seconds, LONGEST_MS / 1000))
        if seconds > self._move_seconds and self._bank_seconds:
            self._bank_seconds = max(0.0, self._bank_seconds - (seconds - self._move_seconds))
            self.time_ms = self._host.conditions.clock.move_ms + int(self._bank_seconds * 1000)
            self.clock_changes.append((len(self.think_times), self.time_ms))

    def refuse(self, rule: str) -> Fault:
        return self._condemn(Failure("illegal", rule))

    def _condemn(self, failure: Failure) -> Fault:
        request = bytes(self._lines).splitlines()[-1]
        fault, self.log = self._host.condemn(self.process, self._bot, failure, request, self._heard)
        return fault

    def finish(self, notice: MatchEnd) -> None:
        process = self.process
        self.tell(notice)
        lines = bytes(self._lines)
        if self._trace:
            self._trace(self._bot.name, ">", lines)
        process.send(lines)
        process.has_played = True
        self.log = process.take_log()
        self._host.keep_idle(self._key, process)
