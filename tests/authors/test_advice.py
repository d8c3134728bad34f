"""Each usual slip, made by a real process, gets its own fix in `check` and in a match."""

import pytest

from chinchon_bots.greedy import GreedyBot
from chinchon_protocol.rules import CLASSIC
from chinchon_referee.bots.process_seat import ProcessSeat
from chinchon_referee.bots.settings import Clock
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.match.compliance import checking
from chinchon_referee.match.in_process import InProcessSeat
from chinchon_referee.match.runner import Runner
from tests.authors.hosted import hosted
from tests.support.cli import needs_sandbox, require, run, write_bot

STOCK = "{'action': 'draw', 'from': 'stock'}"
PYTHON_SLIPS = {
    "dict": ("def say(**r): print(r, flush=True)", "json.dumps"),
    "debug print": ("def round_start(m): print(m)", "Debug on stderr"),
    "reply to a notice": ("round_start = legal_draw", "never to a notice"),
    "ready to a notice": ("match_start = hello", "never to a notice"),
    "empty reply to a notice": ("def match_start(m): say()", "never to a notice"),
    "ok to a notice": ("def match_start(m): say(action='ok')", "A notice gets no reply"),
    "pretty": ("def say(**r): print(json.dumps(r, indent=2), flush=True)", "one line"),
    "True": ("""def hello(m): os.write(1, b'{"action":"ready","hints":True}\\n')""", "true, false"),
    "puts back": (
        "def draw(m): say(action='draw', **{'from': 'pile'})\n"
        "def discard(m): say(action='discard', card=m['drawn'])",
        "leaves that card out",
    ),
    "early close": ("def discard(m): say(action='close', card=m['drawn'])", "`can_close`"),
    "card name": ("def discard(m): say(action='discard', card='10h')", "a rank and a suit"),
    "no hints": ("def discard(m): m['points_after']", '"hints":true'),
    "notice as request": ("match_start = legal_discard", "`type` before"),
    "missing package": ("import no_such_thing", "If no_such_thing is a package"),
    "missing file": ("open('weights.bin')", "name a folder"),
    "no loop": ("sys.exit()", "in a loop"),
    "old error": (
        "print('No such file, so no book' + '\\n.' * 20, file=sys.stderr)\ndef draw(m): 1 / 0",
        "end of its log",
    ),
}
SILENCES = {
    "unflushed": (f"def draw(m): print(json.dumps({STOCK}))", "flush=True"),
    "no newline": (f"def draw(m): print(json.dumps({STOCK}), end='', flush=True)", "newline"),
    "stderr": (f"def draw(m): print(json.dumps({STOCK}), file=sys.stderr)", "not on stderr"),
    "quoted": (f"def draw(m): print(json.dumps(json.dumps({STOCK})), flush=True)", "in quotes"),
    "stuck": ("def draw(m): time.sleep(20)", "stuck"),
}
OTHER_SLIPS = {
    "object": ({"bot.js": "console.log({action: 'ready'})"}, ["node"], "JSON.stringify"),
    "lost quotes": ({"bot.sh": 'read a; echo {"action":"ready"}; read a'}, [], "single quotes"),
    "no runtime": ({"bot.yaml": "run: nolang bot.x"}, [], "Install 'nolang'"),
    "no compiler": ({"bot.yaml": "run: ./b\nbuild: nocc b.x"}, [], "Install nocc"),
    "no interpreter": ({"bot": "#!/usr/bin/env nolang\n"}, [], "Install nolang"),
    "no tool": ({"bot.sh": "read a; nojq ."}, [], "Install nojq"),
    "bad build": ({"bot.c": '#include "nothing.h"'}, ["cc"], "what the build reports"),
    "wrong run": ({"bot.yaml": "run: ./b\nbuild: 'true'"}, [], "`run` names a file"),
}
UNFLUSHED = {
    "bot.c": (
        ["cc"],
        '#include <stdio.h>\nint main(){puts("{\\"action\\":\\"ready\\"}");while(getchar()>0);}',
        "fflush(stdout)",
    ),
    "javascript.sh": ([], """sed 's/.*/{"action":"ready"}/' | cat""", "sed -u"),
    "bot.js": (["node"], "require('fs').readFileSync(0)", "as each line of stdin arrives"),
    "Bot.java": (
        ["java"],
        "class Bot { public static void main(String[] a) throws Exception {"
        "System.in.readAllBytes(); } }",
        "System.out.flush()",
    ),
    "bot": (["perl"], '#!/usr/bin/perl\nprint qq({"action":"ready"}\\n) while <>;', "$| = 1"),
}


def match_fault(host, bot):
    clock = host.conditions.clock.per_match
    seats = [ProcessSeat(host, bot, "slip"), InProcessSeat(GreedyBot(), clock)]
    return Runner(Match(CLASSIC, 2, Deal("slips", "1")), seats, clock).play().outcome.seats[0].fault


def assert_advised(name, fix, **conditions):
    with hosted(name, **conditions) as (host, bot):
        in_check = next(step.fault for step in checking(host, bot) if step.fault)
        for fault in (in_check, match_fault(host, bot)):
            assert fix in fault.advice, fault


@pytest.mark.parametrize("slip", PYTHON_SLIPS)
def test_slips_in_python(slip, tmp_path):
    code, fix = PYTHON_SLIPS[slip]
    assert_advised(write_bot(tmp_path / "bot.py", code), fix)


@pytest.mark.parametrize("slip", SILENCES)
def test_causes_of_silence(slip, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    code, fix = SILENCES[slip]
    assert_advised(write_bot(tmp_path / "bot.py", code), fix, clock=Clock(400, 0))


@pytest.mark.parametrize("slip", OTHER_SLIPS)
def test_slips_in_other_languages(slip, tmp_path):
    files, toolchain, fix = OTHER_SLIPS[slip]
    require(*toolchain)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert_advised(tmp_path, fix)


@pytest.mark.parametrize("name", UNFLUSHED)
def test_the_flush_is_named_in_the_bots_language(name, tmp_path):
    toolchain, code, fix = UNFLUSHED[name]
    require(*toolchain)
    (tmp_path / name).write_text(code)
    with hosted(tmp_path / name, clock=Clock(start_ms=50)) as (host, bot):
        advice = match_fault(host, bot).advice
    assert fix in advice
    if name == "bot.c":  # The others may be too slow to start for this to be seen.
        assert "only when it exited" in advice


def test_a_bot_that_spends_its_bank_is_not_told_to_flush(tmp_path):
    bot = write_bot(tmp_path / "bot.py", "def draw(m): time.sleep(0.03); legal_draw(m)")
    with hosted(bot, clock=Clock(1, 600)) as (host, snapshot):
        advice = match_fault(host, snapshot).advice
    assert "too slow" in advice
    assert "flush" not in advice.lower()


@needs_sandbox
def test_a_refusal_by_the_sandbox_is_named(tmp_path):
    (tmp_path / "notes").write_text("")
    bot = write_bot(tmp_path / "bot.py", f"open({str(tmp_path / 'notes')!r})")
    assert_advised(bot, "The sandbox")


def test_match_prints_the_fix(tmp_path):
    bot = write_bot(tmp_path / "bot.py", PYTHON_SLIPS["dict"][0])
    assert "json.dumps" in run("match", bot, "greedy").stdout
