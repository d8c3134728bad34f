"""The conditions that every bot of an event runs under."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from chinchon_protocol.messages import MatchClock

# Long enough to sit in a debugger, and short enough for a half-precision think time.
LONGEST_MS: Final = 8 * 3_600_000


class Clock(Struct, frozen=True):
    move_ms: Annotated[int, Meta(ge=1, le=LONGEST_MS, description="Wall time for each request")] = (
        100
    )
    bank_ms: Annotated[
        int, Meta(ge=0, le=LONGEST_MS, description="Extra time per match, for slower replies")
    ] = 5000
    start_ms: Annotated[
        int, Meta(ge=1, le=LONGEST_MS, description="Time from launch to `ready`")
    ] = 10_000

    @property
    def per_match(self) -> MatchClock:
        return MatchClock(self.move_ms, self.bank_ms)


NO_CLOCK: Final = Clock(LONGEST_MS, 0, LONGEST_MS)


class Limits(Struct, frozen=True):
    memory_mb: Annotated[
        int, Meta(ge=1, le=1 << 20, description="Resident memory of a bot's whole process tree")
    ] = 1024
    processes: Annotated[int, Meta(ge=1, le=4096, description="Processes in that tree")] = 64
    scratch_mb: Annotated[
        int, Meta(ge=1, le=1 << 20, description="Size of a bot's scratch folder")
    ] = 64
    build_seconds: Annotated[
        int, Meta(ge=1, le=86_400, description="Time for a bot's build command")
    ] = 120


class Conditions(Struct, frozen=True):
    clock: Clock = Clock()
    limits: Limits = Limits()
    hints: bool = True
    sandbox: bool = True
    wrapper: tuple[str, ...] = ()
    # Absolute paths that stay unreadable even under a folder that bots may read.
    secrets: tuple[str, ...] = ()
