"""Playing a record again through the rules, with no bots."""

from collections.abc import Callable, Iterator

from chinchon_protocol.cards import ALL_CARDS
from chinchon_protocol.messages import (
    PILE,
    STOCK,
    Close,
    Discard,
    DiscardRequest,
    DrawRequest,
    MatchClock,
    Message,
    Notice,
    Reply,
)
from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.seat import Seat
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.match.record import (
    CARD_MASK,
    CLOSES,
    FORFEIT_AFTER_DRAW,
    FORFEIT_BEFORE_DRAW,
    FROM_PILE,
    Record,
)
from chinchon_referee.match.runner import Runner, Watcher

# Is shown each message with the seat that it goes to. It must copy whatever it keeps.
Listener = Callable[[int, Message], None]

_DISCARDS = [Discard(card) for card in ALL_CARDS]


class BrokenRecord(Exception):
    """A record that the rules could not have made."""


def replay(
    record: Record,
    rules: Rules,
    deal: Deal,
    clock: MatchClock,
    watch: Watcher | None = None,
    listen: Listener | None = None,
) -> Record:
    """The record that these moves make. It has no logs, and no true think times."""
    players = len(record.outcome.seats)
    match = Match(rules, players, deal)
    moves = _moves(record, match)
    seats = [_RecordedSeat(record, seat, moves, clock, listen) for seat in range(players)]
    return Runner(match, seats, clock, watch).play()


def difference(record: Record, rules: Rules, deal: Deal, clock: MatchClock) -> str | None:
    """The first way in which the record is not what its own moves lead to."""
    try:
        again = replay(record, rules, deal, clock)
    except BrokenRecord as error:
        return str(error)
    if again.play.turns != record.play.turns:
        return "it has moves after the end of the match"
    if again.play.rounds != record.play.rounds:
        return "its rounds are not scored as its moves lead to"
    for seat, stored in zip(again.outcome.seats, record.outcome.seats, strict=True):
        seat.think_seconds, seat.slowest_seconds = stored.think_seconds, stored.slowest_seconds
    if again.outcome != record.outcome:
        return "its result is not what its moves lead to"
    return None


def _moves(record: Record, match: Match) -> Iterator[Reply | None]:
    """Every seat's replies in playing order, with None for a forfeit."""
    for code in record.play.turns:
        card = code & CARD_MASK
        if card != FORFEIT_BEFORE_DRAW:
            yield PILE if code & FROM_PILE else STOCK
        if card in (FORFEIT_BEFORE_DRAW, FORFEIT_AFTER_DRAW):
            yield None
        elif card >= len(ALL_CARDS):
            raise BrokenRecord("it has a move that names no card")
        elif code & CLOSES:
            closed = record.play.rounds[match.rounds - 1 : match.rounds]
            melds = tuple(closed[0].melds) if closed and closed[0].declared else None
            yield Close(ALL_CARDS[card], melds)
        else:
            yield _DISCARDS[card]
    raise BrokenRecord("its moves end before the match does")


class _RecordedSeat(Seat):
    def __init__(
        self,
        record: Record,
        number: int,
        moves: Iterator[Reply | None],
        clock: MatchClock,
        listen: Listener | None,
    ) -> None:
        super().__init__(clock)
        if number >= len(record.play.traces):
            raise BrokenRecord(f"it has nothing for seat {number}")
        self._trace = record.play.traces[number]
        self._fault = record.outcome.seats[number].fault
        self._number = number
        self._moves = moves
        self._listen = listen
        self._times_ms = dict(self._trace.clock_changes)
        self.hints = self._trace.hints and listen is not None

    def start(self) -> Fault | None:
        return None if self._trace.dealt_in else self._forfeit()

    def tell(self, notice: Notice) -> None:
        if self._listen:
            self._listen(self._number, notice)

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        self.think_times.append(0.0)
        if self._listen:
            self._listen(self._number, request)
            self.time_ms = self._times_ms.get(len(self.think_times), self.time_ms)
        move = next(self._moves)
        return self._forfeit() if move is None else move

    def refuse(self, rule: str) -> Fault:
        raise BrokenRecord(f"seat {self._number} makes an illegal move: {rule}")

    def _forfeit(self) -> Fault:
        if self._fault is None:
            raise BrokenRecord(f"seat {self._number} forfeits with no fault")
        return self._fault
