"""What can be told from the tokens of a line alone: its names, and its customary spacing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from ...ir.text import Span, TextEdit, line_start
from ..base import Kind, Occurrence
from ..refusals import ReadError
from .opcodes import OPCODES
from .syntax import code_lines, parse
from .vocabulary import ACC, NAME, TESTS, range_members

TOKEN: Final = re.compile(r"(?a:[%@$]\w+|acc\b|-?\w+(?:[.+-]\w+)*)|\.\.|\S")
INDENT: Final = "  "
SIGILS: Final = {Kind.REGISTER: "%", Kind.FUNCTION: "@", Kind.GLOBAL: "$"}
_KINDS: Final = {sigil: kind for kind, sigil in SIGILS.items()}
_NO_SPACE_BEFORE: Final = frozenset({",", ":", ".", "..", "(", ")", "]", "}"})
_NO_SPACE_AFTER: Final = frozenset({".", "..", "(", "[", "{"})
_TRAILING_BLANKS: Final = re.compile(r"[^\S\r\n]+(?![^\r\n])")


def occurrences(text: str) -> Iterator[Occurrence]:
    for start, code in code_lines(text):
        yield from _in_line([*TOKEN.finditer(text, start, start + len(code))])


def _in_line(tokens: list[re.Match[str]]) -> Iterator[Occurrence]:
    words = ["", *(token[0] for token in tokens), "", ""]
    first = 3 if words[2] == ":" else 1
    opcode_at = first + 2 if words[first + 1] == "=" else first
    opcode = words[opcode_at]
    commas = 0
    for index, token in enumerate(tokens, 1):
        before, word, after = words[index - 1 : index + 2]
        span = Span(*token.span())
        commas += word == ","
        if word == "..":
            # Every member is named here, which also keeps it from being renamed alone.
            yield from (Occurrence(Kind.REGISTER, n, span) for n in range_members(before, after))
        elif word[0] in _KINDS and word[1:]:
            introducers = ("func", "declare") if word[0] == "@" else ("func", "osr", "star")
            yield Occurrence(_KINDS[word[0]], word, span, after == "=" or opcode in introducers)
        elif not NAME.fullmatch(word):
            continue
        elif index < first:
            yield Occurrence(Kind.LABEL, word, span, defines=True)
        elif index == opcode_at or (opcode == before == "br" and word in TESTS):
            if word in OPCODES:
                yield Occurrence(Kind.OPCODE, word, span)
        elif kind := _kind_of_name(words[opcode_at : opcode_at + 2], before, after, commas):
            if (opcode, index) != ("try", opcode_at + 1):
                yield Occurrence(kind, word, span)
        elif word == ACC:
            yield Occurrence(Kind.REGISTER, word, span, after == "=")


def _kind_of_name(opening: list[str], before: str, after: str, commas: int) -> Kind | None:
    """For a word without a sigil. `opening` is the opcode and the word after it."""
    opcode = opening[0]
    if opcode in ("jmp", "leave", "try") or (opcode == "phi" and before == "["):
        return Kind.LABEL
    if opcode == "br":
        return Kind.LABEL if commas > (opening[-1] in TESTS) else None
    if before == "." or after == ":":
        return Kind.FIELD
    is_shape = (opcode, before) in (("new", "new"), ("is", ","), ("guard", "="))
    return Kind.TYPE if is_shape else None


def tidy(text: str) -> Iterator[TextEdit]:
    """Comments stay where they are, and so does every line that cannot be read."""
    for start, code in code_lines(text):
        try:
            form, _ = parse(code)
        except ReadError:
            continue
        is_flush = form.label or form.kind in ("header", "closing", "declaration")
        gaps = [TextEdit(line_start(text, start), start, "" if is_flush else INDENT)]
        for left, right in pairwise(TOKEN.finditer(text, start, start + len(code))):
            gaps.append(TextEdit(left.end(), right.start(), _gap(left[0], right[0])))
        yield from (gap for gap in gaps if text[gap.start : gap.end] != gap.text)
        if trailing := _TRAILING_BLANKS.match(text, start + len(code)):
            yield TextEdit(*trailing.span(), "")


def _gap(left: str, right: str) -> str:
    is_index = right == "[" and (left[0] == "%" or left == ACC)
    return "" if is_index or left in _NO_SPACE_AFTER or right in _NO_SPACE_BEFORE else " "
