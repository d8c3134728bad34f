"""No bot outlives the referee, runs out of turn, or pays for the referee's pauses."""

import json
import signal
import sys
import time
from itertools import pairwise

import psutil
import pytest

from tests.support.cli import export, rows, run, wait_until, write_bot
from tests.support.live import descendants, is_gone, running, status

CLINGS = """
import signal
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
if not os.fork():
    os.fork()
    time.sleep(60)
    os._exit(0)
"""
THINKS = "def draw(m): time.sleep(60)"


@pytest.mark.parametrize("mode", [[], ["--deals", "5", "-j", "1"], ["--no-sandbox"]])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_referee(tmp_path, stop, mode):
    if stop == signal.SIGKILL and sys.platform != "linux" and "--deals" not in mode:
        pytest.skip("only Linux ties a process group to the referee")
    bot = write_bot(tmp_path / "clings.py", CLINGS + THINKS)
    temp = tmp_path / "temp"
    default_interrupt = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with running("match", bot, bot, "--no-clock", *mode, temp=temp, **default_interrupt) as referee:
        wait_until(lambda: len(descendants(referee, "clings.py")) == 6)
        family = referee.children(recursive=True)
        referee.send_signal(stop)
        _, errors = referee.communicate(timeout=30)
        wait_until(lambda: all(map(is_gone, family)))
    assert "Traceback" not in errors
    if stop != signal.SIGKILL:
        assert (referee.returncode, list(temp.iterdir())) == (128 + stop, [])


def test_the_next_run_sweeps_up_after_a_killed_one(tmp_path):
    bot = write_bot(tmp_path / "thinks.py", THINKS)
    temp = tmp_path / "temp"
    with running("match", bot, "random", "--no-clock", temp=temp) as referee:
        wait_until(lambda: descendants(referee, "thinks.py"))
        referee.kill()
    assert list(temp.iterdir())
    with running("match", "random", "random", temp=temp) as referee:
        referee.communicate(timeout=60)
    assert list(temp.iterdir()) == []


def test_the_whole_tree_is_killed_after_a_short_grace(tmp_path):
    bot = write_bot(tmp_path / "clings.py", CLINGS + "def match_end(m): time.sleep(60)")
    with running("match", bot, "random", temp=tmp_path / "temp") as referee:
        wait_until(lambda: len(descendants(referee, "clings.py")) == 3)
        family = referee.children(recursive=True)
        referee.communicate(timeout=30)
        wait_until(lambda: all(map(is_gone, family)))
    assert referee.returncode == 0


def test_others_are_suspended_while_a_bot_thinks(tmp_path):
    forks = "if not os.fork(): time.sleep(60); os._exit(0)"
    bots = write_bot(tmp_path / "spins.py", forks), write_bot(tmp_path / "thinks.py", THINKS)
    with running("match", *bots, "--no-clock", "--seed", 1, temp=tmp_path / "temp") as referee:

        def statuses():
            both = descendants(referee, "spins.py") + descendants(referee, "thinks.py")
            return [status(process) for process in both]

        wait_until(lambda: statuses() == [psutil.STATUS_STOPPED] * 2 + [psutil.STATUS_SLEEPING])


def test_suspending_everything_forfeits_nobody(tmp_path):
    # A dead child of the bot shows that it is in the middle of a move.
    stops = "def round_start(m): m['round'] == 1 and (os.fork() or os._exit(0)) and time.sleep(0.3)"
    bot = write_bot(tmp_path / "pauses.py", stops)
    flags = "--move-ms", 1500, "--bank-ms", 0, "--seed", 1, "--json"
    with running("match", bot, "random", *flags, temp=tmp_path / "temp") as referee:
        (thinker,) = wait_until(
            lambda: [p for p in descendants(referee, "pauses.py") if p.children()]
        )
        referee.suspend()
        thinker.suspend()
        time.sleep(2)
        referee.resume()
        time.sleep(0.1)
        thinker.resume()
        result = json.loads(referee.communicate(timeout=60)[0])
    assert rows(result)["pauses"]["faults"] == {}
    assert rows(result)["pauses"]["slowest_ms"] < 1500


def test_start_up_is_not_charged_to_a_move(verdict):
    assert verdict("time.sleep(1)", "--move-ms", 700, "--bank-ms", 0) is None


def test_slow_replies_come_out_of_the_bank(tmp_path):
    bot = write_bot(
        tmp_path / "slow.py",
        "def draw(m): print(m['time_ms'], file=sys.stderr); time.sleep(0.3); legal_draw(m)",
    )
    run(
        "match",
        bot,
        "random",
        "--move-ms",
        50,
        "--bank-ms",
        900,
        "--seed",
        1,
        "--out",
        tmp_path / "o",
    )
    (match,) = export(tmp_path / "o", "--full")
    told = [int(line) for line in match["logs"][0].split()]
    assert told[0] == 950
    assert all(before - after >= 249 for before, after in pairwise(told[:-1]))
    assert 2 <= len(told) <= 4
    assert match["think_ms"][0][0] >= 299
    assert match["faults"][0]["kind"] == "timeout"
