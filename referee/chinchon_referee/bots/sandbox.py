"""Confining a child process with Landlock, seccomp and limits. docs/sandbox.md is the contract."""

import os
import resource
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Final

MAX_DESCRIPTORS: Final = 1024
_SIGNAL_SCOPE_ABI: Final = 6
_CAPABILITY_VERSION_3: Final = 0x20080522


@cache
def why_unavailable() -> str | None:
    """Why this machine cannot confine a bot, or None if it can."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if landlock_abi() < 1:
        return "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock enabled)"
    try:
        import pyseccomp
    except (RuntimeError, OSError):
        return "libseccomp is not installed"
    return None if pyseccomp.get_api() >= 2 else "this kernel has no seccomp filters"


def landlock_abi() -> int:
    import landlockpy

    try:
        return landlockpy.abi_version()
    except OSError:  # A container's own filter may refuse the call.
        return 0


@contextmanager
def confinement(
    readable: Sequence[str], listable: Sequence[str], writable: Sequence[str], largest_file: int
) -> Iterator[Callable[[], None]]:
    """A function that confines the process which calls it: a child, between fork and exec."""
    import ctypes

    from landlockpy import AccessFS, Ruleset, Scope

    from chinchon_referee.bots.syscalls import signal_filter

    abi = landlock_abi()
    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    read_folder = read_file | AccessFS.READ_DIR
    write_folder = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
    scoped = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET if abi >= _SIGNAL_SCOPE_ABI else Scope.NONE
    calls = _common_filter(abi)
    libc = ctypes.CDLL(None, use_errno=True)

    def confine() -> None:
        # If the machine runs out of memory, the kernel should pick a bot and not the referee.
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as adjustment:
            adjustment.write("1000")
        _lower_limit(resource.RLIMIT_CORE, 0)
        _lower_limit(resource.RLIMIT_FSIZE, largest_file)
        rules.allow_path("/proc/self", read_folder)
        _lower_limit(resource.RLIMIT_NOFILE, MAX_DESCRIPTORS)
        header, no_capabilities = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), bytes(24)
        if libc.capset(header, no_capabilities):
            raise OSError(ctypes.get_errno(), "capset")
        rules.restrict()
        if not scoped:
            signal_filter(os.getpid()).load()
        calls.load()

    with Ruleset(scoped=scoped) as rules:
        for path in readable:
            with suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, read_folder if os.path.isdir(path) else read_file)
        for path in listable:
            rules.allow_path(path, AccessFS.READ_DIR)
        for path in writable:
            rules.allow_path(path, write_folder)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        yield confine


@cache
def _common_filter(abi: int) -> Any:
    from chinchon_referee.bots.syscalls import common_filter

    return common_filter(abi)


def _lower_limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))
