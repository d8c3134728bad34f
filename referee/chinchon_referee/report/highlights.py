"""The few closes that a page shows as cards, each a way into its replay."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Final, NamedTuple

from chinchon_protocol.cards import Card
from chinchon_referee.report.selection import Selection
from chinchon_referee.report.survey import Sighting
from chinchon_referee.tournament.results import Results, StoredMatch

_SHOWN: Final = 4


class Highlight(NamedTuple):
    bot: str
    rivals: list[str]
    match_id: str
    round: int
    cards: list[Card]
    chinchon: bool


def highlights(
    results: Results,
    selection: Selection,
    chinchones: Iterable[Sighting],
    pairings: Iterable[tuple[str, str]] = (),
) -> list[Highlight]:
    """Chinchones that have a replay; then, for each pairing, its bot's last close."""

    def closes(sighting: Sighting, only_chinchones: bool) -> Iterator[Highlight]:
        match = results.match_at(sighting.table, sighting.position)
        found = _closes(match, sighting.seat) if match else []
        return islice((close for close in found if close.chinchon or not only_chinchones), 1)

    def met() -> Iterator[Sighting]:
        for bot, rival in pairings:
            if match_id := selection.of_pairing[bot].get(rival):
                table, start, _ = selection.deals[match_id.rpartition("-")[0]]
                yield Sighting(table, start, table.seated(start).index(bot))

    found = chain(
        (close for s in chinchones if s.deal_id in selection.deals for close in closes(s, True)),
        (close for s in met() for close in closes(s, False) if not close.chinchon),
    )
    distinct: dict[tuple[str, int], Highlight] = {}
    for close in found:
        distinct[close.match_id, close.round] = close
        if len(distinct) == _SHOWN:
            break
    return list(distinct.values())


def _closes(match: StoredMatch, seat: int) -> list[Highlight]:
    """Last first."""
    rivals = match.bots
    bot = rivals.pop(seat)
    return [
        Highlight(bot, rivals, match.id, number, [*chain(*scored.melds)], scored.reason != "close")
        for number, scored in enumerate(match.record.play.rounds, 1)
        if scored.closer == seat and scored.melds
    ][::-1]
