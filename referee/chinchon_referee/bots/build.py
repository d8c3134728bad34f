"""Running a bot's build command: confined, on a copy, once for all workers."""

import fcntl
import os
import select
import shutil
from pathlib import Path
from typing import Final

import msgspec
from msgspec.structs import replace

from chinchon_referee.bots.advice import with_advice
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.log import Log
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.snapshot import seal
from chinchon_referee.bots.stopwatch import Stopwatch
from chinchon_referee.bots.tree import CannotLaunch, ProcessTree
from chinchon_referee.bots.workspace import remove_tree

# Compilers need more room than bots do.
_LEAST_LIMITS: Final = {"memory_mb": 4096, "processes": 256, "scratch_mb": 4096}


def built(bot: Program, conditions: Conditions, workspace: Path) -> Program | Fault:
    """The bot as it runs, or why it did not build."""
    if not bot.build:
        return bot
    result = replace(bot, folder=f"{bot.folder}.built")
    with open(f"{bot.folder}.build-result", "a+b") as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        note.seek(0)
        if known := note.read():
            fault: Fault | None = msgspec.json.decode(known, type=Fault | None)
        else:
            remove_tree(Path(result.folder))  # A lost worker may have left half a build.
            shutil.copytree(bot.folder, result.folder, symlinks=True)
            fault = _build(result, conditions, workspace)
            note.write(msgspec.json.encode(fault))
    return fault or result


def _build(bot: Program, conditions: Conditions, workspace: Path) -> Fault | None:
    limits = conditions.limits
    roomy = {name: max(least, getattr(limits, name)) for name, least in _LEAST_LIMITS.items()}
    conditions = replace(conditions, limits=replace(limits, **roomy))
    log = Log()
    try:
        tree = ProcessTree(("/bin/sh", "-c", bot.build), bot, conditions, workspace, builds=True)
    except CannotLaunch as error:
        return Fault("start", f"the build failed: {error}")
    try:
        tree.close_stdin()
        problem = _wait(tree, log, limits.build_seconds)
        status = tree.exit_status()
        if problem is None and status:
            tree.check_machine()
            problem = f"it exited with status {status}"
    finally:
        tree.kill()
    if problem is None:
        try:
            seal(Path(bot.folder))
            return None
        except (PermissionError, RecursionError):
            problem = "it left files that cannot be read"
    fault = Fault("start", f"the build failed: {problem}", exit_status=status, log=log.take())
    return with_advice(fault, bot, conditions)


def _wait(tree: ProcessTree, log: Log, seconds: int) -> str | None:
    """Collect output until the command ends, or say why it had to be stopped."""
    output = select.poll()
    for pipe in (tree.stdout, tree.stderr):
        output.register(pipe, select.POLLIN)
    watch, measure_at = Stopwatch(), 0.1
    while True:
        ended = tree.exit_status() is not None
        for pipe, _ in output.poll(0 if ended else 10):
            if data := os.read(pipe, 1 << 16):
                log.add(data)
            else:
                output.unregister(pipe)
        if ended:
            return None
        if (spent := watch.read()) > seconds:
            return f"it took more than {seconds} s"
        if spent > measure_at:
            if excess := tree.excess():
                return excess
            measure_at = watch.read() + 0.1
