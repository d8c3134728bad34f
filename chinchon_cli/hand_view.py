"""Cards and hands as people read them."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Final

from chinchon_cli.colour import styled
from chinchon_protocol.cards import Card
from chinchon_protocol.notation import Dress, card_name, show_card, show_cards
from chinchon_protocol.solver import Solver
from chinchon_referee.game.review import Review

SPANISH_KEY: Final = "o oros, c copas, e espadas, b bastos; 10 sota, 11 caballo, 12 rey"
_LABEL_WIDTH: Final = 10
_UNBROKEN_SPACE: Final = "\N{NO-BREAK SPACE}"


def named(cards: Iterable[Card], dress: Dress) -> str:
    """Where there is room: `Jd 7h`, or `sota de oros, siete de copas`."""
    return _separator(dress).join(_name(card, dress) for card in cards)


def arranged(melds: Iterable[Iterable[Card]], loose: Iterable[Card], dress: Dress) -> str:
    """On one line: `[As 2s 3s] [Jh Jd Jc] 5d`."""
    parts = [*(f"[{show_cards(meld, dress)}]" for meld in melds), show_cards(loose, dress)]
    return " ".join(parts).strip()


def laid_out(
    solver: Solver,
    melds: Iterable[Sequence[Card]],
    loose: Sequence[Card],
    dress: Dress,
    marked: Card | None = None,
    laid_off: Sequence[Card] = (),
) -> str:
    """A line for each meld, and one for the loose cards and their points."""
    rows = [
        ("set" if len({card[0] for card in meld if card != solver.joker}) == 1 else "run", meld)
        for meld in melds
    ]
    rows += [("laid off", laid_off)] if laid_off else []
    lines: list[str] = []
    for label, cards in reversed([*rows, ("loose", loose)]):  # Of twins, the loose one is marked.
        words = [_name(card, dress).replace(" ", _UNBROKEN_SPACE) for card in cards]
        if marked and marked in cards:
            words[cards.index(marked)] = f"*{words[cards.index(marked)]}*"
            marked = None
        text = _separator(dress).join(words) or "nothing"
        if label == "loose" and cards:
            text += "   " + in_points(solver.face_value(solver.bag(cards)), _UNBROKEN_SPACE)
        indent = " " * (2 + _LABEL_WIDTH)
        first = f"  {label:{_LABEL_WIDTH}}"
        lines.insert(0, textwrap.fill(text, 79, initial_indent=first, subsequent_indent=indent))
    before, *rest = "\n".join(lines).replace(_UNBROKEN_SPACE, " ").split("*")
    return before + (styled(f"*{rest[0]}*", bold=True, fg="cyan") + rest[1] if rest else "")


def in_points(points: int, space: str = " ") -> str:
    return f"({points}{space}point{'s' * (points != 1)})"


def close_verdict(solver: Solver, hand: Review) -> str:
    """Why the seven cards kept can close or cannot, as the end of a sentence."""
    rules = solver.rules
    if hand.can_close and hand.chinchon:
        prize = "wins the match" if rules.chinchon_points is None else f"scores {hand.close_score}"
        return f"a chinchón, seven of a suit in a row, which {prize}"
    if hand.can_close:
        why = f"{hand.points} loose, and a close allows {rules.close_at}"
        return f"{why if hand.loose else 'nothing is loose'}; closing scores {hand.close_score}"
    if hand.points > rules.close_at:
        return f"{hand.points} loose points, and a close allows {rules.close_at}"
    if hand.discard == solver.joker and not rules.close_with_joker:
        return "a joker cannot be the face-down card"
    cards = "1 card is" if len(hand.loose) == 1 else f"{len(hand.loose)} cards are"
    return f"{cards} loose, and a close allows {rules.max_loose_cards} (max_loose_cards)"


def _name(card: Card, dress: Dress) -> str:
    return card_name(card, dress) if dress == "spanish" else show_card(card, dress)


def _separator(dress: Dress) -> str:
    return ", " if dress == "spanish" else " "
