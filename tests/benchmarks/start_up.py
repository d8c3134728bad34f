"""What starting costs, for the command and for bots: python -m tests.benchmarks.start_up"""

import tempfile
from pathlib import Path
from statistics import median

import yaml

from tests.benchmarks.harness import timed


def main():
    for words in ("--help", "match greedy random", "hand As 2s 3s Jh Jd Jc 7c", "check greedy"):
        seconds = median(timed(*words.split()).seconds for _ in range(15))
        print(f"chinchon {words}: {seconds:.3f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        event = Path(folder, "sixty.yaml")
        event.write_text(yaml.safe_dump({"deals": 10, "bots": ["greedy"] * 60}))
        timing = timed("tournament", event, "--json", "--no-report")
    share = timing.json["bot_start_seconds"] / timing.json["worker_seconds"]
    print(
        f"60 Python bots, 10 deals a table: {timing.seconds:.0f} s, {share:.1%} of it starting bots"
    )


if __name__ == "__main__":
    main()
