"""How many matches a second one coordinator can store: python -m tests.benchmarks.coordinator

A real Dask scheduler and workers on loopback carry every job, but the workers hand back a ready
record instead of playing.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

from chinchon_bots import BUILT_INS
from chinchon_bots.greedy import GreedyBot
from chinchon_referee.match.in_process import play_bots
from chinchon_referee.tournament import cluster_host
from chinchon_referee.tournament.cluster import ClusterPool
from chinchon_referee.tournament.cluster_host import ClusterHost
from chinchon_referee.tournament.event_file import load_event
from chinchon_referee.tournament.jobs import Played
from chinchon_referee.tournament.session import open_session
from chinchon_referee.tournament.stored import MatchRow, encode

THREADS = 32


def pretend_to_play(row, seconds_a_match):
    def run(self, job, archives):
        rows = [row._replace(position=position) for position in job.positions]
        return Played(rows, seconds_a_match * len(rows), 0.0)

    ClusterHost.run = run
    cluster_host.usable_cores = lambda: 2 * THREADS


def main():
    record = play_bots([GreedyBot(), GreedyBot()])
    row = MatchRow(0, 0, bytes(16), encode(record.outcome), encode(record.play))
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=THREADS, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        pool = partial(ClusterPool, address=cluster.scheduler_address, most=None, say=print)
        for seconds_a_match, deals in ((25.0, 2000), (0.003, 100_000)):
            client.run(pretend_to_play, row, seconds_a_match)
            with tempfile.TemporaryDirectory() as folder:
                (file := Path(folder, "e.yaml")).write_text(
                    f"deals: {deals}\nbots: [greedy, greedy]"
                )
                with open_session(
                    load_event(file, BUILT_INS), Path(folder, "out"), pool
                ) as session:
                    coordinator = session.schedule(session.lineups())
                    started = time.perf_counter()
                    for _ in coordinator.steps():
                        pass
                    rate = coordinator.played / (time.perf_counter() - started)
            cores = rate * seconds_a_match
            print(f"matches of {seconds_a_match} s: {rate:,.0f} a second, for {cores:,.0f} cores")


if __name__ == "__main__":
    main()
