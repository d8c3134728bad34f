"""The temporary folder of one run: snapshots, builds and scratch space."""

import fcntl
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

_PREFIX: Final = "chinchon-run-"
_IN_USE: Final = "in-use"


@contextmanager
def temporary_workspace() -> Iterator[Path]:
    _sweep()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    try:
        with open(folder / "new", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            (folder / "new").rename(folder / _IN_USE)
            yield folder
    finally:
        remove_tree(folder)


def remove_tree(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # Unlike shutil.rmtree, these cope with folders that are unreadable or nested without end.
        script = 'rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }'
        with suppress(OSError):  # Whatever is left is swept up by the next run.
            subprocess.run(["/bin/sh", "-c", script, folder], stderr=subprocess.DEVNULL)


def _sweep() -> None:
    """Remove what this user's killed runs left."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                with open(folder / _IN_USE) as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove_tree(folder)
