"""Drives a game through its seats, and makes the record. Every kind of match runs here."""

from collections.abc import Callable, Sequence

from chinchon_protocol.messages import (
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    MatchClock,
    MatchEnd,
    MatchStart,
    RoundEnd,
    RoundStart,
)
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.seat import Seat
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round, Showdown
from chinchon_referee.game.showdown import IllegalMove
from chinchon_referee.match.record import (
    CARD_CODES,
    CLOSES,
    FORFEIT_AFTER_DRAW,
    FORFEIT_BEFORE_DRAW,
    FROM_PILE,
    Outcome,
    Play,
    Record,
    RoundRecord,
    SeatOutcome,
    SeatTrace,
    pack_log,
    pack_times,
)

# Called after the deal and after every decision; for a round's last, once the match has settled it.
Watcher = Callable[[Match, Round], None]


class Runner:
    """`play` runs a whole match; `start`, `play_round` and `finish` do it in steps."""

    def __init__(
        self, match: Match, seats: Sequence[Seat], clock: MatchClock, watch: Watcher | None = None
    ) -> None:
        self.match = match
        self.seats = seats
        self.faults: dict[int, Fault] = {}
        self._absent: list[int] = []
        self._clock = clock
        self._watch = watch
        self._turns = bytearray()
        self._rounds: list[RoundRecord] = []
        self._showdowns: list[Showdown] = []

    def play(self) -> Record:
        self.start()
        while self.match.reason is None:
            self.play_round()
        return self.finish()

    def start(self) -> None:
        match = self.match
        for number, seat in enumerate(self.seats):
            if fault := seat.start():
                self.faults[number] = fault
            else:
                seed = match.deal.bot_seed(number)
                seat.tell(MatchStart(number, match.players, seed, match.rules, self._clock))
        self._absent = list(self.faults)
        match.forfeit(self._absent)

    def play_round(self) -> Round:
        match, seats = self.match, self.seats
        now = match.deal_round()
        for number in now.playing:
            hand, top = now.hands[number], now.pile[0]
            seats[number].tell(
                RoundStart(now.number, now.dealer, now.playing, now.totals, hand, top)
            )
        events_sent = [0] * match.players
        self._play_turns(now, events_sent)
        match.settle(now)
        if self._watch:
            self._watch(match, now)
        if showdown := now.showdown:
            reason, closer, hands = showdown.reason, showdown.closer, showdown.hands
            totals, out, reentered = match.totals, match.just_out, match.just_reentered
            for number in now.playing:
                events = now.events[events_sent[number] :]
                seats[number].tell(
                    RoundEnd(now.number, reason, closer, events, hands, totals, out, reentered)
                )
            melds = [] if closer is None else hands[0].melds
            self._rounds.append(RoundRecord(reason, closer, melds, showdown.declared, totals))
            self._showdowns.append(showdown)
        return now

    def _play_turns(self, now: Round, events_sent: list[int]) -> None:
        """The hot loop: everything here is paid for twice a turn."""
        seats, watch, solver = self.seats, self._watch, now.solver
        hands, events, record = now.hands, now.events, self._turns.append
        while not now.over:
            if watch:
                watch(self.match, now)
            number = now.seat
            seat, hand, top = seats[number], hands[number], now.pile[-1]
            draw = DrawRequest(
                hand, top, len(now.stock), events[events_sent[number] :], seat.time_ms
            )
            events_sent[number] = len(events)
            if seat.hints:
                draw.points = solver.bag_points(now.bags[number])
                draw.points_if_taken = solver.bag_points_if_taken(now.bags[number], hand, top)
            reply = seat.ask(draw)
            if type(reply) is not Draw:
                self._forfeit(now, reply, "a draw is due", FORFEIT_BEFORE_DRAW)
                continue
            source = FROM_PILE if reply.source == "pile" else 0
            drawn = now.draw(source != 0)
            if watch:
                watch(self.match, now)
            discard = DiscardRequest(hand, drawn, now.can_discard(), now.can_close(), seat.time_ms)
            if seat.hints:
                after = solver.bag_points_after(now.bags[number], discard.can_discard)
                discard.points_after = after
            reply = seat.ask(discard)
            try:
                if type(reply) is Discard:
                    now.discard(reply.card)
                    record(CARD_CODES[reply.card] + source)
                elif type(reply) is Close:
                    now.close(reply.card, reply.melds)
                    record(CARD_CODES[reply.card] + source + CLOSES)
                else:
                    raise IllegalMove("a discard or a close is due")
            except IllegalMove as broken:
                self._forfeit(now, reply, str(broken), FORFEIT_AFTER_DRAW + source)

    def _forfeit(self, now: Round, reply: object, rule: str, code: int) -> None:
        fault = reply if isinstance(reply, Fault) else self.seats[now.seat].refuse(rule)
        self.faults[now.seat] = fault
        self._turns.append(code)
        now.forfeit()

    def finish(self) -> Record:
        match = self.match
        assert match.reason is not None
        places = match.places()
        ending = MatchEnd(match.reason, places, match.totals)
        outcomes, traces = [], []
        for number, (seat, score) in enumerate(zip(self.seats, match.scores(), strict=True)):
            fault = self.faults.get(number)
            if fault is None:
                seat.finish(ending)
            times = seat.think_times
            outcomes.append(
                SeatOutcome(
                    place=places[number],
                    score=score,
                    total=match.totals[number],
                    rounds=0,
                    points=0,
                    closes=0,
                    chinchones=0,
                    decisions=len(times),
                    think_seconds=sum(times, 0.0),
                    slowest_seconds=max(times, default=0.0),
                    fault=fault,
                )
            )
            dealt_in, log = number not in self._absent, pack_log(seat.log)
            traces.append(
                SeatTrace(dealt_in, seat.hints, pack_times(times), seat.clock_changes, log)
            )
        for showdown in self._showdowns:
            for hand in showdown.hands:
                outcomes[hand.seat].rounds += 1
                outcomes[hand.seat].points += hand.points
            if showdown.closer is not None:
                outcomes[showdown.closer].closes += 1
                outcomes[showdown.closer].chinchones += showdown.reason == "chinchon"
        return Record(
            Outcome(match.reason, outcomes), Play(bytes(self._turns), self._rounds, traces)
        )
