"""Each case is a real process. Whatever it does costs it that match, with the right verdict."""

import json

import pytest

from tests.support.cli import export, rows, run, run_json, write_bot

SHORT_CLOCK = ("--move-ms", 400, "--bank-ms", 0)


def on_draw(body):
    return f"def draw(m): {body}"


@pytest.mark.parametrize(
    ("code", "kind", "rule"),
    [
        ("sys.exit(3)", "start", "status 3"),
        ("def hello(m): print('{oops', flush=True)", "start", "not one line of JSON"),
        ("hello = legal_draw", "start", "must be"),
        (on_draw("sys.exit(0)"), "crash", "status 0"),
        (on_draw("os.kill(os.getpid(), 11)"), "crash", "signal 11"),
        (on_draw("os.close(1); time.sleep(30)"), "crash", "closed its stdout"),
        (on_draw('os.write(1, b\'{"action":"dr\'); os._exit(1)'), "crash", "status 1"),
        (on_draw("os._exit(2) if os.fork() else time.sleep(30)"), "crash", "status 2"),
        (on_draw('os.write(1, b\'{"action":"draw","x":"\\xff"}\\n\')'), "malformed", "UTF-8"),
        (on_draw("print('{\"a\":' + '[' * 50_000, flush=True)"), "malformed", "nested"),
        (on_draw("[os.write(1, b'x' * 4096) for _ in iter(int, 1)]"), "malformed", "64 KiB"),
        (on_draw("print('x' * 65_537); legal_draw(m)"), "malformed", "64 KiB"),
        (on_draw("say(action='fold')"), "malformed", "fold"),
        (on_draw("say(action='draw')"), "malformed", "from"),
        ("def discard(m): say(action='discard', card='Zz')", "malformed", "no such card"),
        ("def discard(m): say(action='discard', card='XX')", "illegal", "not in the hand"),
        ("def discard(m): say(action='close', card=m['drawn'])", "illegal", "loose points"),
        (on_draw("legal_draw(m); legal_draw(m)"), "illegal", "discard or a close is due"),
        (on_draw("say(action='ready')"), "illegal", "draw is due"),
    ],
)
def test_a_bad_reply_or_none(verdict, code, kind, rule):
    fault = verdict(code)
    assert (fault["kind"], rule in fault["rule"]) == (kind, True), fault


@pytest.mark.parametrize(
    "code",
    [
        on_draw("time.sleep(30)"),
        on_draw("print(json.dumps({'action': 'draw', 'from': 'stock'}))"),
        on_draw("[print('chatter ' * 9) for _ in iter(int, 1)]"),
        on_draw("[os.write(2, b'x' * 65536) for _ in iter(int, 1)]"),
        on_draw("[(os.write(1, b'{'), time.sleep(0.01)) for _ in iter(int, 1)]"),
        "import signal; signal.signal(15, signal.SIG_IGN)\n" + on_draw("time.sleep(30)"),
    ],
)
def test_stalling_is_a_timeout(verdict, code):
    assert verdict(code, *SHORT_CLOCK)["kind"] == "timeout"


def test_silence_at_the_start(verdict):
    fault = verdict("time.sleep(30)", "--start-ms", 1500)
    assert (fault["kind"], fault["request"]) == ("start", '{"type":"hello","protocol":1}')


def test_a_bot_that_never_reads_cannot_block_the_referee(tmp_path):
    # Both put back the card that they take, so every reply can be written in advance.
    blind = write_bot(
        tmp_path / "blind.py",
        """
        def round_start(m):
            for _ in range(1000):
                say(action="draw", **{"from": "pile"})
                say(action="discard", card=m["top"])
            time.sleep(30)
        """,
    )
    mirror = write_bot(
        tmp_path / "mirror.py",
        """
        def draw(m): say(action="draw", **{"from": "pile"})
        def discard(m): say(action="discard", card=m["drawn"])
        """,
    )
    rules = "--rules", "spanish", "--set", "max_turns=1000"
    (fault,) = run_json("match", blind, mirror, *rules, *SHORT_CLOCK)["match"]["faults"]
    assert (fault["bot"], fault["kind"]) == ("blind", "timeout")
    assert fault["rule"] == "it stopped reading its stdin"


def test_a_fault_is_recorded_with_its_evidence(verdict):
    fault = verdict("def discard(m): print('thinking'); sys.stdout.flush(); 1 / 0")
    assert json.loads(fault["request"])["type"] == "discard"
    assert fault["exit_status"] == 1
    assert "thinking" in fault["log"]
    assert fault["log"].endswith("ZeroDivisionError: division by zero")


@pytest.mark.parametrize(
    "code",
    [
        "def say(**r): os.write(1, b'\\xef\\xbb\\xbf  ' + json.dumps(r).encode() + b' \\r\\n\\n')",
        "def say(**r): print(json.dumps({'x': [{}], **dict(reversed(r.items()))}), flush=1)",
        "def discard(m): say(action='discard', card=m['can_discard'][0].swapcase())",
        "def draw(m): os.write(1, b'banner \\xff\\n' + b'x' * 65_536 + b'\\n'); legal_draw(m)",
        "def round_start(m): sys.stderr.write('x' * 3_000_000)",
        "def hello(m):\n"
        '  for b in b\'{"action":"ready"}\\n\': os.write(1, bytes([b])); time.sleep(0.002)',
    ],
)
def test_what_is_forgiven(verdict, code):
    assert verdict(code, "--set", "max_rounds=1") is None


def test_logs_keep_their_head_and_tail_and_cannot_drive_a_terminal(tmp_path):
    bot = write_bot(
        tmp_path / "loud.py",
        r"""
        def match_start(m): sys.stderr.write("FIRST\x1b[2J\n" + "filler\n" * 500_000)
        def discard(m): sys.stderr.write("LAST\x1b]0;x\x07\x9b\u202e\n"); say(action="\x1b[31m")
        """,
    )
    done = run("match", bot, "random", "--out", tmp_path / "out", "--logs", "--trace")
    log = export(tmp_path / "out", "--full")[0]["logs"][0]
    assert log.startswith("FIRST") and "LAST" in log and "bytes left out" in log
    assert len(log) < 9000
    assert not set("\x1b\x07\x9b\u202e") & set(done.stdout + done.stderr)


def test_a_fault_costs_one_match_and_a_fresh_process_plays_the_next(tmp_path):
    bot = write_bot(tmp_path / "moody.py", "def match_start(m): m['seed'] % 3 or sys.exit(1)")
    result = run_json("match", bot, "random", "--deals", 12, "--seed", 1, "--out", tmp_path / "out")
    assert 0 < rows(result)["moody"]["faults"]["crash"] < 24
    assert rows(result)["moody"]["unplayed"] == 0
    assert rows(result)["random"]["faults"] == {}


def test_a_bot_may_exit_at_the_end_of_a_match(tmp_path):
    leaver = write_bot(tmp_path / "a" / "bot.py", "def match_end(m): sys.exit(0)")
    stayer = write_bot(tmp_path / "b" / "bot.py")
    for bot in (leaver, stayer):
        run("match", bot, "greedy", "--deals", 4, "--seed", 1, "--out", bot.parent / "out")
    assert export(leaver.parent / "out") == export(stayer.parent / "out")


@pytest.mark.parametrize(
    ("code", "kind", "played"),
    [("sys.exit(1)", "start", 3), (on_draw("time.sleep(30)"), "timeout", 5)],
)
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_dead_bot_forfeits_the_rest_of_its_table_unplayed(tmp_path, code, kind, played, jobs):
    bot = write_bot(tmp_path / "dead.py", code)
    out = tmp_path / "out"
    run(
        "match",
        bot,
        "random",
        "--deals",
        50,
        "-j",
        jobs,
        "--out",
        out,
        "--move-ms",
        200,
        "--bank-ms",
        0,
    )
    faults = [fault for match in export(out) for fault in match["faults"] if fault["bot"] == "dead"]
    assert [fault["kind"] for fault in faults] == [kind] * 100
    assert [fault["unplayed"] for fault in faults] == [False] * played + [True] * (100 - played)
    run("verify", out)


def test_the_others_play_on_without_a_dead_bot(tmp_path):
    bot = write_bot(tmp_path / "dead.py", "sys.exit(1)")
    table = rows(run_json("match", bot, "greedy", "random", "--deals", 4))
    assert table["dead"]["score"] == 0
    assert table["greedy"]["score"] > table["random"]["score"] >= 0.5
