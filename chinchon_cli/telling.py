"""A match told so that a person can follow it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import click

from chinchon_cli.hand_view import SPANISH_KEY, arranged, named
from chinchon_cli.output import say
from chinchon_cli.standings_view import fault_text
from chinchon_protocol.cards import Card
from chinchon_protocol.messages import Closed, Event, Forfeited, Reshuffle, ShownHand
from chinchon_protocol.notation import Dress, show_cards
from chinchon_referee.bots.log import as_text
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round, Showdown
from chinchon_referee.match.record import Outcome
from chinchon_referee.tournament.results import StoredMatch

YOU = "You"
_ENDINGS = {
    "last_standing": "",
    "chinchon": " with a chinchón",
    "round_limit": " on the lowest total at the round limit",
}


class Narrator:
    """A watcher for the runner. With `turns`, it tells every turn and not only each showdown.

    With `seen_by`, it tells only what that seat could see. With `at_table` too, that seat is
    a person playing, who is shown their own hand and moves elsewhere.
    """

    def __init__(
        self,
        names: Sequence[str],
        dress: Dress = "french",
        turns: bool = False,
        seen_by: int | None = None,
        write: Callable[[str], None] = click.echo,
        at_table: bool = False,
    ) -> None:
        self._names = names
        self._dress = dress
        self._turns = turns
        self._seen_by = seen_by
        self._write = write
        self._person = seen_by if at_table else None
        self._width = max(map(len, names))
        self._round = 0
        self._events_told = 0
        self._drawn: Card | None = None
        self._eight_cards: list[Card] = []

    def __call__(self, match: Match, now: Round) -> None:
        if now.number != self._round:
            self._round, self._events_told = now.number, 0
            self._tell_deal(now)
        turns = self._turns and self._person in (None, *now.playing)
        for event in now.events[self._events_told :]:
            if turns or isinstance(event, Forfeited):
                self._tell_event(event, now)
        self._events_told = len(now.events)
        self._drawn = now.drawn
        if now.drawn:
            self._eight_cards = now.hands[now.seat].copy()
        if now.showdown:
            self._tell_showdown(match, now, now.showdown)

    def tell_stored(self, match: StoredMatch, logs: bool) -> None:
        """The whole of a finished match, and with `logs` what its bots printed."""
        match.replay(self)
        self.tell_result(match.record.outcome)
        for seat in filter(self._is_open, range(len(self._names))):
            name, log = self._names[seat], match.record.play.traces[seat].log
            if log and logs:
                self._write(f"\n{name} printed:\n{log}")
            elif log and not match.record.outcome.seats[seat].fault:
                say(f"{name} printed to its log; --logs shows it.")

    def tell_result(self, outcome: Outcome) -> None:
        seats = list(zip(self._names, outcome.seats, strict=True))
        for number, (name, seat) in enumerate(seats):
            if (fault := seat.fault) and (self._is_open(number) or fault.kind == "start"):
                self._write("\n" + fault_text(name, fault))
            elif fault:  # Its request, reply, rule and log may all name its cards.
                self._write(f"\n{name}: {fault.kind} fault. `chinchon check` may show why.")
        winners = [number for number, seat in enumerate(outcome.seats) if seat.place == 1]
        if len(winners) == 1:
            self._write(f"\n{self._does(winners[0], 'win')}{_ENDINGS[outcome.reason]}.")
        else:
            tied = " and ".join(self._names[seat] for seat in winners)
            self._write(f"\n{tied} tie." if winners else "\nNobody wins.")
        for name, seat in sorted(seats, key=lambda entry: entry[1].place):
            total = "forfeit" if seat.fault else f"{seat.total} points"
            self._write(f"  {seat.place}. {name:{self._width}}  {total}")

    def _tell_deal(self, now: Round) -> None:
        if now.number == 1 and self._dress == "spanish" and self._person is None:
            self._write(f"Cards: {SPANISH_KEY}.\n")
        self._write(f"\nRound {now.number}" if now.number > 1 else "Round 1")
        if self._turns and self._person is None:
            for seat in filter(self._is_open, now.playing):
                self._line(seat, f"is dealt {self._hand(now, seat)}")
            self._write(f"  The pile starts with {self._card(now.pile[0])}.")

    def _tell_event(self, event: Event, now: Round) -> None:
        if isinstance(event, Reshuffle):
            self._write("  The stock is empty, so the pile is shuffled into a new one.")
            return
        if isinstance(event, Forfeited):
            self._line(event.seat, "forfeits")
            return
        if event.seat == self._person:
            return
        is_open = self._is_open(event.seat)
        if event.took:
            draw = f"takes {self._card(event.took)} from the pile"
        elif is_open and self._drawn:
            draw = f"draws {self._card(self._drawn)} from the stock"
        else:
            draw = "draws from the stock"
        if isinstance(event, Closed):
            face_down = Counter(self._eight_cards) - Counter(now.hands[event.seat])
            end = f"closes with {named(face_down, self._dress)}" if is_open else "closes"
        else:
            end = f"discards {self._card(event.discard)}"
        turn = f"{draw}, {end}"
        width = 68 if self._dress == "spanish" else 40
        self._line(
            event.seat, f"{turn:{width}}  {self._hand(now, event.seat)}" if is_open else turn
        )

    def _tell_showdown(self, match: Match, now: Round, showdown: Showdown) -> None:
        if showdown.closer is None:
            self._write(f"  Nobody has closed after {now.turns} turns, so every hand is scored.")
        else:
            how = " with a chinchón" if showdown.reason == "chinchon" else ""
            self._write(f"  {self._does(showdown.closer, 'close')}{how} on turn {now.turns + 1}.")
        for hand in showdown.hands:
            seat = hand.seat
            is_out = " and are out" if seat == self._person else " and is out"
            fate = is_out if seat in match.just_out else ""
            fate = " after re-entering" if seat in match.just_reentered else fate
            self._line(
                seat, f"{self._shown(hand):42}{hand.points:+4}, total {match.totals[seat]}{fate}"
            )

    def _shown(self, hand: ShownHand) -> str:
        laid_off = f" (lays off {self._cards(hand.laid_off)})" if hand.laid_off else ""
        return arranged(hand.melds, hand.loose, self._dress) + laid_off

    def _hand(self, now: Round, seat: int) -> str:
        best = now.solver.arrange(now.hands[seat])
        return f"{arranged(best.melds, best.loose, self._dress)}  ({best.points} loose)"

    def _does(self, seat: int, verb: str) -> str:
        return f"{self._names[seat]} {verb}{'s' * (seat != self._person)}"

    def _card(self, card: Card) -> str:
        return named([card], self._dress)

    def _cards(self, cards: Iterable[Card]) -> str:
        return show_cards(cards, self._dress)

    def _is_open(self, seat: int) -> bool:
        return self._seen_by in (None, seat)

    def _line(self, seat: int, text: str) -> None:
        self._write(f"  {self._names[seat]:{self._width}}  {text}")


def show_lines(name: str, direction: str, lines: bytes) -> None:
    """A `Trace` that writes to stderr."""
    for line in as_text(lines).splitlines():
        say(f"{name} {direction} {line}")
