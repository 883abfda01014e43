"""Parse one statement with the grammar, once for each shape."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Final

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from ...ir.text import INVALID_IR, SYNTAX_ERROR, Problem, Span, nearest
from ..grammar import load_grammar, refusal
from ..shapes import Extent, Parts, Sample, Shapes
from .lexical import NAME_CHARACTER, masked
from .opcodes import OPCODES

MAX_NESTING: Final = 100
MAX_STATEMENT: Final = 2_000_000
"""Characters, not counting strings and the plain numbers of a global's initializer."""

MAX_SHAPE: Final = 4000
"""Longer statements are remembered only for a while, lest editing one should fill the memory."""
TABLE_RUN: Final = 32
"""So many plain numbers in a row are skipped in a global's initializer."""

_NUMBER: Final = r"[-+]?(?:0x[KLMHR]?[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)"
_HOLES: Final = re.compile(
    rf"((?<=[%@$]){NAME_CHARACTER}+|(?<![-+\w$.\\]){_NUMBER}(?![-+\w$.]))", re.ASCII
)
_TABLE: Final = re.compile(rf"(?<=, )(?:(?:i\d+|float|double) {_NUMBER}, ){{{TABLE_RUN},4096}}")
_OPENING: Final = frozenset("([{<")
_CLOSING: Final = frozenset(")]}>")
_FOLDED: Final = frozenset(
    {"BINARY", "COMPARE", "UNARY", "CAST", "SELECT", "VECTOR", "MEMBER", "GEP", "CONSTANT"}
)
_GROUPS: Final = {"addrspace": "ADDRSPACE", "target": "TYPE"}
_PUNCTUATION: Final = _OPENING | _CLOSING | {",", "=", "to", "x", "within", "from", "unwind"}

_BRACKETS: Final = ("LOCAL", "LBRACE", "LSQB", "LESSTHAN")
_CLASSES: Final = (
    ("STORE", "an opcode", None),
    ("FUNCTION", "a definition or declaration", None),
    ("TYPE", "a type", (*_BRACKETS, "LABEL", "METADATA", "ELLIPSIS")),
    ("BYTES", "a value", (*_BRACKETS, *_FOLDED, "GLOBAL", "NUMBER", "LITERAL", "STUB", "ASM")),
    ("BYTES", "a value", ("BLOCKADDRESS", "STAR", "LPAR", "ADDRSPACE", "WORD")),
    ("GROUP_ID", "an attribute", ("WORD", "GROUP", "ADDRSPACE", "NUMBERED", "STRING")),
)
"""Where the first terminal is expected, the words stand for it and the others, or for all."""
_DESCRIPTIONS: Final = {
    "LOCAL": "a `%` name",
    "GLOBAL": "an `@` name",
    "NUMBER": "a number",
    "STRING": "a string",
    "WORD": "a keyword",
    "LITERAL": "a keyword",
    "NODE": "metadata",
    "VALUE_LIST": "metadata",
    "METADATA_NAME": "a metadata attachment",
    "ADDRSPACE": "`addrspace`",
    "VARIABLE": "`global` or `constant`",
    "ALIAS": "`alias`",
    "PREFIX": "`personality`",
    "CLAUSE": "`catch` or `filter`",
}


class StatementError(Exception):
    """The problem's span counts from the start of the statement."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @property
    def problem(self) -> Problem:
        return self._problem


class UnreadableError(StatementError):
    """The grammar refuses the text, which may yet be a part of a statement, or several."""

    def __init__(self, line: str, error: UnexpectedInput) -> None:
        self._line, self._error = line, error
        token = error.token if isinstance(error, UnexpectedToken) else None
        self.is_incomplete = token is not None and token.type in ("$END", "UNCLOSED")
        self.position = len(line) if self.is_incomplete else error.pos_in_stream or 0

    @property
    def problem(self) -> Problem:
        error, line = self._error, self._line
        if not isinstance(error, UnexpectedToken):
            return refusal(_parser(), error, line, _DESCRIPTIONS)
        start = error.token.start_pos or 0
        if error.token.type == "UNCLOSED" or error.token in ('"', "/"):
            what = {'"': "string", "/": "comment"}.get(str(error.token), "bracket")
            if what != "comment" or not line[start + 1 :].strip():
                return Problem(SYNTAX_ERROR, Span(start, start + 1), f"this {what} is not closed")
        expected = error.accepts or error.expected
        descriptions = dict(_DESCRIPTIONS)
        for leader, words, others in reversed(_CLASSES):
            if leader in expected:
                descriptions.update(dict.fromkeys((leader, *(others or expected)), words))
        problem = refusal(_parser(), error, line, descriptions)
        word = line[problem.span.start : problem.span.end]
        if "STORE" in expected and word.isidentifier() and (guess := _nearest_opcode(word)):
            message = f"unknown opcode `{word}`; did you mean `{guess}`?"
            return Problem(SYNTAX_ERROR, problem.span, message, guess)
        return problem


def _nearest_opcode(word: str) -> str | None:
    completions = [opcode for opcode in OPCODES if opcode.startswith(word)]
    return nearest(word, completions) or nearest(word, OPCODES)


class Node:
    """A rule or a token, without punctuation. It is shared by all statements of one shape."""

    __slots__ = ("_by_kind", "children", "extent", "kind")

    def __init__(self, kind: str, extent: Extent, children: Sequence[Node] = ()) -> None:
        self.kind = kind
        self.extent = extent
        self.children = children
        self._by_kind: dict[str, list[Node]] = {}
        for child in children:
            self._by_kind.setdefault(child.kind, []).append(child)

    def all(self, kind: str) -> Sequence[Node]:
        return self._by_kind.get(kind, ())

    def one(self, kind: str) -> Node:
        return self._by_kind[kind][0]


class Parsed:
    """A statement and its tree. `start` is the grammar's rule for it."""

    def __init__(self, line: str, start: str) -> None:
        self.line = line
        skeleton = masked(line).skeleton if '"' in line else line
        self.is_abridged = False
        """Whether elements of a long table of numbers are missing from the tree."""
        if start == "entity":
            skeleton, tables = _TABLE.subn(lambda run: " " * len(run[0]), skeleton)
            self.is_abridged = tables > 0
        if len(skeleton) > MAX_STATEMENT and _weight(skeleton) > MAX_STATEMENT:
            message = (
                f"this statement is too long to read: the limit is {MAX_STATEMENT:,} characters"
            )
            raise StatementError(Problem(SYNTAX_ERROR, Span(0, 1), message))
        try:
            if len(skeleton) > MAX_SHAPE:
                self.root, parts = _long_statement(skeleton, start)
            else:
                self.root, parts = _shapes(start).match(skeleton)
        except UnexpectedInput as error:
            raise UnreadableError(line, error) from None
        self._starts = [0, *accumulate(map(len, parts))]

    def span(self, node: Node) -> Span:
        first, head, last, tail = node.extent
        return Span(self._starts[first] + head, self._starts[last + 1] - tail)

    def text(self, node: Node) -> str:
        first, head, last, tail = node.extent
        return self.line[self._starts[first] + head : self._starts[last + 1] - tail]

    def count(self, node: Node) -> int:
        text = self.text(node)
        if text.startswith("u0x") and len(text) < 20:
            return int(text[1:], 16)
        if not text.isdecimal() or len(text) > 20:
            raise self.invalid(node, "expected a whole number that is not negative")
        return int(text)

    def invalid(self, node: Node, message: str, rule: str = INVALID_IR) -> StatementError:
        return StatementError(Problem(rule, self.span(node), message))


def _weight(skeleton: str) -> int:
    return len(skeleton) - skeleton.count("0") - skeleton.count(" ")


class _Grouper(PostLex):
    """Makes one token of an attribute or metadata node with all that its brackets hold."""

    always_accept = ("OTHER",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        held: Token | None = None
        in_flags, depth = False, 0
        for token in stream:
            if held is not None:
                # In `getelementptr inbounds (...)`, the brackets are not the flag's.
                opens = token == ("{" if held == "!" else "(")
                if opens and (not in_flags or held == "inrange"):
                    yield _group(held, token, stream)
                    held = None
                    continue
                yield held
                held = None
            if token.type in ("WORD", "METADATA_NAME") or token == "!":
                held = token
                continue
            in_flags = token.type in _FOLDED
            depth += (token in _OPENING) - (token in _CLOSING)
            if depth > MAX_NESTING:
                span = Span(token.start_pos or 0, token.end_pos or 0)
                message = f"brackets are nested too deeply: the limit is {MAX_NESTING}"
                raise StatementError(Problem(SYNTAX_ERROR, span, message))
            yield token
        if held is not None:
            yield held


def _group(head: Token, opening: Token, stream: Iterator[Token]) -> Token:
    depth, previous = 1, opening
    for token in stream:
        is_local = token.type == "LOCAL" and previous.type == "TYPE"
        if head == "!" and (is_local or token.type == "METADATA"):
            span = Span(token.start_pos or 0, token.end_pos or 0)
            what = "a local value" if is_local else "the type `metadata`"
            raise StatementError(Problem(INVALID_IR, span, f"a metadata node cannot hold {what}"))
        previous = token
        depth += (token in _OPENING) - (token in _CLOSING)
        if depth == 0:
            kind = _GROUPS.get(str(head), "GROUP") if head.type == "WORD" else "NODE"
            return Token(kind, str(head), head.start_pos, end_pos=token.end_pos)
    return Token.new_borrow_pos("UNCLOSED", str(opening), opening)


@cache
def _parser() -> Lark:
    starts = ["instruction", "entity", "type"]
    return load_grammar(
        "llvm",
        start=starts,
        lexer="basic",
        postlex=_Grouper(),
        keep_all_tokens=True,
        g_regex_flags=re.ASCII,
    )


@cache
def _shapes(start: str) -> Shapes[Node]:
    return Shapes(_HOLES, partial(_tree, start))


@lru_cache(maxsize=16)
def _long_statement(skeleton: str, start: str) -> tuple[Node, Parts]:
    return _tree(start, Sample(skeleton, [skeleton])), [skeleton]


def _tree(start: str, sample: Sample) -> Node:
    return _node(_parser().parse(sample.text, start), sample)[0]


def _node(tree: Tree[Token], sample: Sample) -> tuple[Node, int, int]:
    """With its start and end. The depth of the recursion is bounded by `MAX_NESTING`."""
    children: list[Node] = []
    first = last = -1
    for child in tree.children:
        if isinstance(child, Tree):
            node, start, last = _node(child, sample)
            children.append(node)
        elif child is not None:
            start, last = child.start_pos or 0, child.end_pos or 0
            if child not in _PUNCTUATION:
                children.append(Node(child.type, sample.extent(start, last)))
        first = start if first < 0 else first
    return Node(str(tree.data), sample.extent(first, last), children), first, last
