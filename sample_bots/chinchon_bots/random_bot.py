"""`random`: any legal move, but it closes when it may."""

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


class RandomBot(Bot):
    def draw(self, request: DrawRequest) -> Draw:
        return self.rng.choice((STOCK, PILE))

    def discard(self, request: DiscardRequest) -> Discard | Close:
        if request.can_close:
            return Close(self.rng.choice(request.can_close))
        return Discard(self.rng.choice(request.can_discard))


if __name__ == "__main__":
    RandomBot().run()
