"""How many cores this process may use, and taking one of them for a table."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

_claims: list[socket.socket] = []


def usable_cores() -> int:
    """Both the affinity mask and a container's quota count."""
    cores = len(allowed_cores())
    quota = cpu_quota(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))
    return max(1, min(cores, int(quota or cores)))


def allowed_cores() -> set[int]:
    if sys.platform == "linux":
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def cpu_quota(membership: Path, mount: Path) -> float | None:
    """The least quota, in cores, of this process's control group and those above it."""
    quotas = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # No such file, or "max".
                text = " ".join((mount / controllers / folder / file).read_text() for file in files)
                allowed, period = map(int, text.split())
                quotas += [allowed / period] if allowed > 0 else []
    return min(quotas, default=None)


def claim_core() -> None:
    """Pin this process and its future bots to a core that no other worker holds, if there is one.

    Waking a bot on another core costs more than all the rest of a decision. The claim is an
    abstract socket, which other runs see and the kernel drops when this process ends.
    """
    if sys.platform != "linux":
        return
    import psutil

    current = psutil.Process().cpu_num()  # The scheduler's choice, so probably the least busy.
    claim = socket.socket(socket.AF_UNIX)
    for core in sorted(allowed_cores(), key=lambda core: core != current):
        with suppress(OSError):
            claim.bind(f"\0chinchon-core-{core}")
            os.sched_setaffinity(0, {core})
            _claims.append(claim)
            return
    claim.close()
