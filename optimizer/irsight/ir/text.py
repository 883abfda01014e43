"""Places in the user's text, and changes to it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Final, NamedTuple

BOM: Final = "\ufeff"
LINE_END: Final = re.compile(r"\r\n?|\n")
LINE: Final = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


class Span(NamedTuple):
    """A half-open range of character offsets."""

    start: int
    end: int


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Apply edits that do not overlap. Insertions at one offset keep their order."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in in_text_order(edits):
        if start < done:
            raise ValueError(f"edits overlap at offset {start}")
        pieces += (text[done:start], replacement)
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def in_text_order(edits: Iterable[TextEdit]) -> list[TextEdit]:
    return sorted(edits, key=lambda edit: edit[:2])


def narrowed(old: str, new: str, start: int = 0) -> TextEdit:
    """The edit from `old`, which lies at `start`, to `new`, without the ends that they share."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    # An editor cannot address the middle of a CRLF.
    head -= old.endswith("\r", 0, head)
    tail -= tail > 0 and any(text.endswith("\r\n", 0, len(text) - tail + 1) for text in (old, new))
    return TextEdit(start + head, start + len(old) - tail, new[head : len(new) - tail])


def _shared_start(a: str, b: str) -> int:
    return bisect_left(range(len(a)), True, key=lambda last: not b.startswith(a[: last + 1]))


def line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


def line_end(text: str, offset: int) -> int:
    """Where the line's terminator starts, if it has one."""
    found = LINE_END.search(text, offset)
    return found.start() if found else len(text)


def line_around(text: str, offset: int) -> Span:
    return Span(line_start(text, offset), line_end(text, offset))
