"""Running a session with its progress shown."""

from chinchon_cli.output import progress_bar
from chinchon_referee.tournament.coordinator import Coordinator
from chinchon_referee.tournament.session import Session


def admit(session: Session) -> None:
    if not session.event.submissions:
        session.admit()
        return
    with progress_bar("Building") as update:
        session.admit(update)


def play_out(session: Session, coordinator: Coordinator) -> None:
    total = session.store.scheduled
    if coordinator.missing:
        with progress_bar("Playing") as update:
            update(total - coordinator.missing, total)
            for _ in coordinator.steps():
                update(total - coordinator.missing, total)
    session.finish()
