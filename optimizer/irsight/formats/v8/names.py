"""The opcodes, registers and labels of a function. A half-typed line still gives what it has."""

import re
from collections.abc import Iterator
from typing import Final

from ...ir.text import Span
from ..base import Kind, Occurrence
from .bytecode import register_name
from .lines import without_comment
from .listing import Line, Listing
from .opcodes import SIGNATURES, Flow, flow_of
from .syntax import MNEMONIC, label_name

_WORDS: Final = re.compile(
    r"""
      \w*\[(?:\d+:(?:".*"|0x.*>)\]|\d+:(?:"|0x).*|[^\]]*) | "[^"]*" | \#\w* | \(\w+
    | (?P<register>(?:[ra]\d{1,9}\b|<(?:this|closure|context)>))(?P<goes_on>\s*-)?
    | @\s*(?P<offset>\d{1,9})
    | (?P<name>[A-Za-z_.]\w*)
    | \w+
    """,
    re.VERBOSE | re.DOTALL,
)


def occurrences(text: str) -> Iterator[Occurrence]:
    listing = Listing(text)
    if (span := listing.sections.name_span) is not None:
        yield Occurrence(Kind.FUNCTION, listing.sections.name, span, defines=True)
    found = [name for line in listing.lines for name in _names_in_code(line)]
    for base, row in listing.handlers.items():
        for kind, (name, start, end) in (Kind.LABEL, row.handler), (Kind.REGISTER, row.context):
            found.append(Occurrence(kind, name, Span(base + start, base + end)))
    # Every line has an offset, but only those that something names are labels.
    named = {occurrence.name for occurrence in found if occurrence.kind is Kind.LABEL}
    for line in listing.lines:
        if line.label and (line.offset is None or line.label in named):
            found.append(Occurrence(Kind.LABEL, line.label, line.label_span, defines=True))
    yield from sorted(found, key=lambda occurrence: occurrence.span)


def is_label(word: str) -> bool:
    match = _WORDS.fullmatch(word)
    return match is not None and match.lastgroup == "name"


def _names_in_code(line: Line) -> Iterator[Occurrence]:
    code, base = without_comment(line.parts["code"]), line.parts.start("code")
    mnemonic = MNEMONIC.match(code)
    if mnemonic is None:
        return
    opcode, end = mnemonic[1], base + mnemonic.end(1)
    meanings = SIGNATURES.get(opcode, [])
    if meanings and (register := meanings[0].implicit_write):
        digits = end - len(register[1:])
        yield Occurrence(Kind.OPCODE, opcode, Span(base, digits))
        yield Occurrence(Kind.REGISTER, register, Span(digits, end), defines=True)
    else:
        yield Occurrence(Kind.OPCODE, opcode, Span(base, end))
    kinds = max((meaning.registers for meaning in meanings), key=len, default=[])[::-1]
    jumps = flow_of(opcode) not in (Flow.NEXT, Flow.STOP)
    for word in _WORDS.finditer(code, mnemonic.end()):
        if word["register"]:
            defines = bool(kinds) and kinds[-1].startswith("reg_out")
            name = register_name(word["register"])
            yield Occurrence(Kind.REGISTER, name, _span(word, "register", base), defines)
            if kinds and not word["goes_on"]:
                kinds.pop()
        elif jumps and (group := word.lastgroup):
            yield Occurrence(Kind.LABEL, label_name(word[group]), _span(word, group, base))


def _span(match: re.Match[str], group: str, base: int) -> Span:
    return Span(base + match.start(group), base + match.end(group))
