"""A child process and all its descendants: launched confined, measured, and killed as one."""

import errno
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final

import psutil

from chinchon_referee.bots.program import PYTHON, Program
from chinchon_referee.bots.runtimes import environment, import_folders, readable_paths
from chinchon_referee.bots.sandbox import confinement
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.usage import Usage, measure, oom_kills
from chinchon_referee.bots.workspace import remove_tree
from chinchon_referee.errors import RefereeError
from chinchon_referee.files.suggest import quoted

_THE_BOTS_ERRORS: Final = {
    errno.ENOENT: "it does not exist, or nor does the interpreter on its #! line",
    errno.EACCES: "permission denied",
    errno.ENOEXEC: "it is not a program for this machine",
    errno.ENOTDIR: "it does not exist",
    errno.ELOOP: "it is a loop of links",
    errno.ENAMETOOLONG: "its name is too long",
    errno.E2BIG: "its command is too long",
    errno.ELIBBAD: "it is not a program for this machine",
}
_NEARLY_FULL_DISK: Final = 1 << 20


class CannotLaunch(Exception):
    """The command is at fault, and not the machine."""


class ProcessTree:
    """The three pipes never block. With `builds`, the command may write to the bot's folder."""

    def __init__(
        self,
        command: Sequence[str],
        bot: Program,
        conditions: Conditions,
        workspace: Path,
        builds: bool = False,
    ) -> None:
        self.conditions = conditions
        self.usage = Usage()
        self._oom_kills = oom_kills()
        self._cleanup = ExitStack()
        try:
            self.scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=workspace))
            self._cleanup.callback(remove_tree, self.scratch)
            self._writable = [self.scratch, Path(bot.folder)] if builds else [self.scratch]
            self._child = self._cleanup.enter_context(self._launch(command, bot, workspace))
            self._cleanup.callback(self._kill_all)
            self.pid = self._child.pid
            self._tie_to_this_process()
        except BaseException:
            self._cleanup.close()
            raise
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self.close_stdin = self._child.stdin.close
        self.read_stdout: Callable[[int], bytes | None] = self._child.stdout.read
        self.stdin = self._child.stdin.fileno()
        self.stdout = self._child.stdout.fileno()
        self.stderr = self._child.stderr.fileno()
        for pipe in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(pipe, False)

    def _launch(
        self, command: Sequence[str], bot: Program, workspace: Path
    ) -> subprocess.Popen[bytes]:
        conditions = self.conditions
        folder = bot.folder or str(self.scratch)
        wrapper = [word.replace("{dir}", folder) for word in conditions.wrapper]
        words = [*wrapper, *(sys.executable if word == PYTHON else word for word in command)]
        with ExitStack() as launching:
            confine = None
            if conditions.sandbox:
                own = [os.path.join(folder, name) for name in bot.files]
                readable = readable_paths(bot, (*conditions.secrets, str(workspace)))
                readable += own if bot.in_place else [folder]
                readable += filter(None, map(shutil.which, wrapper))
                modules = [path for path in own if path.endswith(".py")]
                # Python lists a folder to import from it.
                listable = [os.path.dirname(path) for path in modules] if modules[1:] else []
                listable += import_folders()
                largest_file = (conditions.limits.scratch_mb << 20) + 1
                confine = launching.enter_context(
                    confinement(readable, listable, [*map(str, self._writable)], largest_file)
                )
            try:
                return subprocess.Popen(
                    words,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=folder,
                    env=environment(bot, self.scratch, conditions),
                    start_new_session=True,
                    preexec_fn=confine,
                )
            except subprocess.SubprocessError:
                raise RefereeError("the kernel refused to confine a bot") from None
            except OSError as error:
                if error.errno not in _THE_BOTS_ERRORS:
                    raise
                missing = error.errno == errno.ENOENT and os.sep not in words[0]
                cause = "it is not installed" if missing else _THE_BOTS_ERRORS[error.errno]
                raise CannotLaunch(f"cannot run {quoted(words[0])}: {cause}") from None

    def _tie_to_this_process(self) -> None:
        """Have the kernel kill the group if this process dies, even of SIGKILL.

        Only this process holds the pipe. Whichever end closes first signals the other's owner.
        """
        if sys.platform != "linux":
            return
        ends = os.pipe()
        for end in ends:
            self._cleanup.callback(os.close, end)
        for end in ends:
            fcntl.fcntl(end, fcntl.F_SETOWN, -self.pid)
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def exit_status(self, wait: float = 0) -> int | None:
        """The first process's status if it has ended, negative for a signal."""
        if not wait:
            return self._child.poll()
        try:
            return self._child.wait(wait)
        except subprocess.TimeoutExpired:
            return None

    def excess(self) -> str | None:
        """Measure the tree, and say which limit it is past."""
        self.usage = measure(self.pid, self._writable, self.conditions.limits)
        return self.usage.excess(self.conditions.limits)

    def check_machine(self) -> None:
        """Raise if the machine, and not the bot, may be why the tree has died."""
        if self.exit_status() == -signal.SIGKILL and oom_kills() > self._oom_kills:
            raise RefereeError("the machine ran out of memory; lower -j or limits.memory_mb")
        if shutil.disk_usage(self.scratch).free < _NEARLY_FULL_DISK:
            raise RefereeError(f"the disk of {tempfile.gettempdir()} is full; free some space")

    def kill(self) -> None:
        """End the whole tree, close its pipes and remove its scratch folder."""
        self._cleanup.close()

    def _kill_all(self) -> None:
        if not self.conditions.sandbox and self._child.returncode is None:
            with suppress(psutil.Error, OSError):  # Unconfined children can leave the group.
                for descendant in psutil.Process(self.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        descendant.kill()
        self.signal(signal.SIGKILL)
