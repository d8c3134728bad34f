"""The table of results, built a deal at a time."""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct

from chinchon_referee.stats.counts import BotCounts, Counts, Deal
from chinchon_referee.stats.elo import AVERAGE_RATING, RATING_DIGITS, elo_lead
from chinchon_referee.stats.intervals import NO_SCORE, Estimate, Measure
from chinchon_referee.stats.ranking import Place, rank_bots, separation_notes
from chinchon_referee.stats.scores import duel_scores, mean_scores

NO_RATING: Final = Estimate(AVERAGE_RATING, AVERAGE_RATING - 1000, AVERAGE_RATING + 1000)


class Row(Struct):
    """One bot's line in the standings."""

    rank: int
    name: str
    matches: int
    wins: int
    score: float
    low: float
    high: float
    faults: dict[str, int]
    unplayed: int
    rating: float
    rating_low: float
    rating_high: float
    best_rank: int
    worst_rank: int
    separated_from_next: bool
    points_per_round: float
    close_rate: float
    chinchones: int
    think_ms: float
    slowest_ms: float


class HeadToHead(Struct, gc=False):
    """How often a bot finished ahead of one rival, a shared place counting half."""

    matches: int
    score: float
    low: float
    high: float


class Standings(Struct):
    """Everything that the results say."""

    matches: int
    decisions: int
    ranked_by: Literal["score", "rating"]
    standings: list[Row]
    head_to_head: dict[str, dict[str, HeadToHead]]  # By bot, then by each rival that it has met.
    notes: list[str]


class Tally:
    """Takes deals in any order, and gives the standings so far."""

    def __init__(self, names: Sequence[str]) -> None:
        self._counts = Counts(names)

    def add_deal(self, matches: Deal) -> None:
        """Count the rotations of one deal at one table, each with the bots' names by seat."""
        self._counts.add_deal(matches)

    def standings(self, ratings: bool = True) -> Standings:
        """Rank the bots.

        Fitting ratings imports scipy, which two bots never need. `ratings=False` also skips the
        fit for more bots ranked by score, and rates each from its score alone.
        """
        counts, names = self._counts, self._counts.names
        scores = mean_scores(counts)
        played = len(scores.estimates)
        duels = _head_to_head(counts)
        meetings = [duel.matches for rivals in duels for duel in rivals.values()]
        by_score = len(meetings) == played * (played - 1) and len(set(meetings)) <= 1
        if by_score and (played <= 2 or not ratings):
            rated = _ratings_from_scores(counts, scores)
        else:
            from chinchon_referee.stats.ratings import fit_ratings

            rated = fit_ratings(counts)
        places = rank_bots(scores if by_score else rated, names)
        rows = [
            _row(
                names[place.bot],
                place,
                counts.bots[place.bot],
                scores.estimates.get(place.bot, NO_SCORE),
                rated.estimates.get(place.bot, NO_RATING),
            )
            for place in places
        ]
        order = [place.bot for place in places]
        return Standings(
            matches=counts.matches,
            decisions=sum(bot.decisions for bot in counts.bots),
            ranked_by="score" if by_score else "rating",
            standings=rows,
            head_to_head={
                names[bot]: {
                    names[rival]: duels[bot][rival] for rival in order if rival in duels[bot]
                }
                for bot in order
            },
            notes=separation_notes(places[:played], names),
        )


def _head_to_head(counts: Counts) -> list[dict[int, HeadToHead]]:
    duels: list[dict[int, HeadToHead]] = [{} for _ in counts.names]
    for bot, rival, matches, score, rival_score in duel_scores(counts):
        duels[bot][rival] = HeadToHead(matches, *score)
        duels[rival][bot] = HeadToHead(matches, *rival_score)
    return duels


def _ratings_from_scores(counts: Counts, scores: Measure) -> Measure:
    """Each bot's lead over the rest of the field, put as a lead over the whole field's average."""
    size = len(scores.estimates)
    leads = {
        bot: [elo_lead(share, counts.bots[bot].matches) * (size - 1) / size for share in score]
        for bot, score in scores.estimates.items()
    }
    base = AVERAGE_RATING - sum(lead for lead, _, _ in leads.values()) / max(1, size)
    estimates = {
        bot: Estimate(*(base + lead for lead in interval)).rounded(RATING_DIGITS)
        for bot, interval in leads.items()
    }
    return Measure(estimates, scores.correlation)


def _row(name: str, place: Place, bot: BotCounts, score: Estimate, rating: Estimate) -> Row:
    return Row(
        rank=place.rank,
        name=name,
        matches=bot.matches,
        wins=bot.wins,
        score=score.value,
        low=score.low,
        high=score.high,
        faults=dict(sorted(bot.faults.items())),
        unplayed=bot.unplayed,
        rating=rating.value,
        rating_low=rating.low,
        rating_high=rating.high,
        best_rank=place.best_rank,
        worst_rank=place.worst_rank,
        separated_from_next=place.separated_from_next,
        points_per_round=round(bot.points / max(1, bot.rounds), 3),
        close_rate=round(bot.closes / max(1, bot.rounds), 4),
        chinchones=bot.chinchones,
        think_ms=round(1000 * bot.think_seconds / max(1, bot.decisions), 3),
        slowest_ms=round(1000 * bot.slowest_seconds, 3),
    )
