"""What can be told from tokens alone: the names of a chunk, and its customary spacing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from ...ir.text import LINE_END, Span, TextEdit
from ..base import Chunk, Kind, Occurrence
from .lexical import TOKEN, is_name, without_comments
from .opcodes import OPCODES
from .syntax import Complaints, statements
from .vocabulary import PRIMITIVES

INDENT: Final = "  "
SIGILS: Final = {Kind.FUNCTION: "@", Kind.LABEL: "."}
_NO_SPACE_BEFORE: Final = frozenset(",:;()<>")
_NO_SPACE_AFTER: Final = frozenset("(<")
_MARGIN: Final = re.compile(r"(?<![^\r\n])[^\S\r\n]*")
_TRAILING_BLANKS: Final = re.compile(r"[^\S\r\n]++(?![^\r\n])")


def occurrences(chunk: Chunk) -> Iterator[Occurrence]:
    code = without_comments(chunk.text)
    tokens = list(TOKEN.finditer(code))
    words = [";", ";", *(token[0] for token in tokens), ""]
    opcode = ""
    for index, token in enumerate(tokens):
        earlier, before, word, after = words[index : index + 4]
        span = Span(*token.span())
        begins = before in (";", "{", "}") or (before == ":" and earlier[0] == ".")
        if word[0] == "@" and word[1:]:
            if chunk.name is not None or before == "as":
                yield Occurrence(Kind.FUNCTION, word, span, not index or chunk.name is None)
            elif after != "as":
                yield Occurrence(Kind.FUNCTION, word, span, defines=True, is_foreign=True)
        elif word[0] == "." and is_name(word[1:]):
            yield Occurrence(Kind.LABEL, word, span, after == ":")
        elif not is_name(word):
            continue
        elif before in (":", "<") and not begins:
            if word not in PRIMITIVES and word != "ptr":
                yield Occurrence(Kind.TYPE, word, span)
        elif chunk.name is None:
            if before == "struct":
                yield Occurrence(Kind.TYPE, word, span, defines=True)
        elif after in (":", "="):
            yield Occurrence(Kind.REGISTER, word, span, defines=True)
        elif begins or before == "=":
            opcode = word
            if word in OPCODES:
                yield Occurrence(Kind.OPCODE, word, span)
        elif opcode != "const" and (opcode != "getmbr" or before == opcode):
            yield Occurrence(Kind.REGISTER, word, span)


def tidy(text: str) -> Iterator[TextEdit]:
    """Comments and line breaks stay where they are, and so does whatever cannot be read."""
    code = without_comments(text)
    margins = {margin.end(): margin.start() for margin in _MARGIN.finditer(code)}
    for statement in statements(code, Complaints([])):
        start, end = statement.start, statement.end
        gaps = []
        if start in margins:
            is_indented = statement.form.kind == "instruction"
            gaps.append(TextEdit(margins[start], start, INDENT if is_indented else ""))
        for left, right in pairwise(TOKEN.finditer(code, start, end)):
            if not LINE_END.search(code, left.end(), right.start()):
                is_tight = left[0] in _NO_SPACE_AFTER or right[0] in _NO_SPACE_BEFORE
                gaps.append(TextEdit(left.end(), right.start(), "" if is_tight else " "))
        yield from (gap for gap in gaps if text[gap.start : gap.end] != gap.text)
        if trailing := _TRAILING_BLANKS.match(text, end):
            yield TextEdit(*trailing.span(), "")
