"""Cut a document into functions and the runs between them, and list what each defines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final, NamedTuple
from zlib import crc32

from ...ir.text import line_start
from ..base import Chunk
from .lexical import (
    BLANKS,
    BLOCK_ADDRESS,
    COMMENT,
    GLOBAL,
    NAME,
    STRING,
    WORD_END,
    WORD_START,
    Masked,
    canonical,
    masked,
)
from .statements import OUTSIDE

RUN_LENGTH: Final = 64
"""The mean number of declarations in a chunk."""
LAYOUT: Final = "datalayout"
USE_ORDER: Final = "uselistorder"

NAMELESS: Final = "@"
_BEFORE_FACTS: Final = ";\0;"
"""In a function's interface: after the header, before what its body means to the module."""
_INTERPOSITION: Final = '!"SemanticInterposition", i32 1'
_INDENT: Final = r"[ \t\f]*+"
_DEFINE: Final = rf"{_INDENT}define{WORD_END}"
_ENTITY: Final = rf"{_DEFINE}|declare |attributes #|[@!]{NAME} = "
_CUT: Final = rf"!\d*00 = |declare [^@\r\n]*+@{NAME}|@{NAME} = |%{NAME} = type "


def _skipping(stops: str, line: str) -> re.Pattern[str]:
    """Matches up to one of `stops`, or up to the line end before `line`."""
    return re.compile(rf'(?:[^{stops}";/\r\n]++|[\r\n](?!{line})|{STRING}|{COMMENT}|/|\(\d++\))*')


_TO_CUT: Final = _skipping("", rf"{_DEFINE}|{_CUT}")
_TO_BRACKET: Final = _skipping("(){}", _ENTITY)
_TO_BRACE: Final = _skipping("{}", _ENTITY)
_AT_DEFINE: Final = re.compile(_DEFINE)
_AT_CUT: Final = re.compile(_CUT)
_LINE_REST: Final = re.compile(rf"(?:[ \t\f\v]++|(?>{COMMENT}))*(?:\r\n?|\n|\Z)")
_DATA: Final = re.compile(
    rf"\s*(?:[\[<{{]|%{NAME}\s*+(?!=)|(?:i\d+|ptr|void|float|double|half){WORD_END})"
)
_HAS_DATA: Final = re.compile(r"\s(?:prefix|prologue)\b")
IDLE: Final = re.compile(r"(?:\s++|;[^\r\n]*+)*")
_OPAQUE_POINTER: Final = re.compile(rf"ptr(?<![-\w$.%@!]ptr){WORD_END}")
_AFTER_AT: Final = re.compile(rf"@(?=({NAME}))")
"""It only looks ahead, so that a quote in a comment cannot hide the names after it."""
_METADATA_LINE: Final = re.compile(r"^(![1-9]\d*) = (.*)", re.MULTILINE)
_DEFINED: Final = re.compile(
    rf"(?:declare|define)\b[^@]*+(@{NAME})|attributes\s*(#\d+)|([@$]{NAME}|!\d+)"
    rf"|(%{NAME})\s*=\s*type\b|target\s+({LAYOUT})|({USE_ORDER})"
)
_STARTS: Final = re.compile(rf'(?P<string>"0*+"?)|{OUTSIDE.anywhere}')
"""A string is matched only to pass over it at once."""
DEFINE: Final = re.compile(rf"{WORD_START}define{WORD_END}")


class Outline(NamedTuple):
    header_end: int
    """Where the `{` of the body is or, without one, the function's end."""
    end: int
    """After the closing `}`, or where something else starts."""
    is_closed: bool


@dataclass(slots=True, eq=False, repr=False)
class Index:
    """What one chunk gives to its module."""

    definitions: dict[str, str] = field(default_factory=dict)
    """The statement that defines each name, without comments; of a function, the header."""
    repeated: list[str] = field(default_factory=list)
    block_addresses: list[tuple[str, str]] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    has_opaque_pointers: bool = False
    interposes: bool = False
    """Whether a module flag lets the dynamic linker replace definitions."""


def index_of(chunk: Chunk) -> Index:
    """Kept with the chunk, so that a new module costs little more than merging these."""
    index: Index | None = chunk.derived.get("index")
    if index is None:
        index = chunk.derived["index"] = _index(chunk)
    return index


def split(text: str) -> list[Chunk]:
    chunks: list[Chunk] = []
    start = position = 0

    def end_run(end: int) -> None:
        if end > start:
            run = text[start:end]
            chunks.append(Chunk(run, None, "" if IDLE.fullmatch(run) else run))

    while position < len(text):
        if _AT_DEFINE.match(text, position):
            end_run(position)
            start, shape = position, outline(text, position)
            rest = _LINE_REST.match(text, shape.end) if shape.is_closed else None
            if rest or not shape.is_closed:
                start = rest.end() if rest else shape.end
                chunks.append(_function(text[position:start], shape.header_end - position))
                position = start
                continue
            position = shape.end  # It shares its last line, so it starts a run.
        elif (cut := _AT_CUT.match(text, position)) and _is_cut(cut[0]):
            end_run(position)
            start = position
        position = _end_of(_TO_CUT, text, position) + 1
    end_run(len(text))
    return chunks


def outline(text: str, start: int) -> Outline:
    """Of the function whose `define` is at `start`."""
    position, depth, has_parameters, body = start, 0, False, -1
    while True:
        position = _end_of(_TO_BRACKET if body < 0 else _TO_BRACE, text, position)
        bracket = text[position : position + 1]
        if bracket in "\r\n":
            end = position + len(bracket)
            return Outline(end if body < 0 else body, end, False)
        if bracket == "{" and body < 0:
            follows_header = has_parameters and depth == 0
            if _opens_body(text, start, position, follows_header):
                body, depth = position, 0
        depth += 1 if bracket in "({" else -1
        has_parameters = has_parameters or (bracket == "(" and text.find("@", start, position) >= 0)
        position += 1
        if body >= 0 and depth == 0:
            return Outline(body, position, True)


def _opens_body(text: str, start: int, brace: int, follows_header: bool) -> bool:
    """Otherwise the brace is that of a struct type, of `prefix` data or of metadata."""
    if text[brace - 1] in "!<":
        return False
    if follows_header and not _HAS_DATA.search(text, start, brace):
        return True
    if _DATA.match(text, brace + 1):
        return False
    return follows_header or _LINE_REST.match(text, brace + 1) is not None


def _end_of(skipping: re.Pattern[str], text: str, position: int) -> int:
    skipped = skipping.match(text, position)
    assert skipped is not None
    return skipped.end()


def _is_cut(head: str) -> bool:
    return head[0] == "!" or crc32(head.encode("utf-8", "replace")) % RUN_LENGTH == 0


def _function(text: str, header_end: int) -> Chunk:
    header = masked(text[:header_end])
    facts = ["ptr"] if _has_opaque_pointers(text) else []
    if "blockaddress" in text:
        facts += sorted({found[0] for found in BLOCK_ADDRESS.finditer(masked(text).code)})
    interface = header.code.strip(BLANKS) + _BEFORE_FACTS + " ".join(facts)
    return Chunk(text, function_name(header), interface, mentions(text))


def function_name(header: Masked) -> str:
    """A function that has no name yet is `@`."""
    name = GLOBAL.search(header.skeleton)
    return canonical(header.code[name.start() : name.end()]) if name else NAMELESS


def mentions(text: str) -> frozenset[str]:
    return frozenset([canonical("@" + name) for name in set(_AFTER_AT.findall(text))])


def _has_opaque_pointers(text: str) -> bool:
    first = _OPAQUE_POINTER.search(text)
    if first is None:
        return False
    before = text[line_start(text, first.start()) : first.start()]
    if ";" not in before and '"' not in before and "/*" not in text:
        return True
    return _OPAQUE_POINTER.search(masked(text).skeleton) is not None


def _index(chunk: Chunk) -> Index:
    if chunk.name is None:
        return _index_of_run(chunk.interface)
    header, _, facts = chunk.interface.rpartition(_BEFORE_FACTS)
    return Index(
        {} if chunk.name == NAMELESS else {chunk.name: header},
        block_addresses=_block_addresses(facts),
        has_opaque_pointers=facts.startswith("ptr"),
    )


def _block_addresses(code: str) -> list[tuple[str, str]]:
    found = BLOCK_ADDRESS.findall(code) if "blockaddress" in code else ()
    return [(canonical(function), canonical(label)) for function, label in found]


def _index_of_run(text: str) -> Index:
    nodes = _METADATA_LINE.findall(text) if text.startswith("!") else ()
    if nodes and len(nodes) == text.count("\n") == text.count("=") and "blockaddress" not in text:
        index = Index(dict(nodes), interposes=_INTERPOSITION in text)
        if len(index.definitions) == len(nodes):
            return index
    code, skeleton = masked(text)
    index = Index(has_opaque_pointers=_OPAQUE_POINTER.search(skeleton) is not None)
    index.interposes = _INTERPOSITION in code
    for start, end in _entities(skeleton):
        if found := _DEFINED.match(skeleton, start, end):
            name = canonical(code[slice(*found.span(found.lastindex or 0))])
            if name in index.definitions:
                index.repeated.append(name)
            if name[0] == "!":
                start = skeleton.index("=", start) + 1
            index.definitions.setdefault(name, code[start:end].strip(BLANKS))
    index.types = [name for name in index.definitions if name[0] == "%"]
    if "blockaddress" in skeleton:
        index.block_addresses = _block_addresses(code)
    return index


def _entities(skeleton: str) -> Iterator[tuple[int, int]]:
    for start, end, is_function in sections(skeleton):
        if is_function:
            yield start, outline(skeleton, start).header_end
        else:
            found = _STARTS.finditer(skeleton, start, end)
            yield from pairwise([*(each.start() for each in found if not each["string"]), end])


def sections(skeleton: str) -> Iterator[tuple[int, int, bool]]:
    """The ranges of a text, and whether each is a function."""
    position = 0
    while "define" in skeleton and (found := DEFINE.search(skeleton, position)):
        yield position, found.start(), False
        position = outline(skeleton, found.start()).end
        yield found.start(), position, True
    yield position, len(skeleton), False
