"""Indent as LLVM does, and drop blanks at the ends of lines. What is inside a line stays."""

import re
from typing import Final

from ...ir.text import TextEdit
from ..base import Chunk
from .chunks import outline, sections
from .lexical import LABEL, masked
from .statements import INSIDE, OUTSIDE

_LINE: Final = re.compile(r"([ \t]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
_RECORD: Final = "#dbg_"
_CLAUSE: Final = re.compile(r"(?:to|unwind|cleanup|catch|filter)\b")


def tidy(chunk: Chunk) -> list[TextEdit]:
    text, skeleton = chunk.text, masked(chunk.text).skeleton
    indents: dict[int, str] = {}
    for start, end, is_function in sections(skeleton):
        if is_function:
            indents |= _indents(skeleton, start)
        else:
            indents |= {each.start(): "" for each in OUTSIDE.guess.finditer(skeleton, start, end)}
    edits = []
    # A string's line ends are not in the skeleton, so its lines are left alone.
    for line in _LINE.finditer(skeleton):
        start, end = line.start(), line.end(2)
        written = text[start:end]
        first, last = end - len(written.lstrip(" \t")), start + len(written.rstrip(" \t"))
        if first < last and first in indents and text[start:first] != indents[first]:
            edits.append(TextEdit(start, first, indents[first]))
        if last < end and skeleton[end - 1] in " \t":
            edits.append(TextEdit(last, end, ""))
    return edits


def _indents(skeleton: str, start: int) -> dict[int, str]:
    """What belongs before the text at each offset, should a line start there."""
    header_end, end, is_closed = outline(skeleton, start)
    indents = {start: "", end - 1: ""} if is_closed else {start: ""}
    for statement in INSIDE.guess.finditer(skeleton, header_end + 1, end - is_closed):
        text, first = statement[0], statement.start()
        indents[first] = (
            "" if LABEL.fullmatch(text) else "    " if text.startswith(_RECORD) else "  "
        )
        for line in list(_LINE.finditer(skeleton, first, statement.end()))[1:]:
            if _CLAUSE.match(line[2]):
                indents[line.start(2)] = " " * 10
            elif text.startswith("switch"):
                indents[line.start(2)] = "  " if line[2].startswith("]") else "    "
    return indents
