"""The Python SDK: subclass `Bot`, write `draw` and `discard`, and call `run`."""

import os
import random
import sys
from abc import ABC, abstractmethod
from typing import get_args

import msgspec

from chinchon_protocol.messages import (
    PILE,
    STOCK,
    Close,
    Discard,
    DiscardRequest,
    Draw,
    DrawRequest,
    Event,
    MatchEnd,
    MatchStart,
    Message,
    Ready,
    Reply,
    RoundEnd,
    RoundStart,
)
from chinchon_protocol.rules import Rules
from chinchon_protocol.solver import Solver, solver_for
from chinchon_protocol.tracker import Tracker

__all__ = [
    "PILE",
    "STOCK",
    "Bot",
    "Close",
    "Discard",
    "DiscardRequest",
    "Draw",
    "DrawRequest",
    "MatchEnd",
    "MatchStart",
    "RoundEnd",
    "RoundStart",
]


class Bot(ABC):
    """A player. The attributes below are set before `on_match_start` is called."""

    hints = False
    """Set to True to have requests carry loose points."""

    seat: int
    players: int
    rules: Rules
    solver: Solver
    rng: random.Random
    """Seeded from the match, so that the bot's play can be repeated."""
    scores: list[int]
    """Every seat's total at the start of this round."""

    __round: RoundStart
    __tracker: Tracker | None
    __unobserved: list[Event]
    __took_pile: bool

    @abstractmethod
    def draw(self, request: DrawRequest) -> Draw:
        """Return STOCK or PILE."""

    @abstractmethod
    def discard(self, request: DiscardRequest) -> Discard | Close:
        """Return Discard(one of request.can_discard) or Close(one of request.can_close)."""

    def on_match_start(self, notice: MatchStart) -> None:  # noqa: B027
        """Optional."""

    def on_round_start(self, notice: RoundStart) -> None:  # noqa: B027
        """Optional."""

    def on_round_end(self, notice: RoundEnd) -> None:  # noqa: B027
        """Optional."""

    def on_match_end(self, notice: MatchEnd) -> None:  # noqa: B027
        """Optional."""

    @property
    def seen(self) -> Tracker:
        """What is known of this round's cards. A bot that never asks pays nothing for it."""
        if self.__tracker is None:
            self.__tracker = Tracker(self.rules, self.players, self.seat, self.__round)
        self.__tracker.observe(self.__unobserved)
        self.__unobserved = []
        if self.__took_pile:
            self.__tracker.take(self.seat)
            self.__took_pile = False
        return self.__tracker

    def handle(self, message: Message) -> Reply | None:
        """Take one message from the referee, and return the reply if it is a request."""
        if type(message) is DrawRequest:
            self.__unobserved += message.events
            self.__took_pile = False
            choice = self.draw(message)
            self.__took_pile = choice == PILE
            return choice
        if type(message) is DiscardRequest:
            return self.discard(message)
        if isinstance(message, RoundStart):
            self.scores = message.scores
            self.__round = message
            self.__tracker = None
            self.__unobserved = []
            self.__took_pile = False
            self.on_round_start(message)
        elif isinstance(message, RoundEnd):
            self.__unobserved += message.events
            self.__took_pile = False
            self.on_round_end(message)
        elif isinstance(message, MatchStart):
            self.seat, self.players, self.rules = message.seat, message.players, message.rules
            self.solver = solver_for(message.rules)
            self.rng = random.Random(message.seed)
            self.on_match_start(message)
        elif isinstance(message, MatchEnd):
            self.on_match_end(message)
        else:
            return Ready(self.hints)
        return None

    def run(self) -> None:
        """Speak the protocol on stdin and stdout until stdin ends."""
        # Replies get a descriptor of their own, so anything printed goes to the log instead.
        replies = os.dup(1)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        decode = msgspec.json.Decoder(Message).decode
        encode = msgspec.json.Encoder().encode
        message: Message | None
        for line in sys.stdin.buffer:
            try:
                message = decode(line)
            except msgspec.ValidationError:
                message = _known_part(line)
                if message is None:
                    continue
            reply = self.handle(message)
            if type(reply) in _REPLY_TYPES:
                os.write(replies, encode(reply) + b"\n")
            elif isinstance(message, DrawRequest):
                raise TypeError(f"draw() must return STOCK or PILE, not {reply!r}")
            elif isinstance(message, DiscardRequest):
                raise TypeError(
                    f"discard() must return Discard(card) or Close(card), not {reply!r}"
                )


_REPLY_TYPES = frozenset({Ready, Draw, Discard, Close})


def _known_part(line: bytes) -> Message | None:
    """A message from a later protocol without its new events, or None for a new notice."""
    fields = msgspec.json.decode(line)
    if fields.get("type") not in _tags(Message):
        return None
    if "events" in fields:
        fields["events"] = [e for e in fields["events"] if e.get("event") in _tags(Event)]
    message: Message = msgspec.convert(fields, Message)
    return message


def _tags(union: object) -> set[str]:
    return {kind.__struct_config__.tag for kind in get_args(union)}
