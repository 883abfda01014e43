"""Cut a document into functions and what lies between them, without parsing it."""

import re
from typing import Final

from ...ir.text import Span, TextEdit, apply_edits
from ..base import Chunk
from ..splitting import stretches
from .lexical import NAME, QUOTED, without_comments

# An operand may begin a line too, but is never followed by what follows the name in a header.
_OPENING: Final = rf"(?<![^\r\n])[^\S\r\n]*+(?P<opening>@(?:{NAME})?)(?=(?:\s|#[^\r\n]*+)*+[({{:])"
_CLOSING: Final = r"(?P<closing>\})(?![^\S\r\n]*@)[^\r\n]*+(?:\r\n?|\n)?"
_BOUNDARY: Final = re.compile(rf"{_OPENING}|{_CLOSING}|#[^\r\n]*|{QUOTED}")
_HEADER: Final = re.compile(rf"\s*(@(?:{NAME})?)[^{{}};=]*+\{{?")
_WHOLE_FUNCTION: Final = re.compile(
    rf"{QUOTED}|(?<![^;}}])\s*+(@{NAME}\s*+[({{:](?:{QUOTED}|[^}}])*+\}}?)"
)
_CROWDED: Final = re.compile(rf'(?:{QUOTED}|[^}}])*+\}}\s*+(?:@{NAME}\s*+[({{:]|from\s*"|struct\s)')
_MENTION: Final = re.compile(rf"@{NAME}")
_DECLARED: Final = re.compile(rf"{QUOTED}|(@{NAME})(?!\s+as\b)|\bstruct\s+({NAME})")


def split(text: str) -> list[Chunk]:
    pieces = stretches(text, _BOUNDARY)
    return [_function(piece) if is_function else _between(piece) for piece, is_function in pieces]


def function_name(code: str) -> str:
    """A function that has no name yet is `@`."""
    header = _HEADER.match(code)
    return header[1] if header else "@"


def functions_in(code: str) -> list[Span]:
    """Of a chunk without a name: the functions that share a line with something else."""
    return [Span(*found.span(1)) for found in _WHOLE_FUNCTION.finditer(code) if found[1]]


def without_functions(code: str) -> str:
    return apply_edits(code, [TextEdit(a, b, " " * (b - a)) for a, b in functions_in(code)])


def _function(text: str) -> Chunk:
    """Its interface is its header."""
    code = without_comments(text)
    if _CROWDED.match(code):
        return _between(text)
    header = _HEADER.match(code)
    assert header is not None
    mentions = frozenset(_MENTION.findall(code, header.end()))
    return Chunk(text, header[1], " ".join(header[0].split()), mentions)


def _between(text: str) -> Chunk:
    """Its interface is its structs and its functions, of which all pass for imported ones."""
    code = without_comments(text)
    names = [name for names in _DECLARED.findall(without_functions(code)) for name in names if name]
    names += [function_name(code[start:end]) for start, end in functions_in(code)]
    return Chunk(text, None, " ".join(names))
