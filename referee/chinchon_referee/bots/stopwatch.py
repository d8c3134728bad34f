"""Wall time that leaves out the referee's own suspensions."""

import signal
import threading
from time import perf_counter
from typing import Final

# No wait lasts this long, so a longer gap means that the machine itself was paused.
_PAUSE_SECONDS: Final = 1.0
_resumed_at = 0.0


class Stopwatch:
    """Read it at least a few times a second."""

    def __init__(self, started: float | None = None) -> None:
        self._mark = perf_counter() if started is None else started
        self._seconds = 0.0

    def read(self) -> float:
        now = perf_counter()
        if now - self._mark < _PAUSE_SECONDS and _resumed_at < self._mark:
            self._seconds += now - self._mark
        self._mark = now
        return self._seconds


def notice_suspensions() -> None:
    """From now on, time that this process spends stopped (Ctrl-Z) is charged to nobody."""

    def resumed(*_: object) -> None:
        global _resumed_at
        _resumed_at = perf_counter()

    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGCONT, resumed)
