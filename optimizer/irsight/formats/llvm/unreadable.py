"""Say why the grammar refuses a statement."""

from collections.abc import Callable, Collection
from typing import Final

from ...ir.problems import SYNTAX_ERROR, Problem
from ...ir.text import Span
from ..refusals import ReadError, nearest_opcode, terminal_in_words, unexpected
from .opcodes import OPCODES
from .tables import END, tables
from .tokens import FOLDED, UNCLOSED, Token

_BRACKETS: Final = ("LOCAL", "LBRACE", "LSQB", "LESSTHAN")
_CLASSES: Final = (
    ("STORE", "an opcode", None),
    ("FUNCTION", "a definition or declaration", None),
    ("TYPE", "a type", (*_BRACKETS, "LABEL", "METADATA", "ELLIPSIS")),
    ("BYTES", "a value", (*_BRACKETS, *FOLDED, "GLOBAL", "NUMBER", "LITERAL", "STUB", "ASM")),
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


class UnreadableError(ReadError):
    """The text may yet be a part of a statement, or several. So it is explained only on demand."""

    def __init__(self, line: str, token: Token, expected: Callable[[], Collection[str]]) -> None:
        self.line, self._token, self._expected = line, token, expected
        self.is_incomplete = token[0] in (END, UNCLOSED)
        self.position = len(line) if self.is_incomplete else token[2]

    @property
    def problem(self) -> Problem:
        kind, word, start, _ = self._token
        if kind == UNCLOSED or word == '"' or (word == "/" and not self.line[start + 1 :].strip()):
            what = {'"': "string", "/": "comment"}.get(word, "bracket")
            return Problem(SYNTAX_ERROR, Span(start, start + 1), f"this {what} is not closed")
        span, expected = Span(start, start + len(word)), self._expected()
        if "STORE" in expected and word.isidentifier() and (guess := nearest_opcode(word, OPCODES)):
            message = f"unknown opcode `{word}`; did you mean `{guess}`?"
            return Problem(SYNTAX_ERROR, span, message, guess)
        return unexpected(self.line, span, _in_words(expected))


def _in_words(expected: Collection[str]) -> list[str]:
    descriptions = dict(_DESCRIPTIONS)
    for leader, words, others in reversed(_CLASSES):
        if leader in expected:
            descriptions.update(dict.fromkeys((leader, *(others or expected)), words))
    spellings = {terminal: word for word, terminal in tables().fixed_words.items()}
    return [descriptions.get(t) or terminal_in_words(t, spellings.get(t)) for t in expected]
