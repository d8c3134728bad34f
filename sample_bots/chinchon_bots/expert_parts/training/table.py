"""A table of self-play: it plays match after match, and turns each round into examples."""

import random
from typing import Final

from chinchon_bots.expert_parts.network import Floats
from chinchon_bots.expert_parts.stakes import Stakes, chance_to_outlast
from chinchon_bots.expert_parts.training.answers import Question
from chinchon_bots.expert_parts.turn import Option, Setting, Turn
from chinchon_protocol.messages import Discard, Move, RoundStart
from chinchon_protocol.tracker import Tracker
from chinchon_referee.game.state import new_game

# How much of a move's worth is taken from what really followed, and not from the next estimate.
_LAMBDA: Final = 0.5


class Lessons:
    """What the tables have finished with."""

    def __init__(self) -> None:
        self.features: list[Floats] = []
        self.values: list[float] = []
        self.questions: list[Question] = []


class Table:
    _observed: int
    _stakes: dict[int, Stakes]

    def __init__(self, setting: Setting, players: int, rng: random.Random) -> None:
        self.setting = setting
        self._players = players
        self._rng = rng
        self._new_match()

    def start_turn(self) -> Turn:
        now = self.state.round
        seat = now.seat
        self._seen.observe(now.events[self._observed :])
        self._observed = len(now.events)
        hand, stock = now.hands[seat], len(now.stock)
        self.turn = Turn(self.setting, self._stakes[seat], self._seen, seat, hand, stock)
        return self.turn

    def discards(self) -> list[Option]:
        now = self.state.round
        assert now.drawn is not None
        from_pile = now.took is not None
        return self.turn.discards(now.drawn, from_pile, now.can_discard(), now.can_close())

    def ask(self, rival: int, inputs: Floats, clues: Floats) -> None:
        """Keep a reading of a rival until its next discard, or the round's end."""
        hand = self.state.round.bags[rival]
        self._questions[rival].append(Question(self.setting, hand, inputs, clues))

    def play(self, move: Move, features: Floats, value: float, best: float, out: Lessons) -> None:
        """`value` is this move's estimate, and `best` the highest of any option."""
        now = self.state.round
        seat = now.seat
        self._moves[seat].append((features, value, best))
        self.state.apply(move)
        if type(move) is Discard and self._questions[seat]:
            for question in self._questions[seat]:
                question.dropped = self.setting.outlook.slot[move.card]
            out.questions += self._questions[seat]
            self._questions[seat] = []
        if now.over:
            self._review(now.playing, out)
            if self.state.over:
                self._new_match()
            else:
                self._new_round()

    def _review(self, playing: list[int], out: Lessons) -> None:
        for seat in playing:
            stakes = self._stakes[seat]
            worth = (self._equity_now(seat, playing) - stakes.equity) / stakes.unit
            for features, value, best in reversed(self._moves[seat]):
                out.features.append(features)
                out.values.append(worth)
                worth = best + _LAMBDA * (worth - value)
            out.questions += self._questions[seat]

    def _equity_now(self, seat: int, playing: list[int]) -> float:
        match = self.state.match
        rivals = [other for other in playing if other != seat]
        if not self.state.over:
            rooms = [match.rules.limit - total for total in match.totals]
            chances = chance_to_outlast(rooms[seat], [rooms[rival] for rival in rivals])
            return float(chances.sum()) / len(rivals)
        places = match.places()
        ahead = [(places[seat] < places[r]) + (places[seat] <= places[r]) for r in rivals]
        return sum(ahead) / len(rivals) / 2

    def _new_match(self) -> None:
        self.state = new_game(self.setting.rules, self._players, self._rng.getrandbits(64))
        self._new_round()

    def _new_round(self) -> None:
        now, rules = self.state.round, self.setting.rules
        start = RoundStart(now.number, now.dealer, now.playing, now.totals, [], now.pile[0])
        # A tracker holds only what is public, so the seats can share one.
        self._seen = Tracker(rules, self._players, 0, start)
        self._observed = 0
        self._stakes = {seat: Stakes(rules, now.totals, now.playing, seat) for seat in now.playing}
        self._moves: list[list[tuple[Floats, float, float]]] = [[] for _ in now.totals]
        self._questions: list[list[Question]] = [[] for _ in now.totals]
