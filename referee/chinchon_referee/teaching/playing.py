"""Playing a script through the runner of any other match, and judging it."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from chinchon_protocol.messages import (
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    MatchClock,
    Reply,
)
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.host import BotHost
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.program import Program
from chinchon_referee.bots.seat import Seat
from chinchon_referee.files.suggest import printable
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.match.record import Outcome
from chinchon_referee.match.runner import Runner, Watcher
from chinchon_referee.teaching.facts import differences, match_facts, round_facts, unmet
from chinchon_referee.teaching.moves import Move, show_choices
from chinchon_referee.teaching.script import Failure, Script, ScriptRound, ScriptSeat
from chinchon_referee.teaching.stacking import CannotDeal, StackedDeal
from chinchon_referee.teaching.turns import PlayedTurn, TurnReader

# Makes the seat of a bot, or of the student.
Seater = Callable[[ScriptSeat], Seat]


class Verdict(Struct, frozen=True):
    failures: list[Failure]
    outcome: Outcome | None  # If the match was played to its end.
    stopped: str  # If it was not, and no failure stopped it: why.


def play_script(
    script: Script, seater: Seater, clock: MatchClock, watch: Watcher | None = None
) -> Verdict:
    """Play stops at the first wrong move, or else at the end of the first round that fails."""
    return _Performance(script, seater, clock, watch).play()


def play_with_processes(
    script: Script, host: BotHost, student: Program | None, watch: Watcher | None = None
) -> Verdict:
    """Every bot starts afresh, so that it can carry nothing from one script into another."""

    def seater(seat: ScriptSeat) -> Seat:
        bot = seat.bot or student
        assert bot is not None
        return ProcessSeat(host, bot, key=object())

    try:
        return play_script(script, seater, host.conditions.clock.per_match, watch)
    finally:
        host.stop_all()


class _Stop(Exception):
    """Play goes no further."""


class _ScriptedSeat(Seat):
    def __init__(self, clock: MatchClock, seat: ScriptSeat, performance: "_Performance") -> None:
        super().__init__(clock)
        self._seat = seat
        self._performance = performance
        self._move = Move()

    def start(self) -> Fault | None:
        return Fault("start", "the script has it absent") if self._seat.absent else None

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        if isinstance(request, DrawRequest):
            self._move = self._performance.next_move(self._seat)
            if self._move.source:
                return Draw(self._move.source)
        move = self._move
        if move.card is None:
            return Fault(move.fault or "crash", "the script has it forfeit")
        return Close(move.card, move.melds) if move.action == "close" else Discard(move.card)

    def refuse(self, rule: str) -> Fault:
        self._performance.note_refusal(self._seat, self._move, rule)
        return super().refuse(rule)


class _Performance:
    def __init__(
        self, script: Script, seater: Seater, clock: MatchClock, watch: Watcher | None
    ) -> None:
        self._script = script
        self._dress = script.dress
        self._watch = watch
        self._deal = StackedDeal(script)
        match = self._match = Match(script.rules, len(script.seats), self._deal, script.scores)
        out = [seat for seat, total in enumerate(script.scores) if total > script.rules.limit]
        match.playing = [seat for seat in match.playing if seat not in out]
        match.out_in_round = dict.fromkeys(out, 0)
        seats = [
            _ScriptedSeat(clock, seat, self) if seat.is_scripted else seater(seat)
            for seat in script.seats
        ]
        self._runner = Runner(match, seats, clock, self._observe)
        self._reader = TurnReader()
        self._failures: list[Failure] = []
        self._stopped = ""
        # Of the round in hand.
        self._subject = ""
        self._moves: deque[Move] = deque()
        self._expected_moves: deque[tuple[Move, ...]] = deque()
        self._illegal: bool | str = False
        self._refusals: list[str] = []

    def play(self) -> Verdict:
        script, match = self._script, self._match
        with suppress(_Stop):
            self._runner.start()
            self._stop_at_a_fault()
        for number, plan in enumerate(script.rounds, 1):
            if not self._failures:
                self._play_round(number, plan)
        if self._failures:
            return Verdict(self._failures, None, "")
        if match.reason is None:
            why = self._stopped or f"play stopped after round {match.rounds}, the last listed"
            return Verdict(unmet("the match", script.expected, why, self._dress), None, why)
        outcome = self._runner.finish().outcome
        failures = differences("the match", script.expected, match_facts(match), self._dress)
        return Verdict(list(failures), outcome, "")

    def next_move(self, seat: ScriptSeat) -> Move:
        if not self._moves:
            self._stopped = f"play stopped in {self._subject}: {seat.name} has no move left"
            raise _Stop
        return self._moves.popleft()

    def note_refusal(self, seat: ScriptSeat, move: Move, rule: str) -> None:
        self._refusals.append(rule)
        if self._illegal is False:
            what = f"{self._subject}: {seat.name}'s `{move.text(self._dress)}` is illegal: {rule}"
            self._fail(Failure(what))

    def _play_round(self, number: int, plan: ScriptRound) -> None:
        match = self._match
        self._subject, self._illegal, self._refusals = f"round {number}", plan.illegal, []
        self._moves, self._expected_moves = deque(plan.moves), deque(plan.expected_moves)
        self._deal.playing = match.playing
        played = None
        if match.reason is None and not self._stopped:
            try:
                played = self._runner.play_round()
            except CannotDeal as error:
                self._failures.append(
                    Failure(f"{self._subject}: {error}", impossible_at=error.where)
                )
            except _Stop:
                pass
        if self._failures:
            return
        why = self._stopped or ("the round had ended" if played else "the match had ended")
        self._failures += self._left_over(why)
        if played:
            facts = round_facts(match, played)
            self._failures += differences(self._subject, plan.expected, facts, self._dress)
        else:
            self._failures += unmet(self._subject, plan.expected, why, self._dress)

    def _left_over(self, why: str) -> list[Failure]:
        subject, dress, failures = self._subject, self._dress, []
        if self._moves:
            more = f" and {len(self._moves) - 1} more" if len(self._moves) > 1 else ""
            failures += [
                Failure(f"{subject}: moves are left over", self._moves[0].text(dress) + more, why)
            ]
        if self._expected_moves:
            wanted = show_choices(self._expected_moves[0], dress)
            failures += [Failure(f"{subject}: an expected move was never made", wanted, why)]
        part = self._illegal if isinstance(self._illegal, str) else ""
        if self._illegal and not any(part.lower() in rule.lower() for rule in self._refusals):
            actual = "; ".join(self._refusals) or "every move was legal"
            failures += [Failure(f"{subject}: illegal", printable(part) or "true", actual)]
        return failures

    def _observe(self, match: Match, now: Round) -> None:
        if self._watch:
            self._watch(match, now)
        if turn := self._reader.finished_turn(now):
            self._stop_at_a_fault()
            self._judge(turn)

    def _judge(self, turn: PlayedTurn) -> None:
        seat, dress = self._script.seats[turn.seat], self._dress
        is_judged = seat.is_student if self._script.is_exercise else not seat.is_scripted
        if not is_judged or not self._expected_moves:
            return
        choices, made = self._expected_moves.popleft(), turn.move
        if not any(choice.allows(made) for choice in choices):
            if all(choice.melds is None for choice in choices):
                made = replace(made, melds=None)
            what = f"{self._subject}: {seat.name}'s move"
            wanted = show_choices(choices, dress)
            self._fail(Failure(what, wanted, made.text(dress), turn.position(dress)))

    def _stop_at_a_fault(self) -> None:
        for number, fault in self._runner.faults.items():
            seat = self._script.seats[number]
            if not seat.is_scripted:
                self._fail(Failure(f"{seat.name} forfeits", fault=fault))

    def _fail(self, failure: Failure) -> None:
        self._failures.append(failure)
        raise _Stop
