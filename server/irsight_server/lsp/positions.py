"""Between offsets in the text and the protocol's positions, in any of its three encodings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Final, Protocol

from irsight.engine.parts import Part, Parts
from irsight.ir.text import BOM, Span

_CODECS: Final = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_NOT_ASCII: Final = re.compile(r"[^\0-\x7f]")


class Position(Protocol):
    line: int
    character: int


def width(text: str, encoding: str) -> int:
    """In code units. A lone surrogate, which stands for a stray byte, is one."""
    codec, size = _CODECS[encoding]
    return len(text.encode(codec, "replace")) // size


def column_in(line: str, units: int, encoding: str) -> int:
    """The characters before a position. One past the end of the line means its end."""
    if line.isascii():
        return min(units, len(line))
    candidates = range(1, min(units, len(line)) + 1)
    return bisect_right(candidates, units, key=lambda count: width(line[:count], encoding))


class Positions:
    def __init__(self, parts: Parts, encoding: str) -> None:
        self._parts = parts
        self.encoding = encoding
        self.has_bom = False
        """The client's text starts with a byte order mark, which the engine's never does."""

    def offset(self, position: Position) -> int:
        start, line = self._parts.line(position.line)
        lead = BOM if self.has_bom and position.line == 0 else ""
        return start + max(column_in(lead + line, position.character, self.encoding) - len(lead), 0)

    def place(self, position: Position) -> tuple[Part, int]:
        """The part at a position, and the offset within it."""
        offset = self.offset(position)
        part = self._parts.at(offset)
        return part, offset - self._parts.start_of(part)

    def locator(self, part: Part) -> Callable[[int], tuple[int, int]]:
        """From an offset to a line and a column. Offset and line count from the part's start."""
        starts = part.line_starts
        lead = width(BOM, self.encoding) if self.has_bom and part is self._parts.all[0] else 0
        wide, surplus = part.remember(Positions, lambda: self._wide_characters(part.chunk.text))

        def locate(offset: int) -> tuple[int, int]:
            line = bisect_right(starts, offset) - 1
            start = starts[line]
            column = offset - start if line else offset + lead
            if wide:
                column += surplus[bisect_left(wide, offset)] - surplus[bisect_left(wide, start)]
            return line, column

        return locate

    def position(self, part: Part, offset: int) -> dict[str, int]:
        line, column = self.locator(part)(offset)
        return {"line": self._parts.first_line_of(part) + line, "character": column}

    def range(self, part: Part, span: Span) -> dict[str, dict[str, int]]:
        return {"start": self.position(part, span.start), "end": self.position(part, span.end)}

    def range_in_document(self, span: Span) -> dict[str, dict[str, int]]:
        start, end = (
            self.position(part := self._parts.at(offset), offset - self._parts.start_of(part))
            for offset in span
        )
        return {"start": start, "end": end}

    def _wide_characters(self, text: str) -> tuple[list[int], list[int]]:
        """Their offsets, and how many more units than characters lie before each."""
        wide = [] if text.isascii() else [found.start() for found in _NOT_ASCII.finditer(text)]
        return wide, [0, *accumulate(width(text[at], self.encoding) - 1 for at in wide)]
