"""Parse one statement with the grammar, once for each shape."""

import re
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Final

from ...ir.problems import INVALID_IR, Problem
from ...ir.text import Span
from ..refusals import ReadError, refused
from ..shapes import Parts, Sample, Shapes
from .lexical import NAME_CHARACTER, masked
from .parser import Node, parse
from .unreadable import UnreadableError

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
            raise refused(Span(0, 1), message)
        try:
            if len(skeleton) > MAX_SHAPE:
                self.root, parts = _long_statement(skeleton, start)
            else:
                self.root, parts = _shapes(start).match(skeleton)
        except UnreadableError as error:
            error.line = line  # With its strings, to be quoted.
            raise
        self._starts = [0, *accumulate(map(len, parts))]

    def span(self, node: Node) -> Span:
        first, head, last, tail = node.extent
        return Span(self._starts[first] + head, self._starts[last + 1] - tail)

    def end(self, node: Node) -> int:
        return self._starts[node.extent[2] + 1] - node.extent[3]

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

    def invalid(self, node: Node, message: str, rule: str = INVALID_IR) -> ReadError:
        return ReadError(Problem(rule, self.span(node), message))


def _weight(skeleton: str) -> int:
    return len(skeleton) - skeleton.count("0") - skeleton.count(" ")


@cache
def _shapes(start: str) -> Shapes[Node]:
    return Shapes(_HOLES, partial(parse, start))


@lru_cache(maxsize=16)
def _long_statement(skeleton: str, start: str) -> tuple[Node, Parts]:
    return parse(start, Sample(skeleton, [skeleton])), [skeleton]
