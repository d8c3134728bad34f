"""Whatever stops a run, the same command ends with the results of an unbroken one."""

import resource
import signal

import pytest

from tests.support.cli import export, run, run_json, wait_until, write_bot
from tests.support.live import is_gone, running, stored_matches


@pytest.fixture
def slow_cup(cup):
    """It takes a second or so, and `unbroken` holds what it should end with."""
    cup.set(bots=["random", "ana.py"], deals=20).play("--out", cup.folder / "unbroken")
    write_bot(cup.folder / "ana.py", "def match_start(m): time.sleep(0.05)")
    cup.unbroken = export(cup.folder / "unbroken")
    return cup


def live(cup):
    return running(*cup.words, "-j", 1, temp=cup.folder / "temp")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_resumes(slow_cup, stop):
    with live(slow_cup) as referee:
        wait_until(lambda: stored_matches(slow_cup.results))
        family = referee.children(recursive=True)
        referee.send_signal(stop)
        wait_until(lambda: all(map(is_gone, [referee, *family])))
    kept = run_json("standings", slow_cup.results)["matches"]
    run("verify", slow_cup.results)
    assert 0 < kept < 40
    assert slow_cup.play()["played"] == 40 - kept
    assert export(slow_cup.results) == slow_cup.unbroken


def test_a_live_run_can_be_read_but_not_joined_and_ignores_edits(slow_cup):
    write_bot(slow_cup.folder / "ana.py", "def match_end(m): sys.exit(0)")
    with live(slow_cup) as referee:
        wait_until(lambda: stored_matches(slow_cup.results))
        referee.suspend()
        (slow_cup.folder / "ana.py").write_text("raise SystemExit(1)")
        assert "in use by another run" in slow_cup.refusal()
        assert "of 40 matches so far" in run("standings", slow_cup.results).stdout
        referee.resume()
        referee.communicate(timeout=60)
    assert export(slow_cup.results) == slow_cup.unbroken


def test_a_lost_worker_forfeits_nobody(slow_cup):
    with live(slow_cup) as referee:
        wait_until(lambda: stored_matches(slow_cup.results))
        (worker,) = referee.children()
        bots = worker.children()
        worker.kill()
        referee.communicate(timeout=60)
    assert referee.returncode == 0
    assert all(map(is_gone, bots))
    assert export(slow_cup.results) == slow_cup.unbroken


@pytest.mark.parametrize(
    ("kind", "limit", "message"),
    [
        (resource.RLIMIT_FSIZE, 100_000, "cannot write the results"),
        (resource.RLIMIT_NOFILE, 20, "Too many open files"),
    ],
    ids=["disk", "descriptors"],
)
def test_running_out_is_the_referees_failure(slow_cup, kind, limit, message):
    def scarce():
        resource.setrlimit(kind, (limit, limit))

    assert message in run(*slow_cup.words, "-j", 1, code=4, preexec_fn=scarce).stderr
    assert not any(match["faults"] for match in export(slow_cup.results))
    slow_cup.play()
    assert export(slow_cup.results) == slow_cup.unbroken
