"""A turn as a script writes it: `stock close 7c melds As 2s 3s | Jh Jd Jc`."""

import re
from collections.abc import Iterable
from typing import Final, Literal, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from chinchon_protocol.cards import JOKER, WILD_ACE, Card
from chinchon_protocol.messages import Source
from chinchon_protocol.notation import Dress, parse_cards, show_card, show_cards
from chinchon_referee.bots.faults import FaultKind
from chinchon_referee.files.suggest import did_you_mean, one_of, quoted

Action = Literal["discard", "close", "forfeit"]
Melds = tuple[tuple[Card, ...], ...]
Word = TypeVar("Word", bound=str)

_ANY: Final = "any"
_FORM: Final = "a move is `stock` or `pile`, then `discard CARD` or `close CARD`"


class Move(Struct, frozen=True):
    """One turn. In an expectation, a part that is None may be anything."""

    source: Source | None = None
    action: Action | None = None
    card: Card | None = None
    melds: Melds | None = None
    fault: FaultKind | None = None

    @property
    def cards(self) -> list[Card]:
        return [*filter(None, [self.card]), *(card for meld in self.melds or () for card in meld)]

    def allows(self, made: "Move") -> bool:
        return (
            self.source in (None, made.source)
            and self.action in (None, made.action)
            and self.card in (None, made.card)
            and (self.melds is None or same_melds(self.melds, made.melds or ()))
        )

    def text(self, dress: Dress) -> str:
        source = self.source or ("" if self.action == "forfeit" else _ANY)
        words = [source, self.action, self.fault, self.card and show_card(self.card, dress)]
        if self.melds is not None:
            words += ["melds", show_melds(self.melds, dress)]
        return " ".join(filter(None, words))


def parse_move(text: str, dress: Dress) -> Move:
    """A whole turn, or a ValueError that says what is wrong."""
    move = _parse(text, dress, Move())
    if move.action != "forfeit" and not (move.source and move.card):
        raise ValueError(f"{quoted(text)} is not a whole move: {_FORM}")
    return move


def parse_choices(text: str, dress: Dress) -> tuple[Move, ...]:
    """Moves joined by `or`. Each takes the leading words that it lacks from the one before."""
    choices = [Move()]
    for part in re.split(r"(?i)\bor\b", text):
        choices.append(_parse(part, dress, choices[-1]))
        if choices[-1].action == "forfeit":
            raise ValueError("a bot's fault always fails a script, so it cannot be expected")
    return tuple(choices[1:])


def show_choices(choices: Iterable[Move], dress: Dress) -> str:
    return " or ".join(choice.text(dress) for choice in choices)


def parse_melds(text: str, dress: Dress) -> Melds:
    return tuple(tuple(cards) for part in text.split("|") if (cards := parse_cards(part, dress)))


def show_melds(melds: Iterable[Iterable[Card]], dress: Dress) -> str:
    return " | ".join(show_cards(meld, dress) for meld in melds)


def same_melds(one: Melds, other: Melds) -> bool:
    """The order within a run fixes what its jokers stand for; no other order matters."""

    def plain(meld: tuple[Card, ...]) -> list[Card]:
        ranks = {card[0] for card in meld if card not in (JOKER, WILD_ACE)}
        has_joker = JOKER in meld or WILD_ACE in meld
        return list(meld) if has_joker and len(ranks) > 1 else sorted(meld)

    return sorted(map(plain, one)) == sorted(map(plain, other))


def _parse(text: str, dress: Dress, before: Move) -> Move:
    head, *declared = re.split(r"(?i)\bmelds\b", text, maxsplit=1)
    words = head.replace(",", " ").split()
    if not words:
        raise ValueError(f"a move is missing: {_FORM}")
    move = Move(before.source, before.action)
    if words[0].lower() in (*get_args(Source), _ANY):
        move = Move(_take(words, get_args(Source)))
    if words and words[0].lower() in get_args(Action):
        move = replace(move, action=_take(words, get_args(Action)))
    if words and move.action is None:
        hint = did_you_mean(words[0], [*get_args(Source), *get_args(Action)])
        raise ValueError(f"{quoted(words[0])} is out of place: {_FORM}{hint}")
    if words and move.action == "forfeit":
        move = replace(move, fault=_take(words, get_args(FaultKind)))
        if words or move.fault is None:
            raise ValueError(f"after `forfeit` may come {one_of(get_args(FaultKind))}")
    elif words:
        cards = parse_cards(" ".join(words), dress)
        if len(cards) != 1:
            raise ValueError(f"a move puts down one card, not {len(cards)}")
        move = replace(move, card=cards[0])
    if declared and move.action != "close":
        raise ValueError("only a close may declare melds")
    return replace(move, melds=parse_melds(declared[0], dress)) if declared else move


def _take(words: list[str], known: tuple[Word, ...]) -> Word | None:
    word = words.pop(0).lower()
    return next((choice for choice in known if choice == word), None)
