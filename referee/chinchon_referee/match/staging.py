"""Matches staged so that a bot meets a given situation, whatever its strategy.

Only cards that the bot has not seen are arranged, so all that it is sent could happen in real play.
"""

from collections.abc import Callable, Sequence
from typing import Final, Literal

from msgspec import Struct

from chinchon_protocol.cards import HAND_SIZE, Card
from chinchon_protocol.messages import (
    PILE,
    STOCK,
    Close,
    Discard,
    DiscardRequest,
    DrawRequest,
    MatchClock,
    MatchEnd,
    Message,
    Notice,
    Reply,
)
from chinchon_protocol.rules import Rules
from chinchon_referee.bots.faults import Fault
from chinchon_referee.bots.seat import Seat
from chinchon_referee.game.dealing import Deal
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.match.later_protocol import NEW_NOTICE, with_new_fields
from chinchon_referee.match.runner import Runner

_LEAVES: Final = Fault("crash", "the scene is over")


class Scene(Struct, frozen=True):
    """One match. The rivals forfeit a turn after `goal` is met, or after the bot's `turns`."""

    rules: Rules
    players: int
    seat: int
    turns: int
    goal: Callable[[Message], bool] | None = None
    # The first round's cards. Those left out are shuffled.
    hand: str = ""
    top: str = ""
    first_rivals_hand: str = ""
    luck: Literal["fair", "good", "bad"] = "fair"  # Of the cards that the bot is offered.
    rivals_close: bool = False
    first_rival_leaves: bool = False
    later_protocol: bool = False


class Stage(Seat):
    """Stands between the runner and the bot's seat, and notes what happens there."""

    def __init__(self, scene: Scene, bot: Seat, clock: MatchClock) -> None:
        super().__init__(clock)
        self.scene = scene
        self.bot = bot
        self.fault: Fault | None = None
        self.goal_met = scene.goal is None
        self.turns = self.takes = self.closes = 0
        self._last_turn = scene.turns
        self._clock = clock

    def play(self, name: str) -> None:
        """`name` decides the shuffles."""
        scene = self.scene
        seats: list[Seat] = [_Rival(self, self._clock) for _ in range(scene.players)]
        seats[scene.seat] = self
        match = Match(scene.rules, scene.players, _StackedDeal(name, scene))
        record = Runner(match, seats, self._clock, self._arrange_stock).play()
        self.fault = record.outcome.seats[scene.seat].fault

    @property
    def is_over(self) -> bool:
        return self.turns >= self._last_turn or self.scene.seat not in self.now.playing

    def to_offer(self, cards: Sequence[Card], to_bot: bool = True) -> Card:
        """The card that best fits the bot's luck, or for a rival, the one to keep from the bot."""
        solver, hand = self.now.solver, self.now.hands[self.scene.seat]
        pick = min if (self.scene.luck == "good") == to_bot else max
        return pick(cards, key=lambda card: solver.points([*hand, card]))

    def start(self) -> Fault | None:
        fault = self.bot.start()
        self.hints = self.bot.hints
        return fault

    def tell(self, notice: Notice) -> None:
        self._note(notice)
        self.bot.tell(with_new_fields(notice) if self.scene.later_protocol else notice)

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        self._note(request)
        if self.scene.later_protocol:
            self.bot.tell(NEW_NOTICE)
            request = with_new_fields(request)
        reply = self.bot.ask(request)
        self.time_ms = self.bot.time_ms
        self.turns += isinstance(request, DiscardRequest)
        self.takes += reply == PILE
        self.closes += isinstance(reply, Close)
        return reply

    def refuse(self, rule: str) -> Fault:
        return self.bot.refuse(rule)

    def finish(self, notice: MatchEnd) -> None:
        self.bot.finish(with_new_fields(notice) if self.scene.later_protocol else notice)

    def _note(self, message: Message) -> None:
        if not self.goal_met and self.scene.goal and self.scene.goal(message):
            self.goal_met = True
            # This turn and the next, so that the bot has read the notices that follow.
            self._last_turn = self.turns + 2

    def _arrange_stock(self, _: Match, now: Round) -> None:
        self.now = now
        if self.scene.luck != "fair" and not (now.over or now.drawn or self.is_over):
            card = self.to_offer(now.stock, to_bot=now.seat == self.scene.seat)
            now.stock.remove(card)
            now.stock.append(card)


class _Rival(Seat):
    def __init__(self, stage: Stage, clock: MatchClock) -> None:
        super().__init__(clock)
        self._stage = stage

    def ask(self, request: DrawRequest | DiscardRequest) -> Reply | Fault:
        stage, scene, now = self._stage, self._stage.scene, self._stage.now
        if stage.is_over:
            return _LEAVES
        if isinstance(request, DrawRequest):
            points = now.solver.points
            melds_top = points([*request.hand, request.top]) < points(request.hand)
            return PILE if melds_top and scene.rivals_close else STOCK
        if scene.first_rival_leaves and now.seat == _first_rival(scene):
            return _LEAVES
        if scene.luck != "fair":
            return Discard(stage.to_offer(request.can_discard))
        left = now.solver.points_after(request.hand).__getitem__
        if request.can_close and scene.rivals_close:
            return Close(min(request.can_close, key=left))
        return Discard(min(request.can_discard, key=left))


class _StackedDeal(Deal):
    def __init__(self, name: str, scene: Scene) -> None:
        super().__init__("check", name)
        starts = (scene.seat, _first_rival(scene), scene.players)
        self._placed = {
            place: card
            for start, cards in zip(
                starts, (scene.hand, scene.first_rivals_hand, scene.top), strict=True
            )
            for place, card in enumerate(cards.split(), start * HAND_SIZE)
        }

    def shuffled(self, cards: Sequence[Card], round_number: int, reshuffles: int) -> list[Card]:
        order = super().shuffled(cards, round_number, reshuffles)
        if round_number == 1 and not reshuffles:
            for card in self._placed.values():
                order.remove(card)
            for place, card in sorted(self._placed.items()):
                order.insert(place, card)
        return order


def _first_rival(scene: Scene) -> int:
    return 0 if scene.seat else 1
