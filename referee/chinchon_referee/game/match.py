"""A match: totals, elimination and places, over a series of rounds."""

import copy
from collections.abc import Collection, Sequence

from mypy_extensions import mypyc_attr

from chinchon_protocol.messages import MatchReason
from chinchon_protocol.rules import MIN_PLAYERS, Rules
from chinchon_protocol.solver import solver_for
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.round import Round, seats_after


@mypyc_attr(serializable=True)
class Match:
    """Until `reason` is set: call `deal_round`, play that round out, and `settle` it.

    Lists are replaced and never changed in place, so copies and messages may share them.
    """

    def __init__(
        self, rules: Rules, players: int, deal: Deal, totals: Sequence[int] | None = None
    ) -> None:
        if not MIN_PLAYERS <= players <= rules.max_players:
            raise ValueError(f"these rules seat {MIN_PLAYERS} to {rules.max_players} players")
        self.rules = rules
        self.players = players
        self.deal = deal
        self.solver = solver_for(rules)
        self.deck = rules.cards(players)
        self.totals = list(totals) if totals else [0] * players
        self.playing = list(range(players))
        self.dealer = players - 1
        self.rounds = 0
        self.out_in_round: dict[int, int] = {}
        self.forfeited: list[int] = []
        self.reentries_used = [0] * players
        self.just_out: list[int] = []
        self.just_reentered: list[int] = []
        self.chinchon_winner: int | None = None
        self.reason: MatchReason | None = None

    def copy(self) -> "Match":
        return copy.copy(self)

    def forfeit(self, seats: Collection[int]) -> None:
        """Put seats out between rounds, such as those whose bots never started."""
        self.forfeited = [*self.forfeited, *seats]
        self.playing = [seat for seat in self.playing if seat not in seats]
        if len(self.playing) < MIN_PLAYERS:
            self.reason = "last_standing"

    def deal_round(self) -> Round:
        if self.rounds:
            self.dealer = seats_after(self.playing, self.players)[self.dealer]
        self.rounds += 1
        return Round(
            self.solver, self.deal, self.deck, self.rounds, self.dealer, self.playing, self.totals
        )

    def settle(self, played: Round) -> None:
        """Apply a round that is over."""
        self.just_out = self.just_reentered = []
        if len(played.playing) < len(self.playing):
            self.forfeit([seat for seat in self.playing if seat not in played.playing])
        showdown = played.showdown
        if showdown is None:
            return
        self.totals = self.totals.copy()
        for hand in showdown.hands:
            self.totals[hand.seat] += hand.points
        if showdown.reason == "chinchon" and self.rules.chinchon_points is None:
            self.chinchon_winner = showdown.closer
            self.reason = "chinchon"
        if max(self.totals) > self.rules.limit:
            self._eliminate()
        if self.reason is None:
            if len(self.playing) < MIN_PLAYERS:
                self.reason = "last_standing"
            elif self.rounds >= self.rules.max_rounds:
                self.reason = "round_limit"

    def _eliminate(self) -> None:
        within = [seat for seat in self.playing if self.totals[seat] <= self.rules.limit]
        past = [seat for seat in self.playing if seat not in within]
        if self.reason is None and len(within) >= MIN_PLAYERS:
            used = self.reentries_used = self.reentries_used.copy()
            self.just_reentered = [seat for seat in past if used[seat] < self.rules.reentries]
            for seat in self.just_reentered:
                used[seat] += 1
                self.totals[seat] = max(self.totals[other] for other in within)
        self.just_out = [seat for seat in past if seat not in self.just_reentered]
        self.playing = [seat for seat in self.playing if seat not in self.just_out]
        self.out_in_round = self.out_in_round | dict.fromkeys(self.just_out, self.rounds)

    def places(self) -> list[int]:
        """One more than the seats strictly ahead; a forfeit's place is the number of seats."""
        merit = {
            seat: (
                seat == self.chinchon_winner,
                self.out_in_round.get(seat, self.rounds + 1),
                -total,
            )
            for seat, total in enumerate(self.totals)
            if seat not in self.forfeited
        }
        best_first = sorted(merit.values(), reverse=True)
        return [
            best_first.index(merit[seat]) + 1 if seat in merit else self.players
            for seat in range(self.players)
        ]

    def scores(self) -> list[float]:
        """The share of its rivals that each seat finished ahead of, a tie counting half."""
        places = self.places()
        rivals = self.players - 1
        return [
            0.0
            if seat in self.forfeited
            else (rivals - (place - 1) - (places.count(place) - 1) / 2) / rivals
            for seat, place in enumerate(places)
        ]
