"""A text kept as a list of chunks, so that an edit splits only the chunks around it again."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate, count
from operator import add
from typing import Any, NamedTuple

from ..formats.base import Chunk, Format
from ..ir.lazy import Lazy, lazy
from .report import Report
from .suppressions import marks_of


class Part(Lazy):
    """A chunk in its document. It stays the same object for as long as its text is not edited."""

    def __init__(self, format_: Format, chunk: Chunk) -> None:
        super().__init__()
        self.chunk = chunk
        self.marks = marks_of(format_, chunk.text)
        self.size = len(chunk.text)
        self.line_count = _line_count(chunk.text)
        self.report = Report()
        """The latest; it may be partial or outdated while the document lists the part as stale."""
        self.memo: dict[Hashable, Any] = {}
        """What others derive from the chunk. It is emptied if the module may read that anew."""

    def remember[T](self, key: Hashable, derive: Callable[[], T], basis: object = None) -> T:
        """The result of `derive`, which is called again only if `basis` is another object."""
        known: tuple[object, T] | None = self.memo.get(key)
        if known is None or known[0] is not basis:
            known = self.memo[key] = basis, derive()
        return known[1]

    @lazy
    def line_starts(self) -> list[int]:
        text = self.chunk.text
        lines = text.replace("\r\n", " \n").replace("\r", "\n").split("\n")[:-1]
        return [*map(add, accumulate(map(len, lines), initial=0), count())]


def _line_count(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


class Position(NamedTuple):
    """Counted from 0; the column in characters."""

    line: int
    column: int


class Parts:
    def __init__(self, format_: Format, text: str) -> None:
        self._format = format_
        self.all = [Part(format_, chunk) for chunk in self._split(text)]
        """Never empty."""
        self._reindex()

    def __len__(self) -> int:
        """The length of the text."""
        return self._starts[-1]

    def __contains__(self, part: Part) -> bool:
        return part in self._indices

    def index_of(self, part: Part) -> int:
        return self._indices[part]

    def text(self) -> str:
        return "".join([part.chunk.text for part in self.all])

    def start_of(self, part: Part) -> int:
        return self._starts[self._indices[part]]

    def first_line_of(self, part: Part) -> int:
        return self._first_lines[self._indices[part]]

    def with_first_lines(self) -> Iterator[tuple[Part, int]]:
        return zip(self.all, self._first_lines, strict=False)

    def at(self, offset: int) -> Part:
        return self.all[self._index_at(offset)]

    def between(self, start: int, end: int) -> list[Part]:
        """The parts at both offsets, and those in between."""
        return self.all[self._index_at(start) : self._index_at(end) + 1]

    def position(self, part: Part, offset: int) -> Position:
        """Of an offset that counts from the start of `part`."""
        line = bisect_right(part.line_starts, offset) - 1
        return Position(self.first_line_of(part) + line, offset - part.line_starts[line])

    def line(self, number: int) -> tuple[int, str]:
        """The offset of a line, and its text without the line end. Past the end, it is empty."""
        if number > self._first_lines[-1]:
            return len(self), ""
        index = min(bisect_right(self._first_lines, number), len(self.all)) - 1
        part, number = self.all[index], number - self._first_lines[index]
        start, end, *_ = *part.line_starts[number : number + 2], part.size
        return self._starts[index] + start, part.chunk.text[start:end].rstrip("\r\n")

    def edit(self, start: int, end: int, text: str) -> tuple[list[Part], list[Part]]:
        """Replace a range. Returns the parts that went, and those that came in their place."""
        first, last = max(self._index_at(start) - 1, 0), self._index_at(end)
        base, margin = self._starts[first], 1
        while True:
            window = self.all[first : last + 1 + margin]
            old = "".join([part.chunk.text for part in window])
            chunks = self._split(old[: start - base] + text + old[end - base :])
            if window[-1] is self.all[-1] or chunks[-1] == window[-1].chunk:
                break
            margin *= 4
        unchanged = {part.chunk: part for part in window}
        parts = [unchanged.pop(c) if c in unchanged else Part(self._format, c) for c in chunks]
        self.all[first : first + len(window)] = parts
        if len(parts) == len(window):
            for part in window:
                del self._indices[part]
            self._indices.update((part, index) for index, part in enumerate(parts, first))
            self._shift(first, parts)
        else:
            self._reindex()
        return window, parts

    def _split(self, text: str) -> list[Chunk]:
        return self._format.split(text) or [Chunk("")]

    def _index_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self.all)) - 1

    def _shift(self, first: int, parts: list[Part]) -> None:
        """Account for `parts`, which have taken the place of as many others."""
        stop = first + len(parts)
        for totals, amounts in (
            (self._starts, [part.size for part in parts]),
            (self._first_lines, [part.line_count for part in parts]),
        ):
            old_end = totals[stop]
            totals[first : stop + 1] = accumulate(amounts, initial=totals[first])
            if growth := totals[stop] - old_end:
                totals[stop + 1 :] = map(growth.__add__, totals[stop + 1 :])

    def _reindex(self) -> None:
        self._starts = [0, *accumulate([part.size for part in self.all])]
        self._first_lines = [0, *accumulate([part.line_count for part in self.all])]
        self._indices = dict(zip(self.all, range(len(self.all)), strict=True))
