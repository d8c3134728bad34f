"""Whether a bot keeps to the protocol, in named steps that are the same on every run."""

from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from chinchon_protocol.rules import Rules
from chinchon_referee.bots.advice import ON_EXIT
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost, Trace
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.program import Program
from chinchon_referee.match.compliance_steps import (
    CLEAN_EXIT,
    FIRST_TURN,
    SEVERAL_MATCHES,
    Step,
    steps_for,
)
from chinchon_referee.match.staging import Stage

HANDSHAKE: Final = "the handshake"
_EXIT_SECONDS: Final = 2
# Each costs a whole bank of time, and more would tell the author nothing new.
_MOST_TIMEOUTS: Final = 2


class StepResult(Struct, frozen=True):
    """A failed step has a `fault`, and a skipped one has its reason in `detail`."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    fault: Fault | None = None
    detail: str = ""


def check_bot(
    host: BotHost, bot: Program, rules: Rules | None = None, table_size: int | None = None
) -> list[StepResult]:
    """Check a snapshot under the host's conditions. It complies if no step has failed.

    With no `rules`, both rule sets are tried; with no `table_size`, all that the rules allow.
    """
    return list(checking(host, bot, rules, table_size))


def checking(
    host: BotHost,
    bot: Program,
    rules: Rules | None = None,
    table_size: int | None = None,
    trace: Trace | None = None,
) -> Iterator[StepResult]:
    """`check_bot`, a step at a time."""
    check = _Check(host, bot, trace)
    try:
        yield (greeting := check.greet())
        given_up = f"{HANDSHAKE} failed" if greeting.fault else ""
        timeouts = 0
        for step in steps_for(rules, table_size):
            if given_up or not step.scenes:
                yield StepResult(step.name, "skipped", detail=given_up or step.absent)
                continue
            yield (result := check.run(step))
            timeouts += bool(result.fault and result.fault.kind == "timeout")
            if result.fault and step.name == FIRST_TURN:
                given_up = f"{FIRST_TURN} failed"
            elif timeouts >= _MOST_TIMEOUTS:
                given_up = "it keeps running out of time"
    finally:
        check.stop()


class _Check:
    """The bot's process waits in the host between matches, with this object as its key."""

    def __init__(self, host: BotHost, bot: Program, trace: Trace | None) -> None:
        self._host = host
        self._bot = bot
        self._trace = trace
        self._plays_again = True

    def greet(self) -> StepResult:
        process = self._host.launch(self._bot, self._trace)
        if isinstance(process, Fault):
            return StepResult(HANDSHAKE, "failed", process)
        if failure := process.check_limits(cost_share=0):
            fault, _ = self._host.condemn(process, self._bot, failure, b"", b"")
            return StepResult(HANDSHAKE, "failed", fault)
        self._host.keep_idle(self, process)
        return StepResult(HANDSHAKE, "passed", detail="with hints" if process.hints else "")

    def run(self, step: Step) -> StepResult:
        stages = []
        for number, scene in enumerate(step.scenes):
            if not self._plays_again:  # Or that one flaw would fail every other step too.
                self.stop()
            seat = ProcessSeat(self._host, self._bot, self, self._trace)
            stages.append(stage := Stage(scene, seat, self._host.conditions.clock.per_match))
            stage.play(f"{step.name} {number}")
            if stage.fault:
                self._plays_again &= step.name != SEVERAL_MATCHES
                return StepResult(step.name, "failed", stage.fault)
        if step.name == CLEAN_EXIT and (fault := self._end_stdin()):
            return StepResult(step.name, "failed", fault)
        if not any(stage.goal_met and stage.turns for stage in stages):
            return StepResult(step.name, "skipped", detail="these rules did not let it happen")
        return StepResult(step.name, "passed", detail=step.detail(stages))

    def stop(self) -> None:
        if process := self._host.take_idle(self):
            self._host.stop(process)

    def _end_stdin(self) -> Fault | None:
        process = self._host.take_idle(self)
        assert process
        process.resume()
        process.tree.close_stdin()
        status = process.tree.exit_status(_EXIT_SECONDS)
        log = process.take_log()
        self._host.stop(process)
        if status is None:
            rule = f"it was still running {_EXIT_SECONDS} s after its stdin ended"
            return Fault("timeout", rule, log=log, advice=ON_EXIT)
        rule = f"it exited with status {status} after match_end and the end of its stdin"
        return Fault("crash", rule, exit_status=status, log=log, advice=ON_EXIT) if status else None
