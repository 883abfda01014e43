"""The encoded findings of a document, from which those near a line are picked.

It is told of each part that changes, so a keystroke costs what is sent, not what the file holds.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Final, NamedTuple

from irsight.engine.parts import Part, Parts

from .encoding import Template

_FAR: Final = 1 << 31


class _Sheaf:
    """The findings of one part, in text order. Each starts on the first of its `lines`."""

    def __init__(self, templates: list[Template]) -> None:
        self.templates = templates
        self._whole = Template.joining(templates)
        self._rendered = -1, ""

    def render(self, first_line: int, start: int, stop: int) -> str:
        if start > 0 or stop < len(self.templates):
            return Template.joining(self.templates[max(start, 0) : stop]).at(first_line)
        if self._rendered[0] != first_line:
            self._rendered = first_line, self._whole.at(first_line)
        return self._rendered[1]


class Choice(NamedTuple):
    pieces: list[str]
    size: int
    comfort: range
    """Halfway to each side on which findings were left out."""


class Ledger:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._sheaves: dict[Part, _Sheaf] = {}
        self.total = 0

    def enter(self, part: Part, templates: list[Template]) -> None:
        if (old := self._sheaves.pop(part, None)) is not None:
            self.total -= len(old.templates)
        if templates:
            self._sheaves[part] = _Sheaf(templates)
            self.total += len(templates)

    def nearest(self, focus: Part, line: int, room: int) -> Choice:
        """At most `room` findings around `line`, which lies in `focus`."""
        room = min(room, self.total)
        if room == self.total:
            parts = sorted(self._sheaves, key=self._parts.start_of)
        else:
            parts = self._around(focus, line, room) if room else []
        runs = [(self._sheaves[part], self._parts.first_line_of(part)) for part in parts]
        starts = [0, *accumulate([len(sheaf.templates) for sheaf, _ in runs])]

        def line_of(index: int) -> int:
            run = bisect_right(starts, index) - 1
            sheaf, first_line = runs[run]
            return first_line + sheaf.templates[index - starts[run]].lines[0]

        def stays(start: int) -> bool:
            return line - line_of(start) <= line_of(start + room) - line

        start = bisect_left(range(starts[-1] - room), True, key=stays)
        stop = start + room
        pieces = [
            sheaf.render(first_line, start - base, stop - base)
            for (sheaf, first_line), base in zip(runs, starts, strict=False)
            if base < stop and base + len(sheaf.templates) > start
        ]
        low = (line + line_of(start)) // 2 if start else 0
        high = (line + line_of(stop - 1)) // 2 if stop < starts[-1] else _FAR
        return Choice(pieces, room, range(min(low, line), max(high, line) + 1))

    def _around(self, focus: Part, line: int, room: int) -> list[Part]:
        """The parts with the `room` nearest findings, and on each side the next with any."""
        parts, sheaves, first_line_of = self._parts.all, self._sheaves, self._parts.first_line_of
        low = high = self._parts.index_of(focus)
        count = reach = 0
        while low > 0 or high < len(parts):
            above = line - first_line_of(parts[low]) if low else _FAR
            below = first_line_of(parts[high]) - line if high < len(parts) else _FAR
            if count >= room and min(above, below) > reach:
                break
            low, high = (low - 1, high) if above < below else (low, high + 1)
            part = parts[low if above < below else high - 1]
            if part in sheaves and count < room:
                count += len(sheaves[part].templates)
                reach = max(reach, max(min(above, below), 0) + part.line_count)
        earlier = next((i for i in range(low - 1, -1, -1) if parts[i] in sheaves), low)
        later = next((i + 1 for i in range(high, len(parts)) if parts[i] in sheaves), high)
        return [part for part in parts[earlier:later] if part in sheaves]
