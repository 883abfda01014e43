"""Parse one line into a *form*: where its operands and names lie, in any line of that shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Final

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput

from ...ir.text import Span
from ..grammar import load_grammar, refusal, span_of
from ..refusals import MAX_QUOTED, ReadError, nearest_opcode, refused
from ..shapes import Extent, Parts, Sample, Shapes
from .opcodes import OPCODES
from .vocabulary import ACC, NAME

MAX_LINE: Final = 4_000_000
"""Characters in a line, not counting its comment."""
MAX_PROBLEMS: Final = 100
"""In one chunk. Text with more is not JIT IR, and explaining each line of it would take long."""

KEYWORDS: Final = (*OPCODES, ACC, "catch", "finally", "else", "with")
_HOLES: Final = re.compile(rf"((?<=[%@$])\w+|\b(?!(?:{'|'.join(KEYWORDS)})\b)\w+)", re.ASCII)
_LINE: Final = re.compile(r"[^\S\r\n]*([^;\r\n]*)[^\r\n]*[\r\n]*")
_BEFORE_OPCODE: Final = re.compile(r"(?:\w+\s*:\s*)?(%?\w+\s*=\s*)?")
_DESCRIPTIONS: Final = {
    "REGISTER": "a register",
    "FUNCTION": "a function",
    "GLOBAL": "a global",
    "TEST": "a test",
    **{word.upper(): f"`{word}`" for word in ("catch", "finally")},
    **{"_" + word.upper(): f"`{word}`" for word in ("else", "with")},
}


@dataclass(slots=True)
class Form:
    kind: str = ""
    """As the grammar names it; empty for a label on its own."""
    words: list[str] = field(default_factory=list)
    """The opcode, then the test of a branch or the kind of a region."""
    label: Extent | None = None
    """The label that the line defines."""
    body: Extent | None = None
    """The statement, if a label stands before it."""
    target: Extent | None = None
    subject: Extent | None = None
    """The function, global or shape."""
    operands: list[Extent] = field(default_factory=list)
    names: list[Extent] = field(default_factory=list)
    """The labels or fields."""
    ranges: dict[int, tuple[Extent, Extent]] = field(default_factory=dict)
    """The ends of each operand that is a range."""
    sunk: list[Form] = field(default_factory=list)


def code_lines(text: str) -> Iterator[tuple[int, str]]:
    """The offset and text of what each line holds besides blanks and its comment, if anything."""
    for line in _LINE.finditer(text):
        if code := line[1]:
            yield line.start(1), code.rstrip()


def parse(code: str) -> tuple[Form, Parts]:
    if len(code) > MAX_LINE:
        message = f"this line is longer than the limit of {MAX_LINE:,} characters"
        raise refused(Span(0, MAX_QUOTED), message)
    return _SHAPES.match(code)


@cache
def _parser() -> Lark:
    return load_grammar("jitir", lexer="contextual")


def _learn(sample: Sample) -> Form:
    try:
        tree = _parser().parse(sample.text)
    except UnexpectedInput as error:
        raise _explained(error, sample.text) from None
    form = Form()
    for child in tree.children:
        if isinstance(child, Token):
            form.label = _extent(sample, child)
            continue
        _fill(form, child, sample)
        if form.label is not None:
            first = next(child.scan_values(lambda _: True))
            form.body = sample.extent(first.start_pos or 0, len(sample.text))
    return form


def _fill(form: Form, tree: Tree[Token], sample: Sample) -> Form:
    form.kind = str(tree.data)
    for child in tree.children:
        if isinstance(child, Token):
            if child.type in ("REGISTER", "WORD"):
                form.operands.append(_extent(sample, child))
            elif child.type in ("FUNCTION", "GLOBAL"):
                form.subject = _extent(sample, child)
            else:
                form.words.append(str(child))
            continue
        tokens = [token for token in child.children if isinstance(token, Token)]
        if child.data == "sunk":
            form.sunk.append(_fill(Form(), child, sample))
        elif child.data == "target":
            form.target = _extent(sample, tokens[0])
        elif child.data == "range":
            first, last = (_extent(sample, token) for token in tokens)
            form.ranges[len(form.operands)] = first, last
            form.operands.append(Extent(first.first, first.head, last.last, last.tail))
        elif not NAME.fullmatch(tokens[0]):
            message = f"expected a {child.data}, found `{tokens[0][:MAX_QUOTED]}`"
            raise refused(span_of(tokens[0]), message)
        elif child.data == "shape":
            form.subject = _extent(sample, tokens[0])
        else:
            form.names.append(_extent(sample, tokens[0]))
    return form


def _extent(sample: Sample, token: Token) -> Extent:
    return sample.extent(*span_of(token))


def _explained(error: UnexpectedInput, line: str) -> ReadError:
    expected = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
    if "BINARY" in expected:
        return _bad_opcode(line)
    takes_value = "REGISTER" in expected
    descriptions = {**_DESCRIPTIONS, "WORD": "a literal" if takes_value else _wanted_name(line)}
    problem = refusal(_parser(), error, line, descriptions)
    return ReadError(problem)


def _wanted_name(line: str) -> str:
    opcode = NAME.match(line, _opcode_position(line).end())
    return "a label" if opcode and opcode[0] in ("jmp", "br", "try", "leave", "phi") else "a name"


def _opcode_position(line: str) -> re.Match[str]:
    before = _BEFORE_OPCODE.match(line)
    assert before is not None
    return before


def _bad_opcode(line: str) -> ReadError:
    before = _opcode_position(line)
    target = NAME.match(line, before.start(1)) if before[1] else None
    if target and target[0] != ACC:
        message = f"expected a register, found `{target[0][:MAX_QUOTED]}`"
        return refused(Span(*target.span()), message, "%" + target[0])
    start = before.end()
    word = NAME.match(line, start)
    if word is None:
        found = f"`{line[start]}`" if line[start:] else "the end of the line"
        span = Span(start, min(start + 1, len(line)))
        return refused(span, f"expected an instruction, found {found}")
    opcode, span = word[0][:MAX_QUOTED], Span(*word.span())
    if opcode in ("func", "declare"):
        return refused(span, f"`{opcode}` must begin its line")
    if opcode in OPCODES:
        lack = "has no result to assign" if before[1] else "needs a destination, such as `%d =`"
        return refused(span, f"`{opcode}` {lack}")
    suggestion = nearest_opcode(opcode, OPCODES)
    hint = f"; did you mean `{suggestion}`?" if suggestion else ""
    return refused(span, f"expected an instruction, found `{opcode}`{hint}", suggestion)


_SHAPES: Final = Shapes(_HOLES, _learn)
