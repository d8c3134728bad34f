"""The numbers that describe an option to the value network. Arrays have a row per option."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from chinchon_bots.expert_parts.beliefs import Beliefs
from chinchon_bots.expert_parts.network import Floats
from chinchon_bots.expert_parts.planes import (
    CHINCHONES,
    MELDS_OF_THREE,
    RUNS_OF_THREE,
    SHARE_NO_CARD,
    WHOLE_SUITS,
    plane_of,
    table_of,
)
from chinchon_bots.expert_parts.turn import CLOSES, DISCARDS, Option, Turn
from chinchon_bots.outlook import JOKER_SLOT, POINT, ROW, SLOTS, Outlook
from chinchon_protocol.bags import Bag
from chinchon_protocol.cards import HAND_SIZE
from chinchon_protocol.messages import PILE

_LIMIT: Final = 6  # Features are clipped, so that odd rules do not stray far from training.
_LOOSE_CARDS_TOLD: Final = 6
_CHEAP_VALUES: Final = np.array([1, 2, 3, 5], np.float32)
# For a chinchón that lacks 1, 2, 3 or 4 cards: about how many ways they have to come in a round.
_WAYS_TO_COME: Final = np.array([2.5, 10, 40, 150], np.float32)
_SLOT_NUMBERS: Final = np.arange(SLOTS, dtype=np.int32)
_LOOSE_COUNTS: Final = np.arange(5, dtype=np.float32)[:, None]
_COUNTS: Final = np.arange(HAND_SIZE + 1, dtype=np.float32)

Columns = list[NDArray[Any]]  # Numbers or truth values.


@lru_cache(maxsize=20_000)
def summary(outlook: Outlook, hand: Bag) -> tuple[bytes, Bag, int]:
    """A hand's packed costs after each draw, its loose cards, and their cost."""
    cost, loose, costs = outlook.prospects(hand)
    return costs.tobytes(), loose, cost


class _Options:
    """The options of several turns, as arrays."""

    def __init__(self, turns: Sequence[Turn], options: Sequence[list[Option]]) -> None:
        self.turn = np.arange(len(turns)).repeat([len(some) for some in options])
        self.rows = np.arange(len(self.turn))
        costs, kept, loose = [], [], []
        numbers: list[int] = []
        for turn, some in zip(turns, options, strict=True):
            outlook, rules = turn.setting.outlook, turn.setting.rules
            for move, follows, bag, slot in some:
                after_draw, loose_bag, cost = summary(outlook, bag)
                costs.append(after_draw)
                kept.append(bag)
                loose.append(loose_bag)
                took = move is PILE or turn.took is not None
                numbers += (follows, slot, cost, took, rules.close_at, turn.stakes.room)
        columns = np.array(numbers, np.int32).reshape(len(kept), -1).T
        self.follows, self.slot, cost = columns[:3]
        self.took, self.close_at, self.room = columns[3:, :, None].astype(np.float32)
        self.points = (cost // POINT).astype(np.float32)[:, None]
        self.loose_count = (cost % POINT).astype(np.float32)[:, None]
        self.kept, self.loose = plane_of(kept + loose).reshape(2, -1, SLOTS)
        after = table_of(costs, "h")
        self.points_after = np.floor(after / POINT)
        self.loose_after = after - self.points_after * POINT
        self.values = table_of([turn.setting.values for turn in turns], "h")[self.turn]


def describe(turns: Sequence[Turn], options: Sequence[list[Option]], beliefs: Beliefs) -> Floats:
    """The last column is a first guess at the value, which the network corrects."""
    rows = _Options(turns, options)
    in_stock = table_of([turn.unseen for turn in turns], "u1") * beliefs.in_stock
    # Nothing is unseen once the stock is drawn out, if the rivals hold only cards that they took.
    draws = (in_stock / (in_stock.sum(axis=1, keepdims=True) + 1e-6))[rows.turn]
    offered = beliefs.offered[rows.turn]
    gains = np.array([turn.stakes.chinchon_gain for turn in turns], np.float32)[rows.turn, None]
    context = np.array([_context(turn) for turn in turns], np.float32)
    comes = draws + offered / 2
    chinchon, chinchon_worth = _chinchon(rows, comes, gains)
    showdowns, closing_worth = _showdowns(rows, draws, beliefs)
    first_guess = np.where(chinchon_worth > 0, chinchon_worth, closing_worth)
    parts = [
        *_hand_now(rows),
        *_after_one_draw(rows, draws, offered),
        *_loose_cards(rows, comes, beliefs),
        *_two_melds(rows, comes),
        *chinchon,
        *showdowns,
        *_what_rivals_gain(rows, turns, beliefs),
        np.concatenate([context, beliefs.threats], axis=1)[rows.turn],
        first_guess,
    ]
    features = np.concatenate(parts, axis=1, dtype=np.float32)
    np.minimum(np.maximum(features, -_LIMIT, out=features), _LIMIT, out=features)
    features[:, -1:] = first_guess
    return features


def _context(turn: Turn) -> list[float]:
    seen, rivals = turn.seen, len(turn.rivals)
    laps = seen.turns / (rivals + 1)
    return [
        *turn.stakes.features,
        *turn.setting.features,
        rivals > 1,
        (rivals - 1) / 2,
        min(laps, 20) / 5,
        1 / (1 + laps),
        1 / max(1, turn.setting.rules.max_turns - laps),
        turn.stock / 20,
        seen.reshuffles > 0,
    ]


def _hand_now(rows: _Options) -> Columns:
    in_runs = np.maximum(rows.kept @ RUNS_OF_THREE - 2, 0).sum(axis=1, keepdims=True)
    return [
        rows.follows[:, None] == _COUNTS[:3],
        rows.points / 15,
        np.minimum(rows.points, 12) / 6,
        rows.points <= rows.close_at,
        rows.points > rows.room,
        rows.loose_count == _COUNTS[:5],
        rows.loose_count / 4,
        rows.kept[:, JOKER_SLOT, None],
        rows.loose[:, JOKER_SLOT, None],
        in_runs / 2,
    ]


def _after_one_draw(rows: _Options, draws: Floats, offered: Floats) -> Columns:
    """Means over the next card, whether it comes from the stock or is offered on the pile."""
    points, loose = rows.points_after, rows.loose_after
    melds = loose < rows.loose_count
    closes = points <= rows.close_at
    outcomes = np.stack(
        [
            (rows.points - points) / 20,
            melds,
            closes,
            loose == rows.loose_count - 1,
            loose == 0,
            loose <= 1,
            loose <= 3,
            loose <= 4,
            closes * points / 3,
            melds * points / 15,
            points <= rows.close_at + 4,
            points <= rows.close_at + 10,
        ],
        axis=1,
        dtype=np.float32,
    )
    means = outcomes @ np.stack([draws, offered], axis=2)
    return [
        means.reshape(len(means), -1) * 4,
        np.sqrt(means[:, 1:5, 0]) * 2,
        _dot(draws, points) / 15,
        _dot(draws, points > rows.room),
    ]


def _loose_cards(rows: _Options, comes: Floats, beliefs: Beliefs) -> Columns:
    """The dearest loose cards, each with its chances of melding after one card and after two."""
    loose = np.minimum(rows.loose, 1)
    held = loose @ MELDS_OF_THREE
    rest_come = _all_missing_come(loose, comes, MELDS_OF_THREE)
    one_short = (rest_come * (held == 2)) @ MELDS_OF_THREE.T
    two_short = (rest_come * (held == 1)) @ MELDS_OF_THREE.T
    lays_off = beliefs.extends[rows.turn]
    values = rows.values * loose
    order = np.sort((values * 64 + loose * one_short * 32).astype(np.int32) * 64 + _SLOT_NUMBERS)
    dearest = order[:, : -_LOOSE_CARDS_TOLD - 1 : -1] % 64 + rows.rows[:, None] * SLOTS
    is_loose = loose.take(dearest)
    value, soon, later = values.take(dearest), one_short.take(dearest), two_short.take(dearest)
    return [
        value / 8,
        soon * is_loose * 8,
        later * is_loose * 80,
        _dot(value, soon) / 2,
        _dot(value, later) * 4,
        _dot(value, soon < 0.01) / 15,
        _dot(is_loose, soon > 0.01) / 3,
        (is_loose[:, None] @ (value[:, :, None] <= _CHEAP_VALUES))[:, 0] / 2,
        _dot(values, lays_off) / 2,
        _dot(values, beliefs.next_wants[rows.turn, 0]) / 5,
    ]


def _two_melds(rows: _Options, comes: Floats) -> Columns:
    """The chances of two separate melds, by how many cards each of them lacks."""
    kept = np.minimum(rows.kept, 1)
    held = kept @ MELDS_OF_THREE
    rest_come = _all_missing_come(kept, comes, MELDS_OF_THREE)
    one_short, two_short = rest_come * (held == 2), rest_come * (held == 1)
    beside_one, beside_two = one_short @ SHARE_NO_CARD, two_short @ SHARE_NO_CARD
    has_joker = kept[:, JOKER_SLOT, None]
    return [
        np.sqrt(_dot(beside_one, one_short)) * 8,
        np.sqrt(_dot(beside_two, held == 3)) * 6,
        np.sqrt(_dot(beside_two, one_short)) * 12,
        np.sqrt(_dot(beside_two, held == 2)) * 3 * has_joker,
    ]


def _chinchon(rows: _Options, comes: Floats, gains: Floats) -> tuple[Columns, Floats]:
    """The chances of drawing just the one, two, three or four cards that a chinchón lacks."""
    kept = np.minimum(rows.kept, 1)
    missing = HAND_SIZE - kept @ CHINCHONES
    rest_come = _all_missing_come(kept, comes, CHINCHONES)
    chances = ((missing[:, None] == _LOOSE_COUNTS[1:]) @ rest_come[:, :, None])[:, :, 0]
    fewest = missing.min(axis=1, keepdims=True)
    closing = rows.follows[:, None] == CLOSES
    chances *= ~closing
    chance = np.where(closing, fewest == 0, np.minimum(chances @ _WAYS_TO_COME[:, None], 0.6))
    chances *= np.array([10, 150, 2000, 20_000], np.float32)
    return [fewest == _COUNTS[:4], fewest / 4, chances, chances * gains / 3], chance * gains


def _showdowns(rows: _Options, draws: Floats, beliefs: Beliefs) -> tuple[Columns, Floats]:
    """What the round's end would do to this seat's equity, now and after one more draw."""

    def look_up(by_points: Floats, points: Floats) -> Floats:
        width = by_points.shape[1]
        at = np.minimum(points, width - 1).astype(np.intp) + rows.turn[:, None] * width
        found: Floats = by_points.take(at)
        return found

    closing_now = look_up(beliefs.if_closing, rows.points) * (rows.points <= rows.close_at)
    closing_next = look_up(beliefs.if_closing, rows.points_after)
    columns = [
        look_up(beliefs.if_caught, rows.points) * 2,
        _dot(draws, look_up(beliefs.if_caught, rows.points_after)) * 2,
        closing_now * 2,
        _dot(draws * (rows.points_after <= rows.close_at), closing_next) * 6,
        beliefs.if_closing[rows.turn, :4:3],
        beliefs.if_caught[rows.turn, 4:30:10],
    ]
    return columns, closing_now * (rows.follows[:, None] == CLOSES)


def _what_rivals_gain(rows: _Options, turns: Sequence[Turn], beliefs: Beliefs) -> Columns:
    """From the discard, from laying off on these melds, and from what they know of this hand."""
    face_up = (rows.follows == DISCARDS)[:, None]
    wants = beliefs.next_wants[rows.turn, :, rows.slot] * np.array([3, 3, 4, 4, 10], np.float32)
    fits = rows.loose_after == rows.loose_count - 1
    hold = beliefs.rivals_hold[rows.turn]
    shown = plane_of([t.setting.outlook.solver.bag(t.seen.held[t.seat]) for t in turns])
    known = (shown[rows.turn] * rows.kept) @ WHOLE_SUITS
    return [
        wants * face_up,
        rows.values[rows.rows, rows.slot, None] * face_up / 10,
        (rows.slot[:, None] % ROW == JOKER_SLOT) * face_up,
        _dot(hold * rows.values, fits) / 8,
        _dot(hold, rows.loose_after < rows.loose_count),
        rows.took,
        known.sum(axis=1, keepdims=True) / 2,
        known.max(axis=1, keepdims=True) / 2,
    ]


def _all_missing_come(held: Floats, comes: Floats, shapes: Floats) -> Floats:
    """For each shape, the product of the chances of the cards that it lacks."""
    product: Floats = np.exp(((1 - held) * np.log(comes + 1e-4)) @ shapes)
    return product


def _dot(one: NDArray[Any], other: NDArray[Any]) -> Floats:
    sums: Floats = np.einsum("ij,ij->i", one, other)[:, None]
    return sums
