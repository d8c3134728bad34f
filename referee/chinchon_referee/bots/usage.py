"""Measuring a bot's process group and folders against its limits."""

import errno
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

import psutil
from msgspec import Struct

from chinchon_referee.bots.settings import Limits

THREADS_PER_PROCESS: Final = 16
_MIN_THREADS: Final = 256  # A Java runtime alone starts dozens.
_SMALLEST_ENTRY: Final = 4096  # So that a flood of empty files counts too.


class Usage(Struct):
    memory: int = 0
    processes: int = 0
    threads: int = 0
    disk: int = 0

    def excess(self, limits: Limits) -> str | None:
        """The limit that this is past, in words."""
        if self.processes > limits.processes:
            return f"it ran {self.processes} processes or more, and the limit is {limits.processes}"
        most_threads = max(_MIN_THREADS, limits.processes * THREADS_PER_PROCESS)
        if self.threads > most_threads:
            return f"it ran {self.threads} threads, and the limit is {most_threads}"
        if self.memory > limits.memory_mb << 20:
            return f"it used {self.memory >> 20} MB of memory, and the limit is {limits.memory_mb}"
        if self.disk > limits.scratch_mb << 20:
            return f"it filled its scratch folder past the limit of {limits.scratch_mb} MB"
        return None


def measure(group: int, folders: Sequence[Path], limits: Limits) -> Usage:
    usage = Usage(disk=sum(_folder_size(folder, limits.scratch_mb << 20) for folder in folders))
    unlinked: dict[int, int] = {}
    for pid in psutil.pids():
        if usage.processes > limits.processes:
            break  # It may be forking faster than it can be counted.
        try:
            if os.getpgid(pid) != group:
                continue
            usage.processes += 1
            process = psutil.Process(pid)
            usage.memory += process.memory_info().rss
            usage.threads += process.num_threads()
        except (ProcessLookupError, PermissionError, psutil.Error):
            continue
        unlinked |= _unlinked_files(pid)
    usage.disk += sum(unlinked.values())
    return usage


def oom_kills() -> int:
    """How many processes the kernel has killed for want of memory, where it says."""
    with suppress(FileNotFoundError, PermissionError), open("/proc/vmstat") as lines:
        return sum(int(line.split()[1]) for line in lines if line.startswith("oom_kill "))
    return 0


def _folder_size(folder: Path, enough: int) -> int:
    """Stops counting past `enough`. A folder made unreadable or too deep counts as full."""
    size = 0
    waiting = [str(folder)]
    while waiting and size <= enough:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        size += max(entry.stat(follow_symlinks=False).st_size, _SMALLEST_ENTRY)
                    if size > enough:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.ENAMETOOLONG, errno.ELOOP):
                raise
            return enough + 1
    return size


def _unlinked_files(pid: int) -> dict[int, int]:
    """Sizes by inode of deleted files that the process keeps open, which still fill the disk."""
    sizes = {}
    with (
        suppress(FileNotFoundError, PermissionError, ProcessLookupError),
        os.scandir(f"/proc/{pid}/fd") as descriptors,
    ):
        for descriptor in descriptors:
            status = descriptor.stat()
            if status.st_nlink == 0 and stat.S_ISREG(status.st_mode):
                sizes[status.st_ino] = status.st_size
    return sizes
