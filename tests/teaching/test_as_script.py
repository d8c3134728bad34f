import random
from collections import Counter

import pytest
from msgspec.structs import replace

from chinchon_bots.greedy import GreedyBot
from chinchon_bots.random_bot import RandomBot
from chinchon_protocol.messages import Close, Discard, DiscardRequest
from chinchon_protocol.rules import CLASSIC
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.settings import Clock, Limits
from chinchon_referee.game.match import Match
from chinchon_referee.match.in_process import InProcessSeat
from chinchon_referee.match.runner import Runner
from chinchon_referee.teaching.as_script import script_of
from chinchon_referee.tournament.event import Table
from chinchon_referee.tournament.results import StoredMatch
from chinchon_referee.tournament.stored import EventInfo
from tests.support import brute_force as brute
from tests.support.cli import run
from tests.support.samples import random_rules
from tests.teaching.scripts import CLOCK, loaded, played

SEED = "a-secret-that-no-script-may-hold"
NAMES = ("no", "007", "null", "Íñigo: #1", "greedy#2", "[it's], {odd}")


class Erratic(InProcessSeat):
    """Declares melds of its own, and now and then forfeits in any way."""

    def __init__(self, rng, rules):
        super().__init__(rng.choice([GreedyBot, GreedyBot, RandomBot])(), CLOCK)
        self.rng, self.rules, self.risk = rng, rules, rng.choice([0, 0, 0.02, 0.1])

    def start(self):
        return Fault("start", "absent") if self.rng.random() < 3 * self.risk else None

    def ask(self, request):
        reply, rng = super().ask(request), self.rng
        if rng.random() < self.risk:
            kind = rng.choice(["timeout", "crash", "malformed", "resources", "illegal"])
            return Discard("9s") if kind == "illegal" else Fault(kind, "gone")
        if isinstance(request, DiscardRequest) and isinstance(reply, Close) and rng.random() < 0.3:
            ways = brute.closing_arrangements(brute.without(request.hand, [reply.card]), self.rules)
            return Close(reply.card, rng.choice(sorted(ways))[0])
        return reply


def stored_match(rules, seats):
    size = len(seats)
    table = Table(1, NAMES[:size], ("",) * size, 0, "abc", False)
    info = EventInfo("tournament", "", "round_robin", rules, Clock(), Limits(), True, SEED, size, 1)

    def at(position):
        record = Runner(Match(rules, size, table.deal(SEED, position)), seats, CLOCK).play()
        return StoredMatch(info, table, position, record)

    return at


def features(match):
    rounds = []
    match.replay(lambda game, now: now.over and rounds.append((now, game.just_reentered)))
    seats, traces = match.record.outcome.seats, match.record.play.traces
    yield from (seat.fault.kind for seat in seats if seat.fault)
    yield match.record.outcome.reason
    yield from ["two decks"] * (len(seats) > 4) + ["no round"] * (not rounds)
    for now, reentered in rounds:
        shown = now.showdown
        seen = {
            "reshuffle": now.reshuffles,
            "re-entry": reentered,
            "a seat out": len(now.playing) < sum(trace.dealt_in for trace in traces),
            "ended by a forfeit": not shown,
            "declared": shown and shown.declared,
            "lay-off": shown and any(hand.laid_off for hand in shown.hands),
            "turn limit": shown and shown.reason == "turn_limit",
        }
        yield from (name for name, happened in seen.items() if happened)


def test_any_match_becomes_a_script_that_passes(tmp_path):
    covered = Counter()
    for seed in range(200):
        rng = random.Random(seed)
        rules = random_rules(rng)
        match = stored_match(rules, [Erratic(rng, rules) for _ in range(rng.randint(2, 6))])(seed)
        text = script_of(match, rng.choice(["french", "spanish"]))
        script = loaded(tmp_path, text)
        verdict = played(script)
        assert verdict.failures == [], text
        assert SEED not in text
        assert (script.rules, [seat.name for seat in script.seats]) == (rules, match.bots)
        for again, seat in zip(verdict.outcome.seats, match.record.outcome.seats, strict=True):
            assert (again.place, again.total, again.closes) == (seat.place, seat.total, seat.closes)
            assert (again.fault and again.fault.kind) == (seat.fault and seat.fault.kind)
        covered.update(features(match))
    assert set(covered) >= {
        *("start", "timeout", "crash", "malformed", "illegal", "resources", "no round"),
        *("last_standing", "round_limit", "two decks", "reshuffle", "re-entry", "a seat out"),
        *("ended by a forfeit", "declared", "lay-off", "turn limit"),
    }


def test_the_script_pins_the_match_down(tmp_path):
    match = stored_match(CLASSIC, [InProcessSeat(GreedyBot(), CLOCK) for _ in range(2)])(0)
    script = loaded(tmp_path, script_of(match))
    assert played(replace(script, rules=replace(CLASSIC, clean_close=-10))).failures


@pytest.mark.parametrize("student", [0, 1])
def test_a_seat_becomes_an_exercise_with_its_own_seed(tmp_path, student):
    match = stored_match(CLASSIC, [InProcessSeat(RandomBot(), CLOCK) for _ in range(2)])(0)
    script = loaded(tmp_path, script_of(match, student=student))
    assert played(script, RandomBot).failures == []
    assert "move" in played(script, GreedyBot).failures[0].what


class FailsOnItsNinthTurn(GreedyBot):
    turns = 0

    def discard(self, request):
        self.turns += 1
        return Discard("9s") if self.turns == 9 else super().discard(request)


def test_a_fault_becomes_an_exercise_that_passes_once_it_is_mended(tmp_path):
    seats = [InProcessSeat(bot, CLOCK) for bot in (FailsOnItsNinthTurn(), GreedyBot())]
    script = loaded(tmp_path, script_of(stored_match(CLASSIC, seats)(0), student=0))
    assert played(script, FailsOnItsNinthTurn).failures[0].fault.kind == "illegal"
    assert played(script, GreedyBot).failures == []


def test_from_the_command_line(tmp_path):
    run(
        "match", "greedy", "random", "--rules", "spanish", "--seed", SEED, "--out", tmp_path / "run"
    )
    text = run("replay", tmp_path / "run", "--as-script").stdout
    assert "rules: spanish" in text and SEED not in text
    assert played(loaded(tmp_path, text)).outcome
