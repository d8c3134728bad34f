"""Playing two bots until a sequential test has its verdict."""

from collections.abc import Callable
from itertools import chain

from chinchon_referee.stats.sprt import Sprt
from chinchon_referee.tournament.coordinator import Coordinator
from chinchon_referee.tournament.session import Session


def play_until_verdict(
    session: Session, coordinator: Coordinator, test: Sprt, progress: Callable[[], None]
) -> None:
    """The test takes deals strictly in order, so workers that play ahead cannot sway it."""
    (table,) = session.store.tables
    for _ in chain([None], coordinator.steps()):
        scores: list[float] = []
        for position, outcome in session.store.outcomes(table, start=2 * test.deals):
            if position != 2 * test.deals + len(scores) or test.verdict:
                break
            scores.append(outcome.seats[table.order(position).index(0)].score)
            if len(scores) == 2:
                test.add(sum(scores) / 2)
                scores = []
        progress()
        if test.verdict:
            break
    session.finish(matches_per_table=2 * test.deals)
