"""The running sums from which standings are derived.

Scores are counted in whole ticks, so the sums are exact in whatever order deals arrive.
Memory follows the bots and tables, not the deals.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import gt, lt
from typing import Final

from msgspec import Struct

from chinchon_referee.match.record import Outcome

TICKS: Final = 120  # To a score of 1: every score at 2 to 6 seats is a whole number of them.

Deal = Sequence[tuple[Sequence[str], Outcome]]


class BotCounts(Struct, gc=False):
    """One bot's play, added up."""

    faults: Counter[str]
    matches: int = 0
    wins: int = 0
    unplayed: int = 0
    rounds: int = 0
    points: int = 0
    closes: int = 0
    chinchones: int = 0
    decisions: int = 0
    think_seconds: float = 0.0
    slowest_seconds: float = 0.0


class Counts:
    """Sums by bot, by pair and by table. A bot is known by its position in `names`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.matches = 0
        self.bots = [BotCounts(Counter()) for _ in names]
        # (rotations, *bots) -> [deals, *each bot's ticks]. Bots are in rising order throughout.
        self.tables: dict[tuple[int, ...], list[int]] = {}
        # [bot][rival], for bot <= rival: the product of their ticks in a deal, over all deals.
        self.products = [[0] * len(names) for _ in names]
        # (bot, rival, rotations, bot's half points against rival, rival's against bot) -> deals.
        self.duels: defaultdict[tuple[int, int, int, int, int], int] = defaultdict(int)
        self._positions = {name: position for position, name in enumerate(names)}

    def add_deal(self, matches: Deal) -> None:
        if not matches:
            return
        rotations = len(matches)
        self.matches += rotations
        ticks = self._count_play(matches)
        bots = sorted(ticks)
        table = self.tables.setdefault((rotations, *bots), [0] * (len(bots) + 1))
        table[0] += 1
        totals = {bot: sum(ticks[bot]) for bot in bots}
        for column, bot in enumerate(bots, 1):
            own, total, products = ticks[bot], totals[bot], self.products[bot]
            table[column] += total
            products[bot] += total * total
            for rival in bots[column:]:
                products[rival] += total * totals[rival]
                other = ticks[rival]
                ahead, behind = sum(map(gt, own, other)), sum(map(lt, own, other))
                shared = 0
                if ahead + behind < rotations:
                    # Level on 0 means that both forfeited, which earns neither anything.
                    shared = sum(a == b != 0 for a, b in zip(own, other, strict=True))
                self.duels[bot, rival, rotations, 2 * ahead + shared, 2 * behind + shared] += 1

    def played(self) -> list[int]:
        """The bots that have a match."""
        return [position for position, bot in enumerate(self.bots) if bot.matches]

    def _count_play(self, matches: Deal) -> dict[int, list[int]]:
        """Add to the bots' own figures, and return each bot's ticks by rotation."""
        positions, bots = self._positions, self.bots
        ticks: dict[int, list[int]] = {positions[name]: [] for name in matches[0][0]}
        for names, outcome in matches:
            for name, seat in zip(names, outcome.seats, strict=True):
                position = positions[name]
                bot = bots[position]
                bot.matches += 1
                bot.rounds += seat.rounds
                bot.points += seat.points
                bot.closes += seat.closes
                bot.chinchones += seat.chinchones
                bot.decisions += seat.decisions
                bot.think_seconds += seat.think_seconds
                if seat.slowest_seconds > bot.slowest_seconds:
                    bot.slowest_seconds = seat.slowest_seconds
                if seat.fault is None:
                    bot.wins += seat.score == 1
                    ticks[position].append(int(seat.score * TICKS + 0.5))
                else:
                    bot.faults[seat.fault.kind] += 1
                    bot.unplayed += seat.fault.unplayed
                    ticks[position].append(0)
        return ticks
