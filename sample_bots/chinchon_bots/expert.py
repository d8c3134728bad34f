"""`expert`: makes the move that a network, trained by self-play, expects to win most matches."""

import os

if __name__ == "__main__":
    # Else numpy starts a thread per core as it is imported, and these small sums need only one.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"

from chinchon_bots.expert_parts.judge import Judge, load_judge
from chinchon_bots.expert_parts.stakes import Stakes
from chinchon_bots.expert_parts.turn import Turn, setting_for
from chinchon_protocol.sdk import (
    PILE,
    Bot,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    RoundStart,
)


class ExpertBot(Bot):
    def __init__(self, judge: Judge | None = None) -> None:
        self.judge = judge or load_judge()

    def on_round_start(self, notice: RoundStart) -> None:
        self.setting = setting_for(self.rules, self.players)
        self.stakes = Stakes(self.rules, notice.scores, notice.playing, self.seat)

    def draw(self, request: DrawRequest) -> Draw:
        turn = Turn(self.setting, self.stakes, self.seen, self.seat, request.hand, request.stock)
        self.turn, self.beliefs = turn, self.judge.beliefs([turn])
        move = self.judge.best(turn, turn.draws(), self.beliefs)
        assert isinstance(move, Draw)
        self.from_pile = move == PILE
        return move

    def discard(self, request: DiscardRequest) -> Discard | Close:
        options = self.turn.discards(
            request.drawn, self.from_pile, request.can_discard, request.can_close
        )
        move = self.judge.best(self.turn, options, self.beliefs)
        assert not isinstance(move, Draw)
        return move


if __name__ == "__main__":
    ExpertBot().run()
