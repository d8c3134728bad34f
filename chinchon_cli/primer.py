"""The game in a few lines, for someone who has never played it."""

import textwrap
from typing import Final

from chinchon_cli.hand_view import SPANISH_KEY, named
from chinchon_protocol.cards import JOKER, RANKS
from chinchon_protocol.notation import Dress, show_card, show_cards
from chinchon_protocol.rules import Rules

KEYS: Final = "At any prompt: Enter lets the computer choose, h is a hint, ? is help, q quits."


def primer(rules: Rules, dress: Dress) -> str:
    def cards(text: str) -> str:
        return show_cards(text.split(), dress)

    ranks = [show_card(f"{rank}s", dress)[:-1] for rank in RANKS[rules.deck]]
    suits = SPANISH_KEY if dress == "spanish" else "s spades, h hearts, d diamonds, c clubs"
    faces = zip(ranks[-3:], rules.face_points, strict=True)
    costs = ", ".join(f"{rank} {points}" for rank, points in faces)
    if len(set(rules.face_points)) == 1:
        costs = f"a face card {rules.face_points[0]}"
    wild = f"A joker ({cards(JOKER)})" if rules.jokers else f"The {named([rules.joker], dress)}"
    few = f", in at most {rules.max_loose_cards} cards" if rules.max_loose_cards < 7 else ""
    prize = "wins outright" if rules.chinchon_points is None else f"scores {rules.chinchon_points}"
    points = [
        f"A card is a rank ({' '.join(ranks)}) and then a suit, as in {cards('7h')}.",
        f"Suits: {suits}.",
        f"Collect melds of 3 or more: sets ({cards('5h 5d 5c')}) and runs in a suit "
        f"({cards('Js Qs Ks')}).",
        "Each turn, draw from the face-down stock or the face-up pile, then discard.",
        f"Cards in no meld are loose, and cost their number (an ace 1; {costs}).",
        f"{wild} stands for any card, and costs {rules.joker_points} loose."
        * bool(rules.jokers or rules.wild_ace),
        f"With {rules.close_at} loose points or fewer{few}, you may close instead of discarding. "
        "The round ends, and everyone adds their loose points."
        + f" Closing with nothing loose scores {rules.clean_close}."
        * bool(rules.clean_close),
        "Cards that fit the closer's melds are laid off for you, and cost nothing."
        * (rules.lay_off != "never"),
        f"Past {rules.limit} you are out, and the last player left wins. "
        f"Closing with a run of 7, a chinchón, {prize}.",
    ]
    return "\n".join(
        textwrap.fill(point, 79, initial_indent="- ", subsequent_indent="  ")
        for point in points
        if point
    )
