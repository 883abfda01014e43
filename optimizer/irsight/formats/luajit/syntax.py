"""Decode the code of one line: its type, its opcode and its operands.

LuaJIT does not escape the quotes in a string. So the quotes are first taken to come in pairs, and
if that cannot be read, all from the first to the last is one string.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import Final, NamedTuple

from lark import Lark, Token
from lark.exceptions import UnexpectedInput

from ...ir.problems import NO_ADVICE, Problem, nearest
from ...ir.text import Span
from ...ir.wording import printable
from ..grammar import load_grammar, refusal, span_of
from ..refusals import MAX_QUOTED, ReadError, refused
from ..shapes import Extent, Sample, Shapes
from .lines import COLOUR, without_comment
from .opcodes import OPCODES, TYPES, Opcode

REMEMBERED_LINES: Final = 20_000
MAX_LENGTH: Final = 50_000
"""Of a line, in characters. The fullest snapshot, in colour, is half as long."""

REFERENCE: Final = "REFERENCE"
NUMBER: Final = "NUMBER"
DOUBTFUL: Final = "DOUBTFUL"
"""Looks like a reference, but may be a part of a string."""

HEAD: Final = re.compile(r"(?P<type>\S*+)\s*+(?P<opcode>\w*+)")
_VALUES: Final = (REFERENCE, NUMBER, "STRING", "OBJECT")
_HOLES: Final = re.compile(
    r"((?<=[ (])\d{4}(?![^ )])|(?<=[#@:+-])\d++|(?<=0x)[0-9a-f]++|(?<=\")_++(?=\"))"
)
_PAIRED: Final = re.compile(r'(?<![^\s|(])"[^"]*+"(?![^\s~|):])')
_WORD: Final = re.compile(r"\S+")
_OUTERMOST: Final = re.compile(r'".*"')
_LISTED: Final = re.compile(r"(?<![^\s|(/\[])\d{4,5}+(?![^\s|)/\]])")
_SNAPSHOT: Final = re.compile(r"SNAP\s*+(#\d++\s*+(\[(.*\]\s*+$)?)?)?")
_DESCRIPTIONS: Final = {
    REFERENCE: "a reference such as `0001`",
    **dict.fromkeys(_VALUES[1:], "a constant"),
    "SLOT": "a hash slot such as `@1`",
    "LITERAL": "a literal such as `#1`",
    "MODE": "a mode",
    "CALLEE": "a function",
    "ARGUMENTS": "arguments in parentheses",
}


class Operand(NamedTuple):
    kind: str
    text: str
    start: int
    """In the code without its colours."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


class Code(NamedTuple):
    type: str
    opcode: Opcode
    operands: tuple[Operand, ...]
    """References and constants. Of the arguments of a call, only the references."""
    mode: str
    """A field, a conversion, a function or flags."""


class _Template(NamedTuple):
    type: str
    opcode: Opcode
    tokens: tuple[tuple[str, Extent], ...]


def plain(code: str) -> str:
    return without_comment(COLOUR.sub("", code) if "\x1b" in code else code)


@lru_cache(REMEMBERED_LINES)
def decode(written: str) -> Code:
    code = _within_limit(written)
    if '"' not in code:
        return _decode(code, code)
    try:
        return _decode(code, _PAIRED.sub(_masked, code))
    except ReadError:
        return _decode(code, _OUTERMOST.sub(_masked, code))


@lru_cache(REMEMBERED_LINES)
def decode_snapshot(written: str) -> tuple[Operand, ...]:
    """The references in its slots."""
    code = _within_limit(written)
    head = _SNAPSHOT.match(code)
    assert head is not None
    if head[3] is None:
        expected = "`]`" if head[2] else "`[`" if head[1] else "a number such as `#1`"
        end = len(code) if head[2] else head.end()
        raise refused(Span(end, min(end + 1, len(code))), f"expected {expected}")
    return tuple(references(code, head.start(2)))


def references(code: str, start: int = 0) -> Iterator[Operand]:
    """Whatever could be one, from `start` on."""
    first, last = code.find('"'), code.rfind('"')
    if first >= 0 and '"' not in _PAIRED.sub("", code):
        code = _PAIRED.sub(_masked, code)
    for found in _LISTED.finditer(code, start):
        at = found.start()
        yield Operand(DOUBTFUL if first < at < last else REFERENCE, found[0], at)


def _within_limit(written: str) -> str:
    if len(written) > MAX_LENGTH:
        raise refused(Span(0, 1), f"this line is longer than {MAX_LENGTH:,} characters")
    return plain(written)


def _masked(string: re.Match[str]) -> str:
    return f'"{"_" * (len(string[0]) - 2)}"'


def _decode(code: str, masked: str) -> Code:
    try:
        (type_, opcode, tokens), parts = _SHAPES.match(masked)
    except ReadError as error:
        raise type(error)(_with_whole_word(error.problem, code)) from None
    operands: list[Operand] = []
    mode, starts = "", [0, *accumulate(map(len, parts))]
    for kind, (first, head, last, tail) in tokens:
        start, end = starts[first] + head, starts[last + 1] - tail
        if kind in _VALUES:
            operands.append(Operand(kind, code[start:end], start))
        elif kind == "ARGUMENTS":
            operands += references(code[:end], start)
        else:
            mode = code[start:end]
    return Code(type_, opcode, tuple(operands), mode)


def _with_whole_word(problem: Problem, code: str) -> Problem:
    """Mark and name the whole word that was found, as it is written."""
    expected, found, _ = problem.message.partition(", found `")
    if not found or not (word := _WORD.match(code, problem.span.start)):
        return problem
    message = f"{expected}{found}{printable(word[0][:MAX_QUOTED])}`"
    return replace(problem, span=Span(*word.span()), message=message)


def _learn(sample: Sample) -> _Template:
    head = HEAD.match(sample.text)
    assert head is not None
    opcode = _opcode_in(head)
    operands = " " * head.end() + sample.text[head.end() :]
    try:
        tree = _parser().parse(operands, start=opcode.operands)
    except UnexpectedInput as error:
        problem = refusal(_parser(), error, operands, _DESCRIPTIONS)
        raise refused(
            Span(*(max(at, head.end()) for at in problem.span)), problem.message
        ) from None
    tokens = (t for t in tree.children if isinstance(t, Token) and t.type != "SLOT")
    extents = ((t.type, sample.extent(*span_of(t))) for t in tokens)
    return _Template(head["type"], opcode, tuple(extents))


def _opcode_in(head: re.Match[str]) -> Opcode:
    type_, name = head.group("type", "opcode")
    if type_ not in TYPES:
        found = f"`{type_}`" if type_ else "the end of the line"
        message = f"expected a type such as `int`, found {found}"
        raise refused(Span(*head.span("type")), message, nearest(type_, TYPES))
    if name in OPCODES:
        return OPCODES[name]
    span = Span(*head.span("opcode"))
    if meant := nearest(name.upper(), OPCODES):
        raise refused(span, f"`{name}` is not an opcode; did you mean `{meant}`?", meant)
    if name.isupper():
        # It resembles none that we know, so it may be from another version.
        raise ReadError(Problem(NO_ADVICE, span, f"the opcode `{name[:MAX_QUOTED]}` is not known"))
    raise refused(span, "expected an opcode")


@cache
def _parser() -> Lark:
    return load_grammar("luajit", start=sorted({opcode.operands for opcode in OPCODES.values()}))


_SHAPES: Final = Shapes(_HOLES, _learn)
