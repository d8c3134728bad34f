"""The true answers to what the reader is asked, from the rival's real hand."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from chinchon_bots.expert_parts import reading
from chinchon_bots.expert_parts.features import summary
from chinchon_bots.expert_parts.network import Floats
from chinchon_bots.expert_parts.planes import CHINCHONES, plane_of, table_of
from chinchon_bots.expert_parts.turn import Setting
from chinchon_bots.outlook import POINT, ROW, SLOTS
from chinchon_protocol.bags import Bag
from chinchon_protocol.cards import HAND_SIZE

_THRESHOLDS: Final = np.arange(SLOTS) % ROW * reading.POINTS_STEP
_BIG_GAIN: Final = 30


class Question:
    """One reading of one rival. `dropped` is the slot of its next discard, once it has made one."""

    def __init__(self, setting: Setting, hand: Bag, inputs: Floats, clues: Floats) -> None:
        self.setting = setting
        self.hand = hand
        self.inputs = inputs
        self.clues = clues
        self.dropped = -1


def answers(questions: Sequence[Question]) -> tuple[Floats, Floats]:
    """The answers and how much each counts, both as (questions, answers, slots)."""
    summaries = [summary(each.setting.outlook, each.hand) for each in questions]
    points_after, loose_after = np.divmod(table_of([s[0] for s in summaries], "h"), POINT)
    points, loose = np.divmod(np.array([[s[2]] for s in summaries]), POINT)
    hand = plane_of([each.hand for each in questions])
    clues = np.array([each.clues for each in questions])
    unseen = clues[:, reading.UNSEEN]
    held = np.minimum(hand, 1) @ CHINCHONES
    chased = (held == HAND_SIZE - 1) + 0.2 * (held == HAND_SIZE - 2)

    found = np.zeros((len(questions), reading.ANSWERS, SLOTS), np.float32)
    found[:, reading.HOLDS] = (hand - clues[:, reading.TAKEN]) / np.maximum(unseen, 1)
    found[:, reading.DROPS] = np.arange(SLOTS) == [[each.dropped] for each in questions]
    found[:, reading.MELDS] = loose_after < loose
    found[:, reading.EXTENDS] = loose_after == loose - 1
    found[:, reading.CLOSES_WITH] = points_after <= [[q.setting.rules.close_at] for q in questions]
    found[:, reading.GAINS] = (points - points_after) / _BIG_GAIN
    found[:, reading.CHASES] = chased @ CHINCHONES.T
    found[:, reading.POINTS_ABOVE] = points > _THRESHOLDS

    # A card can help the rival only if it is not the rival's already.
    could_come = table_of([each.setting.deck for each in questions], "u1") > hand
    weights = np.ones_like(found)
    weights[:, reading.HOLDS] = unseen > 0
    weights[:, reading.MELDS : reading.POINTS_ABOVE] = could_come[:, None]
    weights[:, reading.POINTS_ABOVE] = 0.25
    return found.clip(0, 1), weights
