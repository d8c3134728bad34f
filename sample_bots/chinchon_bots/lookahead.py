"""`lookahead`: keeps the seven cards that promise most after one more draw."""

from chinchon_bots.outlook import POINT, outlook_for
from chinchon_protocol.bags import Bag, minus
from chinchon_protocol.sdk import (
    PILE,
    STOCK,
    Bot,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    MatchStart,
)

# Being able to close is worth this many loose points.
CLOSE_BONUS = 15


class LookaheadBot(Bot):
    def on_match_start(self, notice: MatchStart) -> None:
        self.outlook = outlook_for(self.rules)

    def draw(self, request: DrawRequest) -> Draw:
        """Take the pile if that beats what the stock is expected to bring."""
        taken = self.solver.points_if_taken(request.hand, request.top)
        if taken <= self.rules.close_at:
            taken -= CLOSE_BONUS
        from_stock = self.expected(self.solver.bag(request.hand), self.unseen_slots(request.hand))
        return PILE if taken < from_stock else STOCK

    def discard(self, request: DiscardRequest) -> Discard | Close:
        points_after = self.solver.points_after(request.hand)
        if request.can_close:
            return Close(min(request.can_close, key=lambda card: self.close_rank(request, card)))
        hand, unseen = self.solver.bag(request.hand), self.unseen_slots(request.hand)

        def promise(card: str) -> tuple[float, int]:
            return self.expected(minus(hand, self.solver.bit[card]), unseen), points_after[card]

        return Discard(min(request.can_discard, key=promise))

    def close_rank(self, request: DiscardRequest, card: str) -> tuple[bool, int]:
        """A chinchón comes first, then the fewest loose points."""
        kept = minus(self.solver.bag(request.hand), self.solver.bit[card])
        return not self.solver.bag_is_chinchon(kept), self.solver.bag_points(kept)

    def unseen_slots(self, hand: list[str]) -> list[int]:
        """If every card has been seen, the pile is about to become the stock."""
        return [self.outlook.slot[card] for card in self.seen.unseen(hand) or self.seen.pile]

    def expected(self, kept: Bag, unseen: list[int]) -> float:
        """The mean loose points after drawing an unseen card, less the bonus where it may close."""
        _, _, costs = self.outlook.prospects(kept)
        total = 0
        for slot in unseen:
            points = costs[slot] // POINT
            total += points - CLOSE_BONUS if points <= self.rules.close_at else points
        return total / len(unseen)


if __name__ == "__main__":
    LookaheadBot().run()
