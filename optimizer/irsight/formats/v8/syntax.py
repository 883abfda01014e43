"""Parse the code of a line. The same code comes up again and again, so it is parsed only once."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import Final, NamedTuple

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput

from ...ir.text import Span
from ..grammar import load_grammar, refusal, span_of
from ..refusals import ReadError, refused
from ..shapes import Extent, Parts, Sample, Shapes

MAX_CODE_LENGTH: Final = 200_000
"""V8 shortens the strings it shows, so the longest lines are the tables of large switches."""
MAX_REMEMBERED: Final = 30_000

MNEMONIC: Final = re.compile(r"([A-Za-z]\w{0,80})(\.Wide|\.ExtraWide)?(?![\w.])")

# A constant that is not closed takes the rest of the line, so that no part is scanned twice.
_HOLES: Final = re.compile(
    r"""(
      (?<=\d:) (?: ".*"(?=\]) | 0x.*>(?=\]) | (?:"|0x).* )
    | (?<=[(\[]) 0x[0-9a-f]+
    | [0-9]{1,9}
    )""",
    re.VERBOSE | re.DOTALL,
)
_DESCRIPTIONS: Final = {
    "REGISTER": "a register",
    "BRACKETED": "an operand in brackets",
    "FLAGS": "flags",
    "NUMBER": "a number",
    "STRING": "a string",
    "NAME": "a label",
    "ADDRESS": "an address",
    "_CASE": "a case such as `0:`",
    "_PREDICTION": "`prediction=`",
}


class Word(NamedTuple):
    """A register, or a label: a name or `@` and an offset. The span counts from the code."""

    name: str
    start: int
    end: int


class Operands(NamedTuple):
    registers: tuple[tuple[Word, ...], ...]
    """Each is one register, or the two ends of a range."""
    targets: tuple[Word, ...]
    immediates: int
    has_cases: bool


class HandlerRow(NamedTuple):
    """Offsets from `first` up to `limit` throw to `handler`, which restores `context`."""

    first: int
    limit: int
    handler: Word
    context: Word


class _Shape(NamedTuple):
    registers: list[list[Extent]]
    targets: list[Extent]
    immediates: int
    has_cases: bool


def parse_operands(code: str, start: int) -> Operands:
    """Of a line's code without its comment, where the mnemonic ends at `start`."""
    if len(code) > MAX_CODE_LENGTH:
        raise refused(Span(0, start), f"this line is longer than {MAX_CODE_LENGTH:,} characters")
    try:
        shape, parts = _shape_of(code[start:])
    except ReadError as error:
        raise ReadError(error.problem.shifted(start)) from None
    starts = [*accumulate(map(len, parts), initial=start)]

    def word(extent: Extent) -> Word:
        first, last = starts[extent.first] + extent.head, starts[extent.last + 1] - extent.tail
        return Word(code[first:last], first, last)

    return Operands(
        tuple([tuple(map(word, ends)) for ends in shape.registers]),
        tuple([_as_label(word(target)) for target in shape.targets]),
        shape.immediates,
        shape.has_cases,
    )


@lru_cache(MAX_REMEMBERED)
def parse_handler_row(row: str) -> HandlerRow:
    first, limit, handler, data = _tokens(_parse(row, "handler"))
    context = Word(f"r{int(data)}", *span_of(data))
    return HandlerRow(int(first), int(limit), _as_label(Word(handler, *span_of(handler))), context)


def label_name(written: str) -> str:
    return f"@{int(written)}" if written[0] in "-0123456789" else written


def _shape_of(text: str) -> tuple[_Shape, Parts]:
    """Lines whose last constant is not closed look alike, and are not alike to the grammar."""
    for hole in _HOLES.finditer(text) if ":" in text else ():
        if hole.end() == len(text) and not hole[0].isdecimal():
            return _learn(Sample(text, [text])), [text]
    return _SHAPES.match(text)


def _as_label(word: Word) -> Word:
    return Word(label_name(word.name), word.start, word.end)


def _learn(sample: Sample) -> _Shape:
    tree = _parse(sample.text, "operands")

    def extents(*kinds: str) -> list[list[Extent]]:
        nodes = tree.find_pred(lambda node: node.data in kinds)
        return sorted([sample.extent(*span_of(token)) for token in _tokens(node)] for node in nodes)

    return _Shape(
        extents("register", "range"),
        [tokens[-1] for tokens in extents("target", "label")],
        len(list(tree.find_data("immediate"))),
        any(tree.find_data("cases")),
    )


_SHAPES: Final = Shapes(_HOLES, _learn)


@cache
def _parser() -> Lark:
    return load_grammar("v8", start=["operands", "handler"])


def _parse(text: str, rule: str) -> Tree[Token]:
    try:
        return _parser().parse(text, rule)
    except UnexpectedInput as error:
        raise ReadError(refusal(_parser(), error, text, _DESCRIPTIONS)) from None


def _tokens(node: Tree[Token]) -> Iterator[Token]:
    return (child for child in node.children if isinstance(child, Token))
