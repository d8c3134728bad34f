"""Each command at 10,000 and at 100,000 items: python -m tests.benchmarks.scale"""

import random
import tempfile
from pathlib import Path

import yaml

from chinchon_protocol.rules import CLASSIC
from tests.benchmarks.harness import compile_c, timed

BOTS = 60


def write_event(folder, deals):
    instant = str(compile_c("instant", folder))
    bots = [
        {"name": f"bot{n:02}", "run": instant, "env": {"CLEAR_GAIN": 1 + n % 15}}
        for n in range(BOTS)
    ]
    event = Path(folder, f"{deals}.yaml")
    event.write_text(yaml.safe_dump({"deals": deals, "bots": bots}))
    return event


def measure(folder, deals):
    event = write_event(folder, deals)
    results = event.with_suffix(".results")
    timings = {"tournament": timed("tournament", event, "--json", "--no-report", watch=True)}
    items = timings["tournament"].json["matches"]
    for command in ("standings", "verify", "export", "report"):
        timings[command] = timed(command, results, watch=True)
    timings["tournament, resumed"] = timed("tournament", event, watch=True)
    with tempfile.TemporaryFile("w+") as hands:
        deck = CLASSIC.cards(2)
        hands.writelines(" ".join(random.sample(deck, 7 + n % 2)) + "\n" for n in range(items))
        hands.seek(0)
        timings["hand -"] = timed("hand", "-", "--json", stdin=hands, watch=True)
    print(
        f"{items:,} matches: {(results / 'results.sqlite').stat().st_size / items:.0f} bytes each"
    )
    return timings


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = measure(folder, 3), measure(folder, 29)
    for name in small:
        figures = (
            f"{run[name].seconds:7.1f} s {run[name].peak_mb:4.0f} MB" for run in (small, large)
        )
        print(f"{name:20}", *figures)


if __name__ == "__main__":
    main()
