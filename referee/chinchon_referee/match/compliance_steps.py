"""The situations that a compliance check puts a bot in."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from chinchon_protocol.messages import (
    DiscardRequest,
    DrawRequest,
    Forfeited,
    Message,
    Reshuffle,
    RoundEnd,
)
from chinchon_protocol.rules import CLASSIC, PRESETS, SPANISH, TWO_DECKS_FROM, Rules
from chinchon_referee.match.staging import Scene, Stage

FIRST_TURN: Final = "a first turn"
SEVERAL_MATCHES: Final = "several matches in one process"
CLEAN_EXIT: Final = "a clean exit"

# Few matches of either rule set last longer than the first, which bounds one under any house rules.
_WHOLE_MATCH_TURNS: Final = 150
_LONG_MATCH_TURNS: Final = 100
_SCATTERED: Final = "2s 5s Ah 4h 3d 6d 7c"


class Step(Struct, frozen=True):
    """A step with no scenes is skipped, for the reason in `absent`."""

    name: str
    scenes: list[Scene]
    absent: str = ""
    detail: Callable[[Sequence[Stage]], str] = lambda _: ""


def steps_for(event_rules: Rules | None, table_size: int | None) -> list[Step]:
    """What is left open is varied: both rule sets, and tables of 2 to 6."""
    rules = event_rules or CLASSIC
    rule_sets = {"the given": event_rules} if event_rules else PRESETS
    sizes = [table_size] if table_size else list(range(2, rules.max_players + 1))
    small = sizes[0]
    one_deck = max((size for size in sizes if size < TWO_DECKS_FROM), default=small)
    scene = partial(Scene, rules, small)
    with_jokers = [event_rules] if event_rules else [replace(CLASSIC, jokers=2), SPANISH]

    def seating(candidates: Sequence[Rules]) -> list[Rules]:
        return [each for each in candidates if small <= each.max_players]

    def tables(least: int) -> list[int]:
        return [size for size in sizes if size >= least]

    return [
        Step(FIRST_TURN, [scene(0, turns=1, hand=_SCATTERED)]),
        Step(
            SEVERAL_MATCHES,
            [scene(small - 1, turns=2), Scene(rules, one_deck, 1, turns=2), scene(0, turns=2)],
        ),
        Step(
            "the card just taken",
            # A king that is no use, a king that melds, and a card that any hand would like.
            [
                scene(0, turns=2, hand=hand, top=top)
                for hand, top in [
                    (_SCATTERED, "Kh"),
                    ("Jh Qh 2s 5s 3d 6d 7c", "Kh"),
                    ("2c 3c Kh Qs Jd 7h 6s", "Ac"),
                ]
                if not rules.discard_taken
            ],
            "these rules let it be put back",
            lambda stages: "" if any(s.takes for s in stages) else "it never took from the pile",
        ),
        Step(
            "closing",
            [
                scene(0, 8, _may_close, hand, top, luck="good")
                for hand, top in [("As 2s 3s 4s Jh Jd Jc", "5s"), ("2c 3c 4c 5c 6c 7c Jc", "Qc")]
            ],
            detail=lambda stages: "" if any(s.closes for s in stages) else "it chose not to close",
        ),
        Step(
            "a rival's close",
            [
                Scene(
                    each,
                    small,
                    small - 1,
                    turns=8,
                    goal=_rival_closed,
                    hand="5h 6h 2d 4c Kc 7s Js",
                    first_rivals_hand="2h 3h 4h Qs Qd Qc Qh",
                    rivals_close=True,
                )
                for each in seating(list(rule_sets.values()))
            ],
        ),
        Step(
            "jokers",
            [
                Scene(each, small, 0, turns=3, hand=hand, top=top)
                for each in seating(with_jokers)
                for hand, top in _joker_deals(each)
            ],
            "these rules have none",
        ),
        Step(
            "two decks",
            [
                Scene(rules, size, seat, turns=3, hand="7h 7h Kc Kc Qc 2s 4d", top="Jc")
                for size in tables(TWO_DECKS_FROM)
                for seat in (0, size - 1)
            ],
            f"only tables of {TWO_DECKS_FROM} or more use them",
        ),
        Step(
            "a reshuffle",
            [Scene(rules, one_deck, one_deck - 1, 60, _saw(Reshuffle), _SCATTERED, luck="bad")],
        ),
        Step(
            "a rival's forfeit",
            [
                Scene(rules, size, size - 1, 3, _saw(Forfeited), first_rival_leaves=True)
                for size in tables(3)[:1]
            ],
            "it ends a match of 2",
        ),
        Step("unknown fields and notices", [_later_protocol(scene(0, turns=4))]),
        *(
            Step(
                f"a match of {name} rules",
                [Scene(fit, small, 1, _WHOLE_MATCH_TURNS, rivals_close=True) for fit in fits],
                f"they do not seat {small}",
            )
            for name, each in rule_sets.items()
            for fits in [seating([each])]
        ),
        Step("timing", [scene(0, _LONG_MATCH_TURNS, luck="bad")], detail=_times),
        Step(CLEAN_EXIT, [scene(0, turns=1)]),
    ]


def _joker_deals(rules: Rules) -> list[tuple[str, str]]:
    """A joker in the hand, on the pile and in a hand that can close."""
    if not (rules.jokers or rules.wild_ace):
        return []
    joker = rules.joker
    deals = [(f"{joker} 2s 5h Kc Qd 7s 4c", ""), (_SCATTERED, joker)]
    second = joker if rules.jokers else "Ks"
    return [*deals, (f"2h {joker} 4h 5h Kc Kd {second}", "6h")]


def _later_protocol(scene: Scene) -> Scene:
    """A rival closes early, so that every kind of notice is sent."""
    hand = "2h 3h 4h 5h Qs Qd Qc"
    return replace(scene, later_protocol=True, first_rivals_hand=hand, rivals_close=True)


def _may_close(message: Message) -> bool:
    return isinstance(message, DiscardRequest) and bool(message.can_close)


def _rival_closed(message: Message) -> bool:
    return isinstance(message, RoundEnd) and message.closer == 0


def _saw(event: type) -> Callable[[Message], bool]:
    return lambda message: (
        isinstance(message, DrawRequest) and any(isinstance(e, event) for e in message.events)
    )


def _times(stages: Sequence[Stage]) -> str:
    times = [1000 * seconds for stage in stages for seconds in stage.bot.think_times]
    return (
        f"{len(times)} replies, mean {sum(times) / len(times):.1f} ms, slowest {max(times):.1f} ms"
    )
