"""A bot as something to run."""

from typing import Final

from msgspec import Struct

from chinchon_referee.files.suggest import printable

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
    left_out: tuple[str, ...] = ()  # Real paths in its folder that are no part of it.
    digest: str = ""  # Set by `snapshot`.

    @property
    def is_built_in(self) -> bool:
        return not self.folder

    @property
    def is_unopened(self) -> bool:
        """A zip or a submission, of which only `origin` is known until `opened`."""
        return not self.run

    @property
    def command(self) -> str:
        """The command, for people."""
        return printable(" ".join(self.run).replace(PYTHON, "python"))
