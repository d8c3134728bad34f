"""A match as the viewer draws it. The engine works out every meld and point; the page, none."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from chinchon_protocol.cards import Card
from chinchon_protocol.messages import Closed, Forfeited, Reshuffle, RoundStart, ShownHand
from chinchon_protocol.tracker import Tracker
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.report.pages import bot_file
from chinchon_referee.report.secrecy import public_fault, without_paths
from chinchon_referee.tournament.results import StoredMatch

_ONLOOKER = -1

# The melds and then the loose cards, as "As2s3s JhJdJc 5d", and the loose points.
Layout = tuple[str, int]
# A meld on the table: each card, with the seat that put it there.
OwnedMeld = list[tuple[Card, int]]


class Turn(Struct, array_like=True, gc=False):
    """Kept small, as a report holds a million of them. static/frames.js reads them in order."""

    seat: int
    source: Literal["stock", "pile", ""]  # Empty for a forfeit before the draw.
    drawn: Card
    action: Literal["discard", "close", "forfeit"]
    card: Card
    hand: Layout | Literal[0]  # 0 if it is unchanged.
    known: str  # What the whole table knows to be in the hand.
    stock: int
    reshuffled: Literal[0, 1]


class Recorder:
    """A watcher for the runner."""

    def __init__(self) -> None:
        self.rounds: list[dict[str, Any]] = []
        self._now: Round | None = None
        self._drawn = ""

    def __call__(self, match: Match, now: Round) -> None:
        if now.drawn:
            self._drawn = now.drawn
        elif now is not self._now:
            self._deal(match, now)
        else:
            self._turn(now)
            if now.showdown:
                self.rounds[-1]["showdown"] = {
                    "reason": now.showdown.reason,
                    "closer": now.showdown.closer,
                    "hands": now.showdown.hands,
                    "table": table_after_lay_offs(now.showdown.hands),
                    "totals": match.totals,
                    "out": match.just_out,
                    "reentered": match.just_reentered,
                }

    def _deal(self, match: Match, now: Round) -> None:
        self._now = now
        self._events_seen = 0
        self._bags = now.bags.copy()
        self._turns: list[Turn] = []
        start = RoundStart(now.number, now.dealer, now.playing, now.totals, [], now.pile[0])
        self._public = Tracker(match.rules, match.players, _ONLOOKER, start)
        self.rounds.append(
            {
                "dealer": now.dealer,
                "totals": now.totals,
                "hands": [_layout(now, s) if hand else None for s, hand in enumerate(now.hands)],
                "top": now.pile[0],
                "stock": len(now.stock),
                "turns": self._turns,
            }
        )

    def _turn(self, now: Round) -> None:
        events = now.events[self._events_seen :]
        self._events_seen += len(events)
        self._public.observe(events)
        event, drawn, self._drawn = events[0], self._drawn, ""
        assert not isinstance(event, Reshuffle)
        seat = event.seat
        action: Literal["discard", "close", "forfeit"]
        if isinstance(event, Closed):
            eight = Counter([*now.solver.cards(self._bags[seat]), drawn])
            action, (card,) = "close", eight - Counter(now.hands[seat])
        else:
            action = "forfeit" if isinstance(event, Forfeited) else "discard"
            card = event.discard or ""
        changed = now.bags[seat] != self._bags[seat] and action != "forfeit"
        self._bags[seat] = now.bags[seat]
        self._turns.append(
            Turn(
                seat,
                "pile" if event.took else "stock" if drawn else "",
                drawn,
                action,
                card,
                _layout(now, seat) if changed else 0,
                "".join(self._public.held[seat]),
                len(now.stock),
                1 if len(events) > 1 else 0,
            )
        )


def _layout(now: Round, seat: int) -> Layout:
    best = now.solver.bag_arrangement(now.bags[seat])
    return " ".join([*map("".join, best.melds), "".join(best.loose)]), best.points


def table_after_lay_offs(hands: Sequence[ShownHand]) -> list[OwnedMeld]:
    """The closer's melds with all that was laid off on them; nothing, if nothing was."""
    if not any(hand.table for hand in hands):
        return []
    table = [[(card, hands[0].seat) for card in meld] for meld in hands[0].melds]
    for hand in hands:
        if hand.table:
            pairs = zip(table, hand.table, strict=True)
            table = [_grown(meld, cards, hand.seat) for meld, cards in pairs]
    return table


def _grown(meld: OwnedMeld, cards: Sequence[Card], seat: int) -> OwnedMeld:
    added = [(card, seat) for card in cards]
    before = [card for card, _ in meld]
    for start in range(len(cards) - len(meld) + 1):
        if list(cards[start : start + len(meld)]) == before:
            return [*added[:start], *meld, *added[start + len(meld) :]]
    # A set is written in suit order, so its new card may stand in the middle.
    return meld + [(card, seat) for card in Counter(cards) - Counter(before)]


def recording(match: StoredMatch, with_logs: bool = False) -> dict[str, Any]:
    recorder = Recorder()
    match.replay(recorder)
    outcome, traces = match.record.outcome, match.record.play.traces
    seats = [
        {
            "name": name,
            "page": bot_file(name),
            "place": seat.place,
            "total": seat.total,
            "fault": seat.fault and public_fault(seat.fault, with_logs),
            "log": without_paths(trace.log) if with_logs else "",
        }
        for name, seat, trace in zip(match.bots, outcome.seats, traces, strict=True)
    ]
    return {"id": match.id, "reason": outcome.reason, "seats": seats, "rounds": recorder.rounds}
