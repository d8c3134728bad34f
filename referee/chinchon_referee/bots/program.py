"""A bot as something to run."""

from typing import Final

from msgspec import Struct

# Stands for the referee's interpreter, so that a command means the same on every machine.
PYTHON: Final = "{python}"


class Program(Struct, frozen=True):
    """`run` and `build` start in `folder`, of which only `files` are the bot's own."""

    name: str
    run: tuple[str, ...]
    build: str = ""
    folder: str = ""  # Empty for a built-in.
    files: tuple[str, ...] = ()
    origin: str = ""  # The file or folder that the user named, which rivals may not read.
    in_place: bool = False  # A bare command runs where it was given, and not from a copy.
    env: tuple[tuple[str, str], ...] = ()
    allow_read: tuple[str, ...] = ()
    team: str = ""
    digest: str = ""  # Set by `snapshot`.

    @property
    def is_built_in(self) -> bool:
        return not self.folder

    @property
    def command(self) -> str:
        """The command, for people."""
        return " ".join(self.run).replace(PYTHON, "python")
