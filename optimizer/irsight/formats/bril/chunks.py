"""Cut a document into functions and what lies between them, without parsing it."""

import re
from typing import Final

from ..base import Chunk
from .lexical import NAME, QUOTED, without_comments

# An operand may begin a line too, but is never followed by what follows the name in a header.
_OPENING: Final = rf"(?<![^\r\n])[^\S\r\n]*+(?P<opening>@(?:{NAME})?)(?=(?:\s|#[^\r\n]*+)*+[({{:])"
_CLOSING: Final = r"(?P<closing>\})[^\r\n]*+(?:\r\n?|\n)?"
_BOUNDARY: Final = re.compile(rf"{_OPENING}|{_CLOSING}|#[^\r\n]*|{QUOTED}")
_HEADER: Final = re.compile(rf"\s*(@(?:{NAME})?)[^{{}};=]*+\{{?")
_MENTION: Final = re.compile(rf"@{NAME}")
_DECLARED: Final = re.compile(rf"{QUOTED}|(@{NAME})(?!\s+as\b)|\bstruct\s+({NAME})")


def split(text: str) -> list[Chunk]:
    """A function without its `}` ends where the next begins."""
    chunks = []
    done, in_function = 0, False
    for boundary in _BOUNDARY.finditer(text):
        if boundary.lastgroup is None:
            continue
        begins = boundary.lastgroup == "opening"
        end = boundary.start() if begins else boundary.end()
        if in_function or (begins and end > done):
            chunks.append((_function if in_function else _between)(text[done:end]))
            done = end
        in_function = begins
    if done < len(text):
        chunks.append((_function if in_function else _between)(text[done:]))
    return chunks


def function_name(code: str) -> str:
    """A function that has no name yet is `@`."""
    header = _HEADER.match(code)
    return header[1] if header else "@"


def _function(text: str) -> Chunk:
    """Its interface is its header."""
    code = without_comments(text)
    header = _HEADER.match(code)
    assert header is not None
    mentions = frozenset(_MENTION.findall(code, header.end()))
    return Chunk(text, header[1], " ".join(header[0].split()), mentions)


def _between(text: str) -> Chunk:
    """Its interface is the functions that it imports and the structs that it declares."""
    found = _DECLARED.findall(without_comments(text))
    return Chunk(text, None, " ".join(name for names in found for name in names if name))
