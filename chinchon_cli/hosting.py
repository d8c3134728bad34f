"""Bots run from this process, for commands that keep no results."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from chinchon_cli.terms import as_confined_as_can_be
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.bots.snapshot import private_paths, snapshot_all
from chinchon_referee.bots.workspace import temporary_workspace


@contextmanager
def hosting(
    bots: Sequence[Program], conditions: Conditions
) -> Iterator[tuple[BotHost, list[Program]]]:
    """A host, and the bots' snapshots. As in a match, the originals cannot be read."""
    originals = sorted(private_paths(bots))
    confined = as_confined_as_can_be(replace(conditions, secrets=(*conditions.secrets, *originals)))
    with temporary_workspace() as workspace:
        snapshots = snapshot_all(bots, workspace, conditions.secrets)
        with BotHost(confined, workspace) as host:
            yield host, snapshots
