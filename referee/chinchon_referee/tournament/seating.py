"""Who sits where. Stored matches rely on this, so it may never change."""

from collections import Counter
from functools import cache
from itertools import pairwise, permutations


def seat_order(size: int, deal_number: int, rotation: int) -> tuple[int, ...]:
    """Rotations turn one circle of bots, and each deal has the next circle."""
    circles = _circles(size) if deal_number > 1 else [tuple(range(size))]
    circle = circles[(deal_number - 1) % len(circles)]
    return circle[rotation:] + circle[:rotation]


@cache
def _circles(size: int) -> list[tuple[int, ...]]:
    """Every way round a table, ordered so that who follows whom is as even as can be so far."""
    left = {
        (0, *others): list(pairwise((0, *others, 0))) for others in permutations(range(1, size))
    }
    follows: Counter[tuple[int, int]] = Counter()
    ordered = []
    while left:
        circle = min(left, key=lambda circle: sum(follows[pair] ** 2 for pair in left[circle]))
        follows.update(left.pop(circle))
        ordered.append(circle)
    return ordered
