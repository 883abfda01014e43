"""Cut a document into functions and what lies between them, without parsing it."""

import re
from typing import Final

from ..base import Chunk
from ..splitting import stretches

COMMENT: Final = re.compile(r"(;[^\r\n]*)")
_BLANKS: Final = r"[^\S\r\n]*"
_LINE_START: Final = rf"(?<![^\r\n]){_BLANKS}"
_NAME: Final = r"@[A-Za-z0-9_]+"
_OPENING: Final = rf"(?P<opening>func)\b(?!{_BLANKS}:)"
_BOUNDARY: Final = re.compile(rf"{_LINE_START}(?:{_OPENING}|(?P<closing>\}})[^\r\n]*(?:\r\n?|\n)?)")
_HEADER: Final = re.compile(rf"\s*func{_BLANKS}({_NAME})?{_BLANKS}(?:\(([^);\r\n]*)\))?")
_DECLARATION: Final = re.compile(rf"{_LINE_START}declare{_BLANKS}({_NAME})")
_MENTION: Final = re.compile(rf";[^\r\n]*|({_NAME})")


def split(text: str) -> list[Chunk]:
    pieces = stretches(text, _BOUNDARY)
    return [_function(piece) if is_function else _between(piece) for piece, is_function in pieces]


def function_name(text: str) -> str:
    """A function that has no name yet is `@`."""
    header = _HEADER.match(text)
    return (header and header[1]) or "@"


def _function(text: str) -> Chunk:
    """Its interface is the number of its parameters, if that can be told."""
    header = _HEADER.match(text)
    assert header is not None
    params = header[2]
    arity = "" if params is None else str(params.count(",") + bool(params.strip()))
    mentions = frozenset(_MENTION.findall(text, header.end())) - {""}
    return Chunk(text, function_name(text), arity, mentions)


def _between(text: str) -> Chunk:
    """Its interface is the names that it declares."""
    return Chunk(text, None, " ".join(_DECLARATION.findall(text)))
