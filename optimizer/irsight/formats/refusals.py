"""How a reader refuses a statement, and the words in which it does."""

from collections.abc import Collection, Iterable, Sequence
from typing import Final

from ..ir.problems import SYNTAX_ERROR, Problem, nearest
from ..ir.text import Span

MAX_ALTERNATIVES: Final = 6
MAX_QUOTED: Final = 40
END_OF_LINE: Final = "the end of the line"


class ReadError(Exception):
    """The problem's span counts from the start of what was being read."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @property
    def problem(self) -> Problem:
        return self._problem


def refused(span: Span, message: str, suggestion: str | None = None) -> ReadError:
    return ReadError(Problem(SYNTAX_ERROR, span, message, suggestion))


def unexpected(line: str, span: Span, expected: Iterable[str]) -> Problem:
    """An empty span is the end of the line."""
    found = f"`{line[span.start : span.end][:MAX_QUOTED]}`" if span.end > span.start else None
    words = sorted(set(expected))
    if len(words) > MAX_ALTERNATIVES:
        # Descriptions such as "a type" say more than a sample of keywords.
        words = [*sorted(words, key=lambda word: word[0] == "`")[:MAX_ALTERNATIVES], "the like"]
    message = f"expected {enumeration(words, 'or')}, found {found or END_OF_LINE}"
    return Problem(SYNTAX_ERROR, span, message if words else f"unexpected {found}")


def terminal_in_words(terminal: str, spelling: str | None) -> str:
    """`spelling` is that of a fixed word."""
    if spelling is not None:
        return f"`{spelling}`"
    return END_OF_LINE if "END" in terminal else terminal.lower().replace("_", " ")


def enumeration(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def nearest_opcode(word: str, opcodes: Collection[str]) -> str | None:
    """One that `word` is the start of comes first, since it may only be half typed."""
    completions = [opcode for opcode in opcodes if opcode.startswith(word)]
    return nearest(word, completions) or nearest(word.lower(), opcodes)
