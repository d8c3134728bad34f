"""Who sits where. Stored matches rely on this, so it may never change."""

from collections import Counter
from functools import cache
from itertools import pairwise, permutations


def seat_order(size: int, deal_number: int, rotation: int, mix: int = 0) -> tuple[int, ...]:
    """Rotations turn one circle of bots, and each deal has the next circle.

    `mix` renumbers the bots, so that tables with few deals do not all favour one order of names.
    """
    circles = _circles(size) if deal_number > 1 else [tuple(range(size))]
    circle = circles[(deal_number - 1) % len(circles)]
    if mix:
        numbering = _numberings(size)[mix % len(_numberings(size))]
        circle = tuple(numbering[bot] for bot in circle)
    return circle[rotation:] + circle[:rotation]


@cache
def _numberings(size: int) -> list[tuple[int, ...]]:
    return [(0, *others) for others in permutations(range(1, size))]


@cache
def _circles(size: int) -> list[tuple[int, ...]]:
    """Every way round a table, ordered so that who follows whom is as even as can be so far."""
    left = {circle: list(pairwise((*circle, 0))) for circle in _numberings(size)}
    follows: Counter[tuple[int, int]] = Counter()
    ordered = []
    while left:
        circle = min(left, key=lambda circle: sum(follows[pair] ** 2 for pair in left[circle]))
        follows.update(left.pop(circle))
        ordered.append(circle)
    return ordered
