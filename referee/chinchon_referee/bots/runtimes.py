"""The system as a confined bot sees it: what it may read, and its environment."""

import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions

_SYSTEM: Final = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"),
    *("/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo"),
    "/sys/devices/system/cpu",
)
_ETC: Final = (
    *("alternatives", "ld.so.*", "ld-musl-*", "localtime", "timezone", "locale.alias"),
    *("passwd", "group", "nsswitch.conf", "os-release", "mime.types", "crypto-policies"),
    *("ssl/openssl.cnf", "pki/tls/openssl.cnf", "java*", "python3*", "perl", "php", "mono", "R"),
)
# Containers keep their application here, and no runtime needs it.
_NOT_SYSTEM: Final = ("/usr/src",)
_PREFIX_PARTS: Final = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
_VERSION_MANAGER_PARTS: Final = ("shims", "versions", "version", "installs", "plugins", "pyenv.d")
_TOOLS: Final = ("python3", "node", "java", "javac", "cc", "rustc", "go", "ruby", "perl")
_PACKAGES: Final = ("chinchon_protocol", "chinchon_referee", "chinchon_bots", "msgspec")


def environment(bot: Program, scratch: Path, conditions: Conditions) -> dict[str, str]:
    # Java sizes its heap by the machine's memory unless it is told the limit.
    java = f"-XX:MaxRAM={max(conditions.limits.memory_mb, 64)}m -XX:MaxRAMPercentage=60"
    ours = {
        # Last, so that `python` and a program that the build made are found if nothing else is.
        "PATH": os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable), os.curdir]),
        "TMPDIR": str(scratch),
        "PYTHONHASHSEED": "0",
        "JAVA_TOOL_OPTIONS": f'{java} -XX:-UsePerfData "-Djava.io.tmpdir={scratch}"',
    }
    if not conditions.sandbox:
        return {**os.environ, **ours, **dict(bot.env)}
    python_path = map(os.path.abspath, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    toolchains = {
        "PYTHONPATH": os.pathsep.join(path for path in python_path if path in import_folders()),
        "RUSTUP_HOME": _rustup_home(),
        "PYTHONUSERBASE": site.getuserbase() if site.ENABLE_USER_SITE else "",
        **{name: os.environ.get(name, "") for name in ("PYENV_VERSION", "LD_LIBRARY_PATH")},
    }
    kept = {name: value for name, value in toolchains.items() if value}
    return {"HOME": str(scratch), "LANG": "C.UTF-8", **kept, **ours, **dict(bot.env)}


def readable_paths(bot: Program, secrets: tuple[str, ...]) -> list[str]:
    """All that the bot may read but for its own files. Each covers everything beneath it."""
    wanted = [*bot.allow_read, *_own_runtime(bot)]
    return [*_shared_paths(secrets), *_around(wanted, secrets)]


@cache
def _shared_paths(secrets: tuple[str, ...]) -> list[str]:
    paths = [*_SYSTEM, *(path for pattern in _ETC for path in glob(f"/etc/{pattern}"))]
    paths += [*_prefix(Path(sys.prefix)), *_prefix(Path(sys.base_prefix)), *site.getsitepackages()]
    paths += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    paths += import_folders()
    if rustup := _rustup_home():
        paths.append(rustup)
    for tool in _TOOLS:
        paths += _installation(shutil.which(tool))
    # A built-in or a starter is still public when someone enters it by its path.
    public = tuple(os.path.join(os.path.realpath(folder), "") for folder in _package_folders())
    return _around(paths, (*(s for s in secrets if not s.startswith(public)), *_NOT_SYSTEM))


@cache
def _package_folders() -> list[str]:
    specs = filter(None, map(find_spec, _PACKAGES))
    return [os.path.dirname(spec.origin) for spec in specs if spec.origin]


def import_folders() -> list[str]:
    """Where the SDK and the built-ins are imported from, however they were installed."""
    return [os.path.dirname(folder) for folder in _package_folders()]


def _own_runtime(bot: Program) -> list[str]:
    """A bot's author chooses its command, so only PATH or the organiser may widen its view."""
    program = bot.run[0]
    if os.sep not in program:
        return _installation(shutil.which(program))
    if bot.in_place:
        path = Path(bot.folder, program)
        return _installation(str(path)) if path.name.startswith((*_TOOLS, "python")) else []
    # A virtual environment's python is a link. Submissions cannot hold links that lead outside.
    path = Path(bot.folder, program)
    inside = Path(os.path.normpath(path)).is_relative_to(bot.folder)
    if inside and path.is_symlink() and not bot.build:
        return _installation(os.path.realpath(path))
    return []


def _installation(program: str | None) -> list[str]:
    """What an installed program needs: itself, and the libraries beside its `bin`."""
    if program is None:
        return []
    paths = [program]
    for folder in {Path(program).parent, Path(os.path.realpath(program)).parent}:
        if folder.name in ("bin", "shims") and folder.parent != Path.home():
            paths += _prefix(folder.parent)
        if folder.name == "shims":
            paths += [str(folder.parent / part) for part in _VERSION_MANAGER_PARTS]
    return paths


def _prefix(prefix: Path) -> list[str]:
    return [str(prefix / part) for part in _PREFIX_PARTS]


def _rustup_home() -> str:
    home = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
    return home if os.path.isdir(home) else ""


def _around(paths: Iterable[str], secrets: tuple[str, ...]) -> list[str]:
    """Landlock only allows, so a folder that holds a secret is granted entry by entry."""

    def pieces(path: str) -> Iterator[str]:
        if path in secrets:
            return
        beneath = os.path.join(path, "")
        if not any(secret.startswith(beneath) for secret in secrets):
            yield path
            return
        with os.scandir(path) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    yield from pieces(entry.path)

    real = dict.fromkeys(os.path.realpath(path) for path in paths if os.path.exists(path))
    return [piece for path in real for piece in pieces(path)]
