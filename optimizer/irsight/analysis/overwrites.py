"""Which bytes a function writes more than once. Only there can a store be overwritten."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from ..ir.values import Value
from .aliases import EVERY_SPACE, Location

MAX_BYTES: Final = 16
"""A longer write counts as one that may lie anywhere in its object."""


class Overwrites:
    def __init__(self, written: Iterable[Location]) -> None:
        self._of_object: Counter[Value] = Counter()
        self._anywhere_in: Counter[Value] = Counter()
        self._of_byte: Counter[tuple[Value, str, int]] = Counter()
        self._released: set[Value] = set()
        for place in written:
            if place.space == EVERY_SPACE:
                self._released.add(place.base)
            self._of_object[place.base] += 1
            if offsets := _offsets(place):
                self._of_byte.update((place.base, place.space, offset) for offset in offsets)
            else:
                self._anywhere_in[place.base] += 1

    def may_end(self, place: Location) -> bool:
        """Whether a second write, by the same name, may reach the first byte of this one.

        At an unknown offset, only the release of the whole object counts.
        """
        base, offsets = place.base, _offsets(place)
        if place.offset is None:
            return base in self._released
        if not offsets:
            return self._of_object[base] > 1
        return self._anywhere_in[base] + self._of_byte[base, place.space, offsets[0]] > 1


def _offsets(place: Location) -> range | None:
    if place.offset is None or place.size is None or place.space == EVERY_SPACE:
        return None
    is_exact = place.portable and place.size <= MAX_BYTES
    return range(place.offset, place.offset + place.size) if is_exact else None
