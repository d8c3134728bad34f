"""Made-up matches between bots of known strength."""

import math
from itertools import combinations

from chinchon_referee.bots.faults import Fault
from chinchon_referee.match.record import Outcome, SeatOutcome
from chinchon_referee.stats.elo import AVERAGE_RATING, ELO_PER_LOGIT, expected_score
from chinchon_referee.stats.standings import Tally

CRASH = Fault("crash", "exited")


def match(**results):
    """A match from each bot's performance (higher is better) or fault, in seat order."""
    finishers = [result for result in results.values() if not isinstance(result, Fault)]
    size = len(results)
    seats = []
    for result in results.values():
        if isinstance(result, Fault):
            seats.append(SeatOutcome(size, 0.0, 0, 0, 0, 0, 0, 0, 0.0, 0.0, result))
            continue
        ahead = sum(other > result for other in finishers)
        score = (size - 1 - ahead - (finishers.count(result) - 1) / 2) / (size - 1)
        seats.append(SeatOutcome(1 + ahead, score, 40, 4, 40, 1, 0, 50, 0.1, 0.004, None))
    return list(results), Outcome("last_standing", seats)


def deal(rng, elos, table, luck="fresh"):
    """Every rotation of one deal. In each match, the bots finish as Bradley-Terry predicts.

    The luck is "fresh" in each rotation, stays with the "seat" (so that rotations cancel it)
    in four deals out of five, or stays with the "bot" (so that rotations repeat each other).
    """
    kept = luck == "bot" or (luck == "seat" and rng.random() < 0.8)
    matches, noise = [], []
    for turn in range(len(table)):
        if not (kept and noise):
            noise = [-ELO_PER_LOGIT * math.log(rng.expovariate(1)) for _ in table]
        seating = table if luck == "bot" else table[turn:] + table[:turn]
        matches.append(match(**{n: elos[n] + x for n, x in zip(seating, noise, strict=True)}))
    return matches


def ladder(size, step):
    """Bots `step` Elo apart, strongest first."""
    return {f"bot{number:02}": -step * number for number in range(size)}


def round_robin(elos, seats=2):
    return list(combinations(elos, seats))


def gauntlet(elos):
    first, *others = elos
    return [(first, other) for other in others]


def standings_of(names, deals, **options):
    tally = Tally(list(names))
    for matches in deals:
        tally.add_deal(matches)
    return tally.standings(**options)


def event(rng, elos, tables, deals, luck="fresh"):
    return standings_of(elos, (deal(rng, elos, t, luck) for t in tables for _ in range(deals)))


def coverage(rng, elos, tables, deals, luck, events):
    """How often each kind of interval holds the truth, over many events."""
    average = sum(elos.values()) / len(elos)
    held = {"score": [], "rating": [], "rank": [], "head_to_head": []}
    true_scores = {}
    for name, elo in elos.items():
        rivals = [rival for table in tables if name in table for rival in table if rival != name]
        true_scores[name] = sum(expected_score(elo - elos[rival]) for rival in rivals) / len(rivals)
    for _ in range(events):
        result = event(rng, elos, tables, deals, luck)
        for row in result.standings:
            elo = elos[row.name]
            rank = 1 + sum(other > elo for other in elos.values())
            held["score"].append(row.low <= true_scores[row.name] <= row.high)
            held["rating"].append(
                row.rating_low <= AVERAGE_RATING + elo - average <= row.rating_high
            )
            held["rank"].append(row.best_rank <= rank <= row.worst_rank)
            for rival, duel in result.head_to_head[row.name].items():
                held["head_to_head"].append(
                    duel.low <= expected_score(elo - elos[rival]) <= duel.high
                )
    return {kind: sum(hits) / len(hits) for kind, hits in held.items()}


def sprt_run(rng, test, elo, decisive):
    """Feed `test` to its verdict. A share `decisive` of deals is swept, or more if `elo` must."""
    lead = 2 * expected_score(elo) - 1
    decisive = max(decisive, abs(lead))
    won = (decisive + lead) / 2
    while not test.verdict:
        draw = rng.random()
        test.add(1.0 if draw < won else 0.0 if draw < decisive else 0.5)
    return test


def separated_share(result):
    """The share of pairs of bots that the standings call separate."""
    size = len(result.standings)
    return sum(row.best_rank - 1 for row in result.standings) / math.comb(size, 2)
