"""What the benchmarks share: the C bots, the pipe floor, and timing the real command."""

import json
import os
import select
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import psutil

CHINCHON = str(Path(sys.executable).with_name("chinchon"))


@dataclass
class Timing:
    seconds: float
    peak_mb: float  # Of the largest single process.
    referee_cpu: float  # The command's and its workers', without the bots'.
    stdout: bytes

    @property
    def json(self):
        return json.loads(self.stdout)


def compile_c(name, folder):
    program = Path(folder, name)
    subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_name(f"{name}.c")], check=True)
    return program


@contextmanager
def one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def pipe_floor(echo, seconds=1.0):
    """Round trips a second of a bare write, poll and read loop over two C programs."""
    line = b"x" * 159 + b"\n"
    with one_core():
        children = [subprocess.Popen(echo, stdin=-1, stdout=-1) for _ in range(2)]
        ends = []
        for child in children:
            poller = select.poll()
            poller.register(child.stdout, select.POLLIN)
            ends.append((child.stdin.fileno(), poller.poll, child.stdout.fileno()))
        trips, started = 0, time.perf_counter()
        while (spent := time.perf_counter() - started) < seconds:
            for stdin, poll, stdout in ends * 1000:
                os.write(stdin, line)
                poll(1000)
                os.read(stdout, 256)
            trips += 2000
    for child in children:
        child.communicate()
    return trips / spent


def timed(*words, stdin=None, watch=False, cores=nullcontext):
    """Run chinchon to its end. With `watch`, sample its own processes ten times a second.

    Only the command is held to `cores`, so that the sampling takes none of its time.
    """
    cpu, peak = {}, 0
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        started = time.perf_counter()
        with cores():
            child = psutil.Popen(
                [CHINCHON, *map(str, words)], stdin=stdin, stdout=stdout, stderr=stderr
            )
        while watch and child.status() != psutil.STATUS_ZOMBIE:
            try:
                for process in (child, *child.children()):
                    cpu[process.pid] = sum(process.cpu_times()[:2])
                    peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.1)
        _, status = os.waitpid(child.pid, 0)
        seconds = time.perf_counter() - started
        child.poll()
        stdout.seek(0)
        stderr.seek(0)
        if status:
            raise SystemExit(f"chinchon {words} failed:\n{stderr.read().decode()}")
        return Timing(seconds, peak / 2**20, sum(cpu.values()), stdout.read())
