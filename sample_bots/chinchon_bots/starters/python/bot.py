"""A Chinchón bot. Whatever it prints goes to its log: `chinchon match ... --logs`."""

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


class MyBot(Bot):
    # ---- YOUR STRATEGY ----
    # A card is a string such as "7h". Points are what the cards outside your melds would cost.
    # You also have self.rules, self.scores, self.rng and self.seen (the cards seen this round).

    def draw(self, request: DrawRequest) -> Draw:
        """Take the pile's top card if that saves enough points, or else an unseen card."""
        points = self.solver.points(request.hand)
        points_if_taken = self.solver.points_if_taken(request.hand, request.top)
        return PILE if points - points_if_taken >= 4 else STOCK

    def discard(self, request: DiscardRequest) -> Discard | Close:
        """Close as soon as it is legal, and put down the card that leaves the fewest points."""
        points_after = self.solver.points_after(request.hand)
        if request.can_close:
            return Close(min(request.can_close, key=lambda card: points_after[card]))
        return Discard(min(request.can_discard, key=lambda card: points_after[card]))

    # ---- END OF STRATEGY ----


if __name__ == "__main__":
    MyBot().run()
