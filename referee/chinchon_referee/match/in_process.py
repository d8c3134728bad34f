"""SDK bots at a seat with no pipes, clock or sandbox. An exception in a bot is not caught."""

from collections.abc import Sequence
from time import perf_counter

import msgspec

from chinchon_protocol.messages import (
    DiscardRequest,
    DrawRequest,
    MatchClock,
    Message,
    Notice,
    Reply,
)
from chinchon_protocol.rules import CLASSIC, Rules, checked
from chinchon_protocol.sdk import Bot
from chinchon_referee.bots.seat import Seat
from chinchon_referee.bots.settings import Clock
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.match.record import Record
from chinchon_referee.match.runner import Runner, Watcher

# A round trip through the codec gives the bot a copy that shares nothing with the game.
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Message).decode


class InProcessSeat(Seat):
    def __init__(self, bot: Bot, clock: MatchClock) -> None:
        super().__init__(clock)
        self.hints = bot.hints
        self._bot = bot

    def tell(self, notice: Notice) -> None:
        self._bot.handle(_decode(_encode(notice)))

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply:
        started = perf_counter()
        reply = self._bot.handle(_decode(_encode(request)))
        self.think_times.append(perf_counter() - started)
        if reply is None:
            raise TypeError(f"{type(self._bot).__name__} returned no move")
        return reply


def play_bots(
    bots: Sequence[Bot],
    rules: Rules = CLASSIC,
    seed: str | int = 0,
    deal: int = 1,
    watch: Watcher | None = None,
) -> Record:
    """One match between bots in seat order, on the cards of `chinchon match --seed`'s deal."""
    clock = Clock().per_match
    match = Match(checked(rules), len(bots), Deal(str(seed), str(deal)))
    return Runner(match, [InProcessSeat(bot, clock) for bot in bots], clock, watch).play()
