"""What two versions of a sequence have in common."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import takewhile
from operator import eq


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences share at their start, and how many others at their end."""
    tail = sum(takewhile(bool, map(eq, reversed(old), reversed(new), strict=False)))
    head = sum(takewhile(bool, map(eq, old, new, strict=False)))
    return min(head, len(old) - tail, len(new) - tail), tail


def in_both_orders[T](places: Mapping[T, int]) -> list[T]:
    """As many keys as can be picked so that their places rise, by patience sorting."""
    ends: list[int] = []
    last: list[T] = []
    before: dict[T, T] = {}
    for item, place in places.items():
        length = bisect_left(ends, place)
        ends[length : length + 1], last[length : length + 1] = [place], [item]
        if length:
            before[item] = last[length - 1]
    chain = last[-1:]
    while chain and chain[-1] in before:
        chain.append(before[chain[-1]])
    return chain[::-1]
