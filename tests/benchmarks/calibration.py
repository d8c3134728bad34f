"""Seeded simulations behind the figures in docs/statistics.md.

python -m tests.benchmarks.calibration [intervals|separation|sprt|speed]
"""

import random
import resource
import sys
import time
from statistics import mean

from chinchon_referee.stats.sprt import Sprt
from chinchon_referee.stats.standings import Tally
from tests.stats.simulated import (
    coverage,
    deal,
    event,
    gauntlet,
    ladder,
    round_robin,
    separated_share,
    sprt_run,
)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def intervals():
    print_row("Event", "Deals a table", "Luck", "Score", "Rating", "Rank", "Head to head")
    two, lopsided, four, six = ladder(2, 50), ladder(2, 500), ladder(4, 60), ladder(6, 60)
    eight, twenty = ladder(8, 60), ladder(20, 20)
    for title, elos, tables, deals, luck, events in [
        ("2 bots, 50 Elo apart", two, round_robin(two), 5, "fresh", 4000),
        ("2 bots, 50 Elo apart", two, round_robin(two), 50, "fresh", 4000),
        ("2 bots, 50 Elo apart", two, round_robin(two), 500, "fresh", 2000),
        ("2 bots, 50 Elo apart", two, round_robin(two), 50, "seat", 4000),
        ("2 bots, 50 Elo apart", two, round_robin(two), 50, "bot", 4000),
        ("2 bots, 500 Elo apart", lopsided, round_robin(lopsided), 50, "fresh", 4000),
        ("One table of 4", four, round_robin(four, 4), 10, "fresh", 1000),
        ("One table of 6", six, round_robin(six, 6), 50, "fresh", 500),
        ("Round robin of 8", eight, round_robin(eight), 20, "fresh", 500),
        ("Round robin of 8", eight, round_robin(eight), 20, "seat", 500),
        ("Round robin of 8", eight, round_robin(eight), 20, "bot", 500),
        ("Round robin of 8, tables of 4", eight, round_robin(eight, 4), 1, "fresh", 500),
        ("Round robin of 20", twenty, round_robin(twenty), 2, "fresh", 300),
        ("Gauntlet of 8", eight, gauntlet(eight), 5, "fresh", 500),
        ("Gauntlet of 8", eight, gauntlet(eight), 100, "fresh", 500),
    ]:
        held = coverage(random.Random(1), elos, tables, deals, luck, events)
        print_row(title, deals, luck, *(f"{share:.1%}" for share in held.values()))


def separation():
    print_row("Equal bots", "Deals a table", "Luck", "Pairs called separate")
    two, three = ladder(2, 0), ladder(3, 0)
    for title, elos, tables, deals, luck in [
        ("2", two, round_robin(two), 10, "fresh"),
        ("2", two, round_robin(two), 100, "fresh"),
        ("2", two, round_robin(two), 100, "bot"),
        ("3 at one table", three, round_robin(three, 3), 50, "fresh"),
        ("3 in a gauntlet", three, gauntlet(three), 50, "fresh"),
    ]:
        rng = random.Random(2)
        share = mean(separated_share(event(rng, elos, tables, deals, luck)) for _ in range(2000))
        print_row(title, deals, luck, f"{share:.1%}")


def sprt():
    print_row("elo0, elo1", "Deals swept", "False better", "False not_better", "Mean deals")
    for elo0, elo1, decisive in [
        (0, 20, 0.06),
        (0, 20, 0.2),
        (0, 20, 0.5),
        (0, 20, 1),
        (0, 100, 0.5),
        (0, 100, 1),
        (-20, 0, 0.5),
    ]:
        rng = random.Random(3)
        weak, strong = (
            [sprt_run(rng, Sprt(elo0, elo1, 0.05, 0.05), elo, decisive) for _ in range(4000)]
            for elo in (elo0, elo1)
        )
        print_row(
            f"{elo0}, {elo1}",
            f"{decisive:.0%}",
            f"{mean(test.verdict == 'better' for test in weak):.1%}",
            f"{mean(test.verdict == 'not_better' for test in strong):.1%}",
            round(mean(test.deals for test in weak + strong)),
        )


def speed():
    """Processor time in `Tally` alone. The first row pays for importing scipy."""
    print_row("Bots", "Seats", "Matches", "Adding", "Standings", "Peak memory")
    for bots, seats, matches in [(60, 2, 10**5), (60, 2, 10**6), (60, 6, 10**5), (1000, 2, 10**5)]:
        rng, elos = random.Random(4), ladder(bots, 600 / bots)
        names = list(elos)
        tally, adding = Tally(names), 0.0
        for _ in range(matches // (seats * 100)):
            batch = [deal(rng, elos, rng.sample(names, seats)) for _ in range(100)]
            start = time.process_time()
            for rotations in batch:
                tally.add_deal(rotations)
            adding += time.process_time() - start
        start = time.process_time()
        counted = tally.standings().matches
        ranking = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print_row(bots, seats, f"{counted:,}", f"{adding:.2f} s", f"{ranking:.2f} s", f"{peak} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, intervals, separation, sprt)}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
