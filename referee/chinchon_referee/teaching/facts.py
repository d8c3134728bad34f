"""What can be expected of a round or a match, and how that is compared with what happened."""

from collections.abc import Iterator
from typing import Any

from chinchon_protocol.notation import Dress, show_cards
from chinchon_referee.game.match import Match
from chinchon_referee.game.round import Round
from chinchon_referee.teaching.moves import same_melds, show_melds
from chinchon_referee.teaching.script import Failure

Facts = dict[str, Any]


def round_facts(match: Match, now: Round) -> Facts:
    """Of a round that the match has just settled."""
    showdown = now.showdown
    shown = {hand.seat: hand for hand in showdown.hands} if showdown else {}
    by_seat = [shown.get(seat) for seat in range(match.players)]
    closer = showdown.closer if showdown else None
    return {
        "reason": showdown.reason if showdown else "forfeit",
        "closer": closer,
        "melds": () if closer is None else tuple(shown[closer].melds),
        "laid_off": [sorted(hand.laid_off) if hand else [] for hand in by_seat],
        "points": [hand.points if hand else None for hand in by_seat],
        "scores": match.totals,
        "out": match.just_out,
        "reentered": match.just_reentered,
    }


def match_facts(match: Match) -> Facts:
    return {"reason": match.reason, "places": match.places(), "scores": match.totals}


def differences(subject: str, expected: Facts, actual: Facts, dress: Dress) -> Iterator[Failure]:
    for key, wanted in expected.items():
        found = actual[key]
        if not (same_melds(wanted, found) if key == "melds" else wanted == found):
            yield Failure(f"{subject}: {key}", shown(key, wanted, dress), shown(key, found, dress))


def unmet(subject: str, expected: Facts, why: str, dress: Dress) -> list[Failure]:
    """For expectations on something that did not finish."""
    wanted = ", ".join(f"{key}: {shown(key, value, dress)}" for key, value in expected.items())
    return [Failure(f"{subject} did not finish", wanted, why)] if expected else []


def shown(key: str, value: Any, dress: Dress) -> str:
    """As it would be written in the script."""
    if key == "melds":
        return show_melds(value, dress) or "no melds"
    if key == "laid_off":
        value = [show_cards(cards, dress) or None for cards in value]
    if isinstance(value, list):
        return f"[{', '.join(shown('', item, dress) for item in value)}]"
    return "null" if value is None else str(value)
