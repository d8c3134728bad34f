"""Decisions a second through `chinchon match`, beside the pipe floor of the same run.

python -m tests.benchmarks.throughput
"""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import compile_c, one_core, pipe_floor, timed

REPEATS = 3


def play(folder, bots, deals, *flags, **options):
    """Whole-command figures, with the sandbox and storage on, on a fresh secret seed."""
    out = Path(folder, "results")
    words = "match", *bots, "--deals", deals, "--out", out, "--json", *flags
    timing = timed(*words, watch=True, **options)
    shutil.rmtree(out)
    result = timing.json
    assert not any(row["faults"] for row in result["standings"])
    return result["decisions"] / timing.seconds, 1e6 * timing.referee_cpu / result["decisions"]


def main():
    with tempfile.TemporaryDirectory() as folder:
        echo, instant = compile_c("echo", folder), compile_c("instant", folder)
        cases = {
            "classic": ([instant] * 2, 3000),
            "spanish": ([instant] * 2, 3000, "--rules", "spanish"),
            "six seats, jokers": ([instant] * 6, 500, "--set", "jokers=2"),
            "hints on": ([f"{instant} hints"] * 2, 2000),
            "two greedy built-ins": (["greedy"] * 2, 1000),
        }
        print(f"{'one core':22} decisions/s    floor/s  of the floor  referee CPU per decision")
        for name, case in cases.items():
            runs = []
            for _ in range(REPEATS):
                before = pipe_floor(echo, 0.5)
                rate, cpu = play(folder, *case, "-j", 1, cores=one_core)
                floor = (before + pipe_floor(echo, 0.5)) / 2
                runs.append((rate, floor, rate / floor, cpu))
            rate, floor, share, cpu = map(median, zip(*runs, strict=True))
            print(
                f"{name:22} {rate:11,.0f} {floor:10,.0f} {share:13.2f} {cpu:22.1f} µs", flush=True
            )
        gains = [
            play(folder, [instant] * 2, 6000, "-j", 2)[0]
            / play(folder, [instant] * 2, 6000, "-j", 1)[0]
            for _ in range(REPEATS)
        ]
        print(f"-j 2 against -j 1: {median(gains):.2f}x")


if __name__ == "__main__":
    main()
