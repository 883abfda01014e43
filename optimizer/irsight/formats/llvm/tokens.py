"""Cut a statement into the grammar's tokens."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from ...ir.problems import INVALID_IR, Problem
from ...ir.text import Span
from ..refusals import ReadError, refused
from .lexical import BLANKS
from .tables import END, tables

MAX_NESTING: Final = 100
UNCLOSED: Final = "UNCLOSED"
FOLDED: Final = frozenset(
    {"BINARY", "COMPARE", "UNARY", "CAST", "SELECT", "VECTOR", "MEMBER", "GEP", "CONSTANT"}
)
"""The opcodes of constant expressions."""
DEPTHS: Final = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)

_GROUPS: Final = {"addrspace": "ADDRSPACE", "target": "TYPE"}

type Token = tuple[str, str, int, int]
"""Its terminal, its text, its start and its end. Of a group, the text is only the first word."""


def tokens(text: str) -> Iterator[Token]:
    """An attribute or metadata node is one token, with all that its brackets hold."""
    stream = _plain_tokens(text)
    held: Token | None = None
    in_flags, depth = False, 0
    for token in stream:
        kind, word, start, end = token
        if held is not None:
            head, held = held, None
            # In `getelementptr inbounds (...)`, the brackets are not the flag's.
            if word == ("{" if head[1] == "!" else "(") and (not in_flags or head[1] == "inrange"):
                yield _group(head, token, stream)
                continue
            yield head
        if kind == "WORD" or kind == "METADATA_NAME" or word == "!":
            held = token
            continue
        in_flags = kind in FOLDED
        depth += DEPTHS.get(word, 0)
        if depth > MAX_NESTING:
            message = f"brackets are nested too deeply: the limit is {MAX_NESTING}"
            raise refused(Span(start, end), message)
        yield token


def _plain_tokens(text: str) -> Iterator[Token]:
    fixed_words, end = tables().fixed_words, len(text.rstrip(BLANKS))
    for found in _pattern().finditer(text, 0, end):
        kind = found.lastgroup or ""
        word = found[kind]
        yield fixed_words.get(word, kind), word, found.start(kind), found.end()
    yield END, "", end, end


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(tables().tokens, re.ASCII)


def _group(head: Token, opening: Token, stream: Iterator[Token]) -> Token:
    depth, previous = 1, opening[0]
    for kind, word, start, end in stream:
        is_local = kind == "LOCAL" and previous == "TYPE"
        if head[1] == "!" and (is_local or kind == "METADATA"):
            what = "a local value" if is_local else "the type `metadata`"
            message = f"a metadata node cannot hold {what}"
            raise ReadError(Problem(INVALID_IR, Span(start, end), message))
        depth, previous = depth + DEPTHS.get(word, 0), kind
        if depth == 0:
            kind = _GROUPS.get(head[1], "GROUP") if head[0] == "WORD" else "NODE"
            return kind, head[1], head[2], end
    return UNCLOSED, *opening[1:]
