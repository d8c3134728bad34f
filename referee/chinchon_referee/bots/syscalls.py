"""The seccomp filter: it closes what Landlock leaves open."""

import errno
import fcntl
import os
import socket
from typing import Final

import pyseccomp
from pyseccomp import ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

_REFUSED: Final = (
    # The network, and local services.
    "socket connect bind "
    # Leaving the process group, by which a tree is stopped, measured and killed.
    "setsid setpgid unshare setns "
    # Kernel objects that outlive a process.
    "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl "
    "mq_open mq_unlink add_key request_key keyctl "
    # Other processes, and their share of the machine.
    "ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp migrate_pages "
    "move_pages sched_setaffinity sched_setscheduler sched_setparam sched_setattr setpriority "
    "ioprio_set perf_event_open bpf userfaultfd syslog "
    # Watching files, and marking those that it cannot write.
    "inotify_add_watch fanotify_init setxattr lsetxattr fsetxattr removexattr lremovexattr "
    "fremovexattr"
).split()
# Runtimes fall back from these. They hide memory or disk, wake a stopped bot, or evade this filter.
_ABSENT: Final = (
    "memfd_create memfd_secret fallocate timer_create io_uring_setup clone3 openat2"
).split()
# Linux numbers new calls alike everywhere; from fchmodat2 on, libseccomp may not know their names.
_NEWER_CALLS: Final = range(452, 512)
# Compilers and shells expect these to work, so they report success and do nothing.
_IGNORED: Final = (
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat flock "
    "sync syncfs"
).split()
_F_SETOWN_EX: Final = 15
_F_SET_RW_HINT: Final = 1036
_FILE_SYSTEM_IOCTLS: Final = (ord("f"), ord("v"), ord("X"), 0x89, 0x94)
_CLONE_PARENT: Final = 0x8000
_CLONE_NEWUSER: Final = 0x10000000
_PR_SET_DUMPABLE: Final = 4
_SOCKET_TYPE: Final = 0xF

_REFUSE: Final = ERRNO(errno.EPERM)
_IGNORE: Final = ERRNO(0)


def common_filter(landlock_abi: int) -> SyscallFilter:
    calls = SyscallFilter(pyseccomp.ALLOW)
    for action, names in ((_REFUSE, _REFUSED), (ERRNO(errno.ENOSYS), _ABSENT), (_IGNORE, _IGNORED)):
        for name in names:
            if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1:
                calls.add_rule(action, name)
    for number in _NEWER_CALLS:
        calls.add_rule(ERRNO(errno.ENOSYS), number)
    calls.add_rule(_REFUSE, "prlimit64", Arg(0, NE, 0))
    calls.add_rule(_IGNORE, "prctl", _int_argument(0, _PR_SET_DUMPABLE))
    # Unlike a stream, half of a datagram pair can send to any local address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(_REFUSE, "socketpair", Arg(1, MASKED_EQ, _SOCKET_TYPE, kind))
    for flag in (_CLONE_PARENT, _CLONE_NEWUSER):
        calls.add_rule(_REFUSE, "clone", Arg(0, MASKED_EQ, flag, flag))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW):
        calls.add_rule(_IGNORE, "fcntl", _int_argument(1, command))
    signalling = (fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETSIG, fcntl.F_SETLEASE, fcntl.F_NOTIFY)
    for command in (*signalling, _F_SET_RW_HINT):
        calls.add_rule(_REFUSE, "fcntl", _int_argument(1, command))
    for family in _FILE_SYSTEM_IOCTLS:
        calls.add_rule(ERRNO(errno.ENOTTY), "ioctl", Arg(1, MASKED_EQ, 0xFF00, family << 8))
    if landlock_abi < 3:  # Until then, Landlock let any file be truncated.
        calls.add_rule(_REFUSE, "truncate")
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                unwritable = Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
                calls.add_rule(_REFUSE, name, unwritable)
    return calls


def signal_filter(own_pid: int) -> SyscallFilter:
    """For kernels whose Landlock cannot scope signals: only the first process may be signalled."""
    calls = SyscallFilter(pyseccomp.ALLOW)
    for name in ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"):
        calls.add_rule(_REFUSE, name, Arg(0, NE, own_pid))
    calls.add_rule(ERRNO(errno.ENOSYS), "pidfd_send_signal")
    return calls


def _int_argument(position: int, value: int) -> Arg:
    # The kernel ignores the upper half of an int, so the filter must too.
    return Arg(position, MASKED_EQ, 0xFFFFFFFF, value)
