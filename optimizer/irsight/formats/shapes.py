"""Parse each shape of line once.

Cutting the names and numbers, the *holes*, out of a line leaves its *shape*. Compiler output has
about one shape for every hundred lines. The first line of a shape is parsed by the grammar, and
what is learnt is stated in extents, which find the same tokens in any other line of that shape.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Final, NamedTuple

from ..ir.text import Span

type Parts = list[str]
"""A line cut at its holes: fixed text at even positions, holes at odd ones."""

type Bounds = tuple[int, int, int, int]
"""The fields of an `Extent`, which are quicker to make."""

MAX_SHAPES: Final = 20_000
"""Every half-typed line is a new shape, so the cache starts over when it is this full."""


class Extent(NamedTuple):
    """From `head` characters into part `first` to `tail` characters before the end of `last`."""

    first: int
    head: int
    last: int
    tail: int

    def text(self, parts: Parts) -> str:
        first, head, last, tail = self
        whole = parts[first] if first == last else "".join(parts[first : last + 1])
        return whole[head : len(whole) - tail]

    def span(self, parts: Parts, base: int = 0) -> Span:
        starts = _OFFSETS.of(parts)
        return Span(base + starts[self.first] + self.head, base + starts[self.last + 1] - self.tail)


class _Offsets:
    """Keeps those of the latest line, or finding each operand of a long one would be quadratic."""

    def __init__(self) -> None:
        self._latest: tuple[Parts, list[int]] = [], [0]

    def of(self, parts: Parts) -> list[int]:
        known, starts = self._latest
        if known is not parts:
            starts = [0, *accumulate(map(len, parts))]
            self._latest = parts, starts
        return starts


_OFFSETS: Final = _Offsets()


class Sample:
    """The first line seen of a shape."""

    def __init__(self, text: str, parts: Parts) -> None:
        self.text = text
        self.parts = parts
        self._starts = [0, *accumulate(map(len, parts))]

    def extent(self, start: int, end: int) -> Extent:
        return Extent(*self.bounds(start, end))

    def bounds(self, start: int, end: int) -> Bounds:
        """Neither end may lie inside a hole."""
        starts = self._starts
        first = bisect_right(starts, start, 0, len(self.parts)) - 1
        last = bisect_right(starts, end - 1, first + 1) - 1
        return first, start - starts[first], last, starts[last + 1] - end


class Shapes[T]:
    """`holes` has one group. Holes between equal fixed texts must be alike to the grammar."""

    def __init__(self, holes: re.Pattern[str], learn: Callable[[Sample], T]) -> None:
        self._split = holes.split
        self._learn = learn
        self._known: dict[tuple[str, ...], T] = {}

    def match(self, line: str) -> tuple[T, Parts]:
        """Raises what `learn` raises, and then remembers nothing."""
        parts = self._split(line)
        shape = tuple(parts[::2])
        known = self._known.get(shape)
        if known is None:
            if len(self._known) >= MAX_SHAPES:
                self._known.clear()
            known = self._known[shape] = self._learn(Sample(line, parts))
        return known, parts
