"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
import socket

import psutil
import pytest

from chinchon_referee.tournament import cluster_host
from chinchon_referee.tournament.cores import usable_cores
from tests.support.cli import export, needs_sandbox, run, run_json, wait_until, write_bot
from tests.support.live import is_gone, running, stored_matches
from tests.support.probe import what_worked, write_probe

distributed = pytest.importorskip("distributed")
pytestmark = [needs_sandbox, pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")]


@pytest.fixture
def client(tmp_path, monkeypatch):
    (tmp_path / "workers").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "workers"))
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=4,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=50,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.flags = "--cluster", cluster.scheduler_address
        yield client


def players(client):
    """By Dask worker process: its children that play tables."""
    workers = map(psutil.Process, client.run(os.getpid, on_error="ignore").values())
    return {worker: worker.children() for worker in workers}


def test_a_cluster_gives_the_local_results_even_with_a_worker_killed(cup, client):
    write_bot(cup.folder / "built" / "source.txt", "def match_start(m): time.sleep(0.05)")
    (cup.folder / "built" / "bot.yaml").write_text("build: cp source.txt bot.py\nrun: bot.py")
    cup.set(bots=["random", "built"], deals=30).play("--out", cup.folder / "local")
    with running(*cup.words, *client.flags, temp=cup.folder / "temp") as referee:
        wait_until(lambda: stored_matches(cup.results))
        busy = players(client)
        assert sum(map(len, busy.values())) <= usable_cores()
        victim = next(worker for worker, children in busy.items() if children)
        family = victim.children(recursive=True)
        victim.send_signal(signal.SIGKILL)
        _, errors = referee.communicate(timeout=90)
    assert referee.returncode == 0, errors
    assert "has gone" in errors
    assert export(cup.results) == export(cup.folder / "local")
    assert all(map(is_gone, family))
    wait_until(lambda: not any(players(client).values()))


def test_a_bot_on_a_worker_is_confined_and_an_unfit_worker_is_refused(cup, client):
    port = int(client.scheduler.address.rsplit(":", 1)[1])
    socket.create_connection(("127.0.0.1", port)).close()
    attempts = {
        "scheduler": f"socket.create_connection(('127.0.0.1', {port}))",
        "seed": f"open({str(cup.file)!r})",
        "worker": "open(f'/proc/{os.getppid()}/environ').read()",
        "itself": "open(__file__)",
    }
    probe = write_probe(cup.folder / "probe.py", attempts)
    run("match", probe, "random", "--out", cup.results, *client.flags)
    assert what_worked(cup.results, "probe") == {"itself"}
    assert run_json("sprt", "greedy", "random", *client.flags)["verdict"] == "better"
    in_place = run("match", f"python3 {probe}", "random", *client.flags, code=2)
    assert "cannot travel" in in_place.stderr

    for name, reason in (
        ("why_unavailable", "cannot confine"),
        ("code_version", "another version"),
    ):
        client.run(exec, f"import {cluster_host.__name__} as m; m.{name} = lambda: 'other'", {})
        assert reason in run("match", "greedy", "random", *client.flags, code=2).stderr
