"""Cut code into statements, and parse each into a *form*: which of its words is what."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Final

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput

from ...ir.problems import INVALID_IR, SYNTAX_ERROR, Problem, undefined
from ...ir.text import LINE_END, Span
from ..grammar import load_grammar, refusal
from ..refusals import MAX_QUOTED, ReadError, refused
from ..shapes import Extent, Parts, Sample, Shapes
from .lexical import CHARACTER, NAME, NUMBER, QUOTED, TOKEN

MAX_STATEMENT: Final = 4_000_000
"""Characters in one statement."""
MAX_NESTING: Final = 64
"""Levels of `ptr` in one type."""
MAX_PROBLEMS: Final = 100
"""In one chunk. Text with more is not Bril, and explaining all of it would take long."""
MAX_REREAD: Final = 4096
"""Characters that are tried as a statement, within a longer one that was refused."""

_STRUCT: Final = rf"struct\s+{NAME}\s*=\s*\{{[^{{}}]*+\}}?"
_STATEMENT: Final = re.compile(
    rf"\.{NAME}\s*:|\}}|{_STRUCT}|(?=\S)(?:[^;{{}}'\"]++|{QUOTED}|['\"])*+[;{{]?"
)
_HOLES: Final = re.compile(rf"({NAME}|(?<![@.])(?:{NUMBER}|{CHARACTER}))")
# Only in imports and structs do words matter to the grammar, so their shapes are not kept.
_IS_DECLARATION: Final = re.compile(r'from\s*"|struct\s+[\w%.]+\s*=\s*\{')
_TOO_DEEP: Final = re.compile(rf"(?:<[^<>]*+){{{MAX_NESTING + 1}}}")
_DESCRIPTIONS: Final = {
    "WORD": "a name",
    "FUNCTION": "a function",
    "LABEL": "a label",
    "STRING": "a quoted path",
    **{"_" + word.upper(): f"`{word}`" for word in ("from", "import", "as", "struct")},
}


@dataclass(slots=True)
class Form:
    """A word is known by its place in the statement's parts, which is never 0."""

    kind: str
    """As the grammar names it."""
    target: int = 0
    type: Extent | None = None
    """Of the target, or of what a function returns."""
    opcode: int = 0
    words: list[int] = field(default_factory=list)
    """The operands without a sigil."""
    functions: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    params: list[tuple[int, Extent]] = field(default_factory=list)
    aliases: list[tuple[int, int]] = field(default_factory=list)
    """Each imported function, and its name here."""
    path: str = ""


class Statement:
    """It is the `syntax` of its instruction."""

    __slots__ = ("end", "form", "parts", "start")

    def __init__(self, code: str, start: int = 0) -> None:
        """Raises `ReadError`, with a span within `code`."""
        if len(code) > MAX_STATEMENT:
            message = f"this statement is longer than the limit of {MAX_STATEMENT:,} characters"
            raise refused(Span(0, MAX_QUOTED), message)
        self.parts: Parts
        if code[0] in "fs" and _IS_DECLARATION.match(code):
            self.parts = _HOLES.split(code)
            self.form = _learn(Sample(code, self.parts))
        else:
            self.form, self.parts = _SHAPES.match(code)
        self.start, self.end = start, start + len(code)

    @property
    def opcode(self) -> str:
        return self.parts[self.form.opcode]

    def name(self, place: int) -> str:
        """With its sigil."""
        sigil = self.parts[place - 1][-1:]
        return sigil + self.parts[place] if sigil in ("@", ".") else self.parts[place]

    def span(self, place: int) -> Span:
        end = self.start + sum(map(len, self.parts[: place + 1]))
        return Span(end - len(self.name(place)), end)


class Complaints:
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems
        self.excused: set[str] = set()
        """The names in text that could not be read, which may have been meant to define them."""

    @property
    def is_full(self) -> bool:
        return len(self.problems) >= MAX_PROBLEMS

    def add(
        self, span: Span, message: str, rule: str = INVALID_IR, cure: str | None = None
    ) -> None:
        if not self.is_full:
            self.problems.append(Problem(rule, span, message, cure))

    def at(self, statement: Statement, place: int, message: str) -> None:
        if not self.is_full:
            self.add(statement.span(place), message)

    def undefined(self, what: str, name: str, span: Span, known: Iterable[str]) -> None:
        if name not in self.excused and not self.is_full:
            self.problems.append(undefined(what, name, span, known))


def statements(code: str, complaints: Complaints) -> Iterator[Statement]:
    """`code` has no comments. After a mistake, reading goes on at the next `;` or line."""
    position = refused_until = 0
    while not complaints.is_full:
        limit = position + MAX_REREAD if position + MAX_REREAD < refused_until else len(code)
        if (found := _STATEMENT.search(code, position, limit)) is None:
            return
        start, position = found.span()
        text = found[0].rstrip()
        try:
            yield Statement(text, start)
        except ReadError as error:
            refused_until = max(refused_until, position)
            if unfinished := _first_line_if_whole(text, start):
                unfinished.end = position = unfinished.end - 1
                complaints.add(Span(position, position), "expected `;`", SYNTAX_ERROR, ";")
                yield unfinished
                continue
            span = error.problem.shifted(start).span
            complaints.add(span, error.problem.message, SYNTAX_ERROR)
            if line_end := LINE_END.search(code, span.start, position):
                position = line_end.end()
            complaints.excused.update(TOKEN.findall(code, start, position))


def _first_line_if_whole(text: str, start: int) -> Statement | None:
    try:
        return Statement(LINE_END.split(text, maxsplit=1)[0].rstrip() + ";", start)
    except ReadError:
        return None


@cache
def _parser() -> Lark:
    return load_grammar("bril", lexer="contextual")


def _learn(sample: Sample) -> Form:
    if too_deep := _TOO_DEEP.search(sample.text):
        message = f"this type is nested deeper than the limit of {MAX_NESTING}"
        raise refused(Span(too_deep.start(), too_deep.start() + 1), message)
    try:
        tree = _parser().parse(sample.text)
    except UnexpectedInput as error:
        raise ReadError(refusal(_parser(), error, sample.text, _DESCRIPTIONS)) from None
    form = Form(str(tree.data))
    operands = {"WORD": form.words, "FUNCTION": form.functions, "LABEL": form.labels}
    for child in tree.children:
        if isinstance(child, Tree):
            _note(form, child, sample)
        elif child.type == "STRING":
            form.path = child[1:-1]
        else:
            operands[child.type].append(_place(child, sample))
    return form


def _note(form: Form, tree: Tree[Token], sample: Sample) -> None:
    tokens: list[Token] = list(tree.scan_values(lambda _: True))
    first = _place(tokens[0], sample)
    typed = tokens if tree.data == "type" else tokens[1:]
    extent = sample.extent(typed[0].start_pos or 0, typed[-1].end_pos or 0) if typed else None
    if tree.data == "opcode":
        form.opcode = first
    elif tree.data == "alias":
        form.aliases.append((first, _place(tokens[-1], sample)))
    elif tree.data == "param" and extent:
        form.params.append((first, extent))
    else:
        form.target, form.type = first if tree.data == "target" else 0, extent


def _place(token: Token, sample: Sample) -> int:
    end = token.end_pos or 0
    return sample.extent(end - 1, end).first


_SHAPES: Final = Shapes(_HOLES, _learn)
