"""Cut a document into functions and what lies between them, without parsing it."""

import re
from itertools import pairwise
from typing import Final

from ...ir.text import Span
from ..base import Chunk
from ..splitting import stretches
from .lexical import NAME, QUOTED, without_comments

# An operand may begin a line too, but is never followed by what follows the name in a header.
_OPENING: Final = rf"(?<![^\r\n])[^\S\r\n]*+(?P<opening>@(?:{NAME})?)(?=(?:\s|#[^\r\n]*+)*+[({{:])"
_CLOSING: Final = r"(?P<closing>\})(?![^\S\r\n]*@)[^\r\n]*+(?:\r\n?|\n)?"
_BOUNDARY: Final = re.compile(rf"{_OPENING}|{_CLOSING}|#[^\r\n]*|{QUOTED}")
_HEADER: Final = re.compile(rf"\s*(@(?:{NAME})?)[^{{}};=]*+\{{?")
_NEXT_ON_THE_LINE: Final = re.compile(rf"{QUOTED}|\}}[^\S\r\n]*(?=(@))")
_MENTION: Final = re.compile(rf"@{NAME}")
_DECLARED: Final = re.compile(rf"{QUOTED}|(@{NAME})(?!\s+as\b)|\bstruct\s+({NAME})")


def split(text: str) -> list[Chunk]:
    pieces = stretches(text, _BOUNDARY)
    return [_function(piece) if is_function else _between(piece) for piece, is_function in pieces]


def function_name(code: str) -> str:
    """A function that has no name yet is `@`."""
    header = _HEADER.match(code)
    return header[1] if header else "@"


def sharing_lines(code: str) -> list[Span]:
    """The functions of a chunk in which one ends on the line where the next begins."""
    cuts = [found.end() for found in _NEXT_ON_THE_LINE.finditer(code) if found[1]]
    is_crowded = cuts and code.lstrip().startswith("@")
    return [Span(*ends) for ends in pairwise([0, *cuts, len(code)])] if is_crowded else []


def _function(text: str) -> Chunk:
    """Its interface is its header. Functions that share lines pass for imported ones."""
    code = without_comments(text)
    if shared := sharing_lines(code):
        return Chunk(text, None, " ".join(function_name(code[start:end]) for start, end in shared))
    header = _HEADER.match(code)
    assert header is not None
    mentions = frozenset(_MENTION.findall(code, header.end()))
    return Chunk(text, header[1], " ".join(header[0].split()), mentions)


def _between(text: str) -> Chunk:
    """Its interface is the functions that it imports and the structs that it declares."""
    found = _DECLARED.findall(without_comments(text))
    return Chunk(text, None, " ".join(name for names in found for name in names if name))
