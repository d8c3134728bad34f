"""`lookahead`: keeps the seven cards that promise most after one more draw."""

from chinchon_bots.outlook import JOKER_SLOT, POINT, outlook_for
from chinchon_protocol.bags import Bag, minus, plus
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

# All in loose points.
CLOSE_BONUS = 45
PER_LOOSE_CARD = 4  # Even a cheap card stands in the way of a close.
A_DRAW_IS_WORTH = 9
FEEDING_THE_RIVAL = 3


class LookaheadBot(Bot):
    def on_match_start(self, notice: MatchStart) -> None:
        self.outlook = outlook_for(self.rules)
        # Rivals keep cheap cards and jokers, and throw dear ones, so those turn up more often.
        self.odds = [1 + 1.5 * min(value / 10, 1) ** 2 for value in self.outlook.values]
        self.odds[JOKER_SLOT] = 1

    def draw(self, request: DrawRequest) -> Draw:
        """Take the pile to close, or if it improves the outlook by more than a draw would."""
        solver, top = self.solver, request.top
        if solver.closes([*request.hand, top], top):
            return PILE
        hand, unseen = solver.bag(request.hand), self.unseen_slots(request.hand)
        with_top = plus(hand, solver.bit[top])
        points_after = solver.points_after([*request.hand, top])
        spare = sorted(request.hand, key=points_after.__getitem__)[:4]
        if_taken = min(self.expected(minus(with_top, solver.bit[card]), unseen) for card in spare)
        return PILE if if_taken < self.expected(hand, unseen) - A_DRAW_IS_WORTH else STOCK

    def discard(self, request: DiscardRequest) -> Discard | Close:
        if request.can_close:
            return Close(min(request.can_close, key=lambda card: self.close_rank(request, card)))
        hand, unseen = self.solver.bag(request.hand), self.unseen_slots(request.hand)

        def cost(card: str) -> float:
            kept = minus(hand, self.solver.bit[card])
            return self.expected(kept, unseen) + FEEDING_THE_RIVAL * self.is_wanted(card)

        return Discard(min(request.can_discard, key=cost))

    def close_rank(self, request: DiscardRequest, card: str) -> tuple[bool, int]:
        """A chinchón comes first, then the fewest loose points."""
        kept = minus(self.solver.bag(request.hand), self.solver.bit[card])
        return not self.solver.bag_is_chinchon(kept), self.solver.bag_points(kept)

    def is_wanted(self, card: str) -> bool:
        """Whether the next seat was seen to take a card that goes with this one."""
        playing, bit = self.seen.playing, self.solver.bit
        rival = playing[(playing.index(self.seat) + 1) % len(playing)]
        neighbours = bit[card] << 1, bit[card] >> 1
        return any(held[0] == card[0] or bit[held] in neighbours for held in self.seen.held[rival])

    def unseen_slots(self, hand: list[str]) -> list[int]:
        """If every card has been seen, the pile is about to become the stock."""
        return [self.outlook.slot[card] for card in self.seen.unseen(hand) or self.seen.pile]

    def expected(self, kept: Bag, unseen: list[int]) -> float:
        """The mean cost of the hand after drawing an unseen card and making the best discard."""
        _, _, costs = self.outlook.prospects(kept)
        total = all_odds = 0.0
        for slot in unseen:
            points, loose_cards = divmod(costs[slot], POINT)
            bonus = CLOSE_BONUS if points <= self.rules.close_at else 0
            total += self.odds[slot] * (points + PER_LOOSE_CARD * loose_cards - bonus)
            all_odds += self.odds[slot]
        return total / all_odds


if __name__ == "__main__":
    LookaheadBot().run()
