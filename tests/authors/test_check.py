import json
import pickle
import random

import pytest

from chinchon_protocol.rules import SPANISH
from chinchon_referee.bots.settings import Clock
from chinchon_referee.match.compliance import check_bot, checking
from tests.authors.hosted import checked, hosted, with_status
from tests.support.cli import run, run_json, write_bot
from tests.support.samples import random_rules

NEVER_CLOSES = "def discard(m): say(action='discard', card=m['can_discard'][-1])"
TAKES_THE_PILE = "def draw(m): say(action='draw', **{'from': 'pile'})\n"
LEGAL = {
    "plain": "",
    "never closes": NEVER_CLOSES,
    "always takes the pile": TAKES_THE_PILE,
    "exits at match_end": "def match_end(m): sys.exit()",
    "chatters": "def round_start(m): print('thinking'); print('hm', file=sys.stderr)",
}


def on(kind, condition):
    """A bot that dies of a message of this kind, if the condition holds."""
    carry_on = f"legal_{kind}(m)" if kind in ("draw", "discard") else "pass"
    return f"def {kind}(m):\n    assert not ({condition})\n    {carry_on}"


FLAWS = {
    "several matches in one process": "def match_end(m): sys.exit(3)",
    "the card just taken": TAKES_THE_PILE
    + "def discard(m): say(action='discard', card=m['drawn'] if m['drawn'] == 'Kh' "
    "else m['can_discard'][0])",
    "closing": on("discard", "m['can_close']"),
    "a rival's close": on("round_end", "any('table' in hand for hand in m['hands'])"),
    "jokers": on("draw", "m['top'] == 'XX'"),
    "two decks": on("discard", "m['hand'].count('7h') == 2"),
    "a reshuffle": on("draw", "{'event': 'reshuffle'} in m['events']"),
    "a rival's forfeit": on("draw", "any(e['event'] == 'forfeit' for e in m['events'])"),
    "unknown fields and notices": on("draw", "len(m) != 6"),
    "a match of spanish rules": on("round_start", "m['round'] == 3"),
    "a clean exit": "import atexit; atexit.register(os._exit, 1)",
}


@pytest.mark.parametrize("strategy", [*LEGAL, "random", "greedy", "lookahead"])
def test_any_legal_strategy_meets_every_situation_and_passes(strategy, tmp_path):
    bot = write_bot(tmp_path / "bot.py", LEGAL[strategy]) if strategy in LEGAL else strategy
    assert {step.status for step in checked(bot).values()} == {"passed"}


@pytest.mark.parametrize("step", FLAWS)
def test_each_step_catches_its_flaw(step, tmp_path):
    steps = checked(write_bot(tmp_path / "bot.py", FLAWS[step]))
    assert step in with_status(steps, "failed")
    assert steps["a first turn"].status == "passed"
    assert steps[step].fault.advice
    assert pickle.loads(pickle.dumps(steps)) == steps


def test_a_bot_that_plays_only_one_match_fails_no_other_step(tmp_path):
    steps = checked(write_bot(tmp_path / "bot.py", "match_end = hello"))
    assert with_status(steps, "failed") == ["several matches in one process"]


def test_the_timing_step_plays_a_long_round(tmp_path):
    slows_down = """
        def round_start(m): globals().update(turns=[])
        def draw(m):
            turns.append(1)
            time.sleep(20 * (len(turns) > 45))
            legal_draw(m)
    """
    steps = checked(write_bot(tmp_path / "bot.py", slows_down), clock=Clock(100, 600))
    assert steps["timing"].fault.kind == "timeout"


@pytest.mark.parametrize(
    "flaw",
    [
        "def announcement(m): say(action='ready')",
        on("match_start", "len(m['rules']) > len(Rules.__struct_fields__)")
        + "\nfrom chinchon_protocol.rules import Rules",
    ],
)
def test_unknown_notices_and_options_are_sent(flaw, tmp_path):
    steps = checked(write_bot(tmp_path / "bot.py", flaw))
    assert with_status(steps, "failed") == ["unknown fields and notices"]


def test_a_bot_that_outlives_its_stdin_fails(tmp_path):
    bot = write_bot(tmp_path / "bot.py", "import atexit; atexit.register(time.sleep, 20)")
    assert "still running" in checked(bot)["a clean exit"].fault.rule


def test_a_bot_that_keeps_hanging_is_not_waited_for_at_every_step(tmp_path):
    bot = write_bot(tmp_path / "bot.py", "def round_end(m): time.sleep(20)")
    steps = checked(bot, clock=Clock(100, 600))
    assert len(with_status(steps, "failed")) == 2
    assert steps["a clean exit"].detail == "it keeps running out of time"


def sent_in_check(host, bot, rules=None, table_size=None):
    lines = []

    def trace(_, direction, data):
        lines.extend(map(json.loads, data.splitlines()) if direction == ">" else [])

    assert not any(step.fault for step in checking(host, bot, rules, table_size, trace))
    return lines


def test_every_run_sends_the_same_lines():
    with hosted("greedy", clock=Clock(20_000, 0)) as (host, bot):
        assert sent_in_check(host, bot) == sent_in_check(host, bot)


def test_given_terms_are_the_only_ones_used(tmp_path):
    bot = write_bot(tmp_path / "bot.py", "def hello(m): say(action='ready', hints=True)")
    with hosted(bot, hints=False, clock=Clock(70, 9000)) as (host, snapshot):
        lines = sent_in_check(host, snapshot, SPANISH, 3)
    starts = [line for line in lines if line["type"] == "match_start"]
    assert {(s["players"], s["rules"]["close_at"], s["clock"]["move_ms"]) for s in starts} == {
        (3, 3, 70)
    }
    assert not any("points" in line or "points_after" in line for line in lines)


def test_a_legal_bot_passes_under_any_house_rules():
    rng = random.Random(5)
    with hosted("random") as (host, bot):
        for _ in range(15):
            rules, size = random_rules(rng), rng.choice([None, 2, 3, 6])
            assert not any(step.fault for step in check_bot(host, bot, rules, size)), rules


def test_the_command_takes_an_events_terms(tmp_path):
    event = tmp_path / "cup.yaml"
    event.write_text("rules: {deck: 48}\ntable_size: 3\nsubmissions: elsewhere\n")
    bot = write_bot(tmp_path / "bot.py", on("match_start", "m['players'] != 3"))
    result = run_json("check", bot, "--config", event)
    assert result["ok"]
    skipped = [step["name"] for step in result["steps"] if step["status"] == "skipped"]
    assert skipped == ["jokers", "two decks"]
    no_eights = write_bot(tmp_path / "forty.py", on("draw", "'8' in str(m['hand'])"))
    assert not run_json("check", no_eights, "--config", event, code=1)["ok"]


def test_a_failure_is_explained_once(tmp_path):
    puts_back = "def discard(m): print('my log'); say(action='discard', card=m['drawn'])"
    bot = write_bot(tmp_path / "bot.py", TAKES_THE_PILE + puts_back)
    shown = run("check", bot, code=1).stdout
    for part in ['sent: {"type":"discard"', 'got:  {"action"', "just taken", "my log", "fix:"]:
        assert part in shown
    assert shown.count("fix:") == 1
