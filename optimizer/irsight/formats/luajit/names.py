"""The traces, opcodes and references of a chunk. A half-typed line still gives what it has."""

import re
from collections.abc import Iterator

from ...ir.text import Span
from ..base import Kind, Occurrence
from ..refusals import ReadError
from .lines import HEADLESS, body_lines, coloured_span, sections_of
from .listing import LOOP
from .lowering import BASE
from .syntax import (
    DOUBTFUL,
    HEAD,
    MAX_LENGTH,
    REFERENCE,
    Operand,
    decode,
    plain,
    references,
)


def occurrences(text: str) -> Iterator[Occurrence]:
    sections = sections_of(text)
    if first := sections.first:
        if sections.body:
            yield Occurrence(Kind.FUNCTION, sections.name, Span(*first.span("title")), defines=True)
        yield from _trace(first, "parent")
    defined: set[str] = set()
    for parts in body_lines(text, sections.body) if sections.body else ():
        if (parts["reference"] or parts["dots"]) and len(parts["code"]) <= MAX_LENGTH:
            yield from _names_in(parts, defined)
    if sections.last:
        yield from _trace(sections.last, "target")


def _trace(heading: re.Match[str], group: str) -> Iterator[Occurrence]:
    if heading[group]:
        yield Occurrence(Kind.FUNCTION, f"{HEADLESS} {heading[group]}", Span(*heading.span(group)))


def _names_in(parts: re.Match[str], defined: set[str]) -> Iterator[Occurrence]:
    name, written, base = parts["reference"], parts["code"], parts.start("code")
    if loop := LOOP.match(written):
        yield Occurrence(Kind.OPCODE, loop[1], Span(base + loop.start(1), base + loop.end(1)))
        return
    if name:
        defined.add(name)
        yield Occurrence(Kind.REGISTER, name, Span(*parts.span("reference")), defines=True)
    if (owner := (parts["register"] or "").removeprefix("{")) in defined:
        end = parts.end("register")
        yield Occurrence(Kind.REGISTER, owner, Span(end - len(owner), end))
    code = plain(written)
    head = HEAD.match(code)
    assert head is not None
    opcode = Span(*head.span("opcode")) if name else Span(0, len("SNAP"))
    if opcode.start < opcode.end:
        yield Occurrence(Kind.OPCODE, code[slice(*opcode)], coloured_span(written, opcode, base))
    for operand in _operands(written, opcode.end):
        is_reference = operand.kind == REFERENCE and operand.text != BASE
        if is_reference or (operand.kind == DOUBTFUL and operand.text in defined):
            span = coloured_span(written, operand.span, base)
            yield Occurrence(Kind.REGISTER, operand.text, span)


def _operands(written: str, start: int) -> Iterator[Operand]:
    if '"' in written and not written.startswith("SNAP"):
        try:  # Only the number of operands can tell where a string ends.
            return iter(decode(written).operands)
        except ReadError:
            pass
    return references(plain(written), start)
