"""`greedy`: keeps the fewest loose points, and closes as soon as it may."""

from chinchon_protocol.sdk import (
    PILE,
    STOCK,
    Bot,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
)

# An unseen card is worth about this much, so a smaller gain is no reason to take the pile.
CLEAR_GAIN = 4


class GreedyBot(Bot):
    def draw(self, request: DrawRequest) -> Draw:
        now = self.solver.points(request.hand)
        if_taken = self.solver.points_if_taken(request.hand, request.top)
        lets_it_close = if_taken <= self.rules.close_at and if_taken < now
        return PILE if lets_it_close or now - if_taken >= CLEAR_GAIN else STOCK

    def discard(self, request: DiscardRequest) -> Discard | Close:
        points_after = self.solver.points_after(request.hand)
        if request.can_close:
            return Close(min(request.can_close, key=points_after.__getitem__))
        return Discard(min(request.can_discard, key=points_after.__getitem__))


if __name__ == "__main__":
    GreedyBot().run()
