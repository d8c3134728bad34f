"""Work per move beside a rival spinning four threads: python -m tests.benchmarks.fairness"""

import json
import tempfile
from pathlib import Path
from statistics import mean

from tests.benchmarks.harness import timed
from tests.support.cli import write_bot

WORKS = """
def draw(m):
    work, until = 0, time.perf_counter() + %f
    while time.perf_counter() < until:
        work += 1
    print(work, file=sys.stderr)
    legal_draw(m)
"""
# Hashing a large buffer releases Python's lock, so these threads really run at once.
SPINS = """
import hashlib, threading
def spin():
    while True:
        hashlib.sha256(bytes(1 << 20))
for _ in range(4):
    threading.Thread(target=spin, daemon=True).start()
"""


def work_per_move(folder, think_ms, rival_code):
    with tempfile.TemporaryDirectory() as out:
        worker = write_bot(Path(folder, "worker.py"), WORKS % (think_ms / 1000))
        rival = write_bot(Path(folder, "rival.py"), rival_code)
        rules = "--set", "max_rounds=1", "--set", "max_turns=15"
        timed("match", worker, rival, "--deals", 3, "--seed", 1, "-j", 1, "--out", out, *rules)
        matches = map(json.loads, timed("export", out, "--full").stdout.splitlines())
    return mean(int(n) for m in matches for n in m["logs"][m["bots"].index("worker")].split())


def main():
    with tempfile.TemporaryDirectory() as folder:
        for think_ms in (1, 5, 50):
            beside = [work_per_move(folder, think_ms, code) for code in ("", SPINS) * 3]
            share = sum(beside[1::2]) / sum(beside[::2])
            print(f"{think_ms} ms a move: {share:.1%} of its work beside a quiet rival", flush=True)


if __name__ == "__main__":
    main()
