"""Cards as people type and read them, in French or Spanish dress."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Final, Literal

from chinchon_protocol.cards import ALL_CARDS, JOKER, RANKS, SUITS, Card
from chinchon_protocol.rules import TWO_DECKS_FROM, Rules

Dress = Literal["french", "spanish"]


class CardError(ValueError):
    """A word that names no card, or could name two."""


def _by_rank(words: str) -> dict[str, str]:
    return dict(zip(words.split(), RANKS[48], strict=True))


def _by_suit(words: str) -> dict[str, str]:
    return dict(zip(words.split(), SUITS, strict=True))


_RANK_NAMES: Final = {
    "french": _by_rank("ace two three four five six seven eight nine jack queen king"),
    "spanish": _by_rank("as dos tres cuatro cinco seis siete ocho nueve sota caballo rey"),
}
_SUIT_NAMES: Final = {
    "french": _by_suit("spades hearts diamonds clubs"),
    "spanish": _by_suit("espadas copas oros bastos"),
}
_SHORT_RANKS: Final = {
    "french": _by_rank("a 2 3 4 5 6 7 8 9 j q k"),
    "spanish": _by_rank("1 2 3 4 5 6 7 8 9 10 11 12"),
}
_SUIT_LETTERS: Final = {"french": _by_suit("s h d c"), "spanish": _by_suit("e c o b")}

# The ranks that mean the same beside any suit. 10, 11 and 12 are faces only in a Spanish suit.
_RANKS: Final = {"1": "A"} | _SHORT_RANKS["french"] | _RANK_NAMES["french"] | _RANK_NAMES["spanish"]
_SPANISH_RANKS: Final = _RANKS | _SHORT_RANKS["spanish"]
_SPANISH_SUITS: Final = _SUIT_NAMES["spanish"] | _by_suit("espada copa oro basto")
_SYMBOLS: Final = _by_suit("♠ ♥ ♦ ♣") | _by_suit("♤ ♡ ♢ ♧")
_SUITS: Final = (
    _SPANISH_SUITS
    | _SUIT_NAMES["french"]
    | _by_suit("spade heart diamond club")
    | _by_suit("picas corazones diamantes treboles")
    | _SYMBOLS
)
_JOKERS: Final = ("xx", "joker", "comodin", "🃏")
_LINKS: Final = ("de", "of")
_LONGEST_ECHO: Final = 30


def _written(ranks: dict[str, str], link: str, suits: dict[str, str]) -> dict[Card, str]:
    return {
        rank + suit: rank_word + link + suit_word
        for rank_word, rank in ranks.items()
        for suit_word, suit in suits.items()
    }


_SHOWN: Final = {
    "french": {card: card for card in ALL_CARDS},
    "spanish": _written(_SHORT_RANKS["spanish"], "", _SUIT_LETTERS["spanish"]) | {JOKER: JOKER},
}
_NAMES: Final = {
    dress: _written(_RANK_NAMES[dress], link, _SUIT_NAMES[dress]) | {JOKER: joker}
    for dress, link, joker in (("french", " of ", "joker"), ("spanish", " de ", "comodín"))
}
_COMMON: Final = {
    dress: {text.lower(): card for card, text in shown.items()} for dress, shown in _SHOWN.items()
}


def parse_cards(text: str, dress: Dress = "french") -> list[Card]:
    """The cards in a text, in order, by their names on the wire."""
    common = _COMMON[dress]
    try:
        return [common[word] for word in text.lower().replace(",", " ").split()]
    except KeyError:
        pass
    typed = [word for word in re.split(r"""[\s,;\[\]"']+""", text) if _folded(word)]
    words = [_folded(word) for word in typed]
    cards = []
    start = 0
    while start < len(words):
        end = start + _words_in_card(words[start : start + 2])
        try:
            cards.append(_card(words[start:end], dress))
        except CardError as error:
            phrase = " ".join(typed[start:end])
            phrase = phrase if len(phrase) <= _LONGEST_ECHO else phrase[:_LONGEST_ECHO] + "..."
            raise CardError(f"{phrase!r} {error}") from None
        start = end
    return cards


def deck_problem(
    cards: Iterable[Card], rules: Rules, players: int, dress: Dress = "french"
) -> str | None:
    """Why these cards cannot all come from the deck of this table, if they cannot."""
    deck = _deck(rules, players)
    for card, count in Counter(cards).items():
        held = deck[card]
        if count <= held:
            continue
        shown = show_card(card, dress)
        if held:
            hint = f" (two decks need {TWO_DECKS_FROM} players)" if players < TWO_DECKS_FROM else ""
            return f"{shown} is used {count} times, but the deck holds {held}{hint}"
        if card != JOKER:
            return f"{shown} is not in the {rules.deck}-card deck, which has no 8 or 9"
        if rules.wild_ace:
            return f"{shown} is not in this deck: the wild card is {show_card(rules.joker, dress)}"
        return f"{shown} is not in this deck: these rules have no jokers"
    return None


def show_card(card: Card, dress: Dress = "french") -> str:
    """The short form, which `parse_cards` reads back in the same dress: `Jd`, or `10o`."""
    return _SHOWN[dress][card]


def show_cards(cards: Iterable[Card], dress: Dress = "french") -> str:
    return " ".join(show_card(card, dress) for card in cards)


def card_name(card: Card, dress: Dress = "french") -> str:
    """The card in words: `jack of diamonds`, or `sota de oros`."""
    return _NAMES[dress][card]


@lru_cache(maxsize=16)
def _deck(rules: Rules, players: int) -> Counter[Card]:
    return Counter(rules.cards(players))


def _folded(word: str) -> str:
    """Lower case, without accents, emoji selectors or a byte-order mark."""
    decomposed = unicodedata.normalize("NFKD", word).lower()
    return "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))


def _words_in_card(ahead: list[str]) -> int:
    """`As` alone is the ace of spades; before `de oros` it is a rank."""
    if len(ahead) < 2:
        return 1
    if ahead[1] in _LINKS:
        return 3
    return 2 if ahead[1] in _SUITS and (ahead[0] in _RANKS or ahead[0].isdigit()) else 1


def _rank_and_suit(words: list[str]) -> tuple[str, str]:
    if len(words) > 1:
        return words[0], words[-1]
    word = words[0]
    if word[0] in _SYMBOLS:
        return word[1:], word[0]
    suit = next((name for name in _SUITS if word.endswith(name)), word[-1])
    return word.removesuffix(suit), suit


def _card(words: list[str], dress: Dress) -> Card:
    if len(words) == 1 and words[0] in _JOKERS:
        return JOKER
    rank, suit = _rank_and_suit(words)
    letters = _SUIT_LETTERS[dress]
    suits = _SUITS | letters
    is_spanish = suit in _SPANISH_SUITS or (dress == "spanish" and suit in letters)
    ranks = _SPANISH_RANKS if is_spanish else _RANKS
    if rank in ranks and suit in suits:
        return ranks[rank] + suits[suit]
    if rank in _SPANISH_RANKS and suit in suits:
        face = _SPANISH_RANKS[rank] + suits[suit]
        raise CardError(
            f"is ambiguous: French suits have no {rank} in this game; write "
            f"{show_card(face, dress)} for the {card_name(face, dress)}, or use --cards spanish "
            f"with the suits o c e b, where 10, 11 and 12 are the faces"
        )
    # The other dress's letters are refused, since a `c` beside them would be misread.
    other = "spanish" if dress == "french" else "french"
    if rank in _SPANISH_RANKS and suit in _SUIT_LETTERS[other]:
        raise CardError(
            f"has a {other.title()} suit letter, but the suits here are {' '.join(letters)}; "
            f"use --cards {other} (`cards: {other}` in a script)"
        )
    if len(words) == 1 and words[0] in _SPANISH_RANKS:
        raise CardError(f"has no suit: add one of {' '.join(letters)}")
    raise CardError(
        f"is not a card: write a rank ({' '.join(_SHORT_RANKS[dress]).upper()}) and a suit "
        f"({' '.join(letters)}), as in {show_card('7h', dress)} or "
        f"'{card_name('Jd', dress)}', or 'joker'"
    )
