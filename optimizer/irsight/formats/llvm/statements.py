"""Find where statements end. To LLVM a line end is only white space, but it is a good first guess.

The guess is a line that starts like a statement, with the lines after it that do not. Only when the
grammar refuses a guess is it joined to the next, or cut into smaller ones.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Final

from ...ir.problems import Problem
from ...ir.text import LINE_END, line_start
from ..refusals import ReadError
from .lexical import BLANKS, NAME, WORD_END, WORD_START, Masked
from .opcodes import OPCODES
from .unreadable import UnreadableError

MAX_JOINS: Final = 32
"""How many things that look like the start of a statement may stand inside one."""

_NO_CONSTANT: Final = r"(?!(?:\s+(?:inbounds|inrange|nuw|nsw|nusw|exact)){0,4}\s*\()"
_OWN_LINE: Final = re.compile(
    r"(?<![,(\[{<=\s])[ \t]*+[\r\n]\s*+(?!(?:to|unwind|cleanup|catch|filter|i\d+)\b)(?=[a-z])"
)
"""Before a line that is more likely a statement with a misspelt opcode than a continuation."""


class Boundaries:
    def __init__(self, definition: str, keywords: str, label: str = "(?!)") -> None:
        start = rf"{definition}|#dbg_|(?:{keywords}){WORD_END}{_NO_CONSTANT}|{label}"
        self.guess = re.compile(rf"{label}|\S[^\r\n]*+(?:\s++(?!{start})\S[^\r\n]*+)*", re.ASCII)
        self.definition = definition
        self.anywhere = rf"{WORD_START}(?:({label})|{start})"


INSIDE: Final = Boundaries(
    rf"%{NAME}\s*+=",
    "|".join([*OPCODES, "tail", "musttail", "notail", "uselistorder"]),
    rf"{NAME}:",
)
OUTSIDE: Final = Boundaries(
    rf"[!@%$^](?:[-\w$.\\]++|{NAME})\s*+=",
    r"declare|define|attributes|source_filename|module|target(?!\s*\()|uselistorder(?:_bb)?",
)


class Statements[T]:
    def __init__(self, text: Masked, boundaries: Boundaries, read: Callable[[str], T]) -> None:
        self._code, self._skeleton = text
        self._boundaries = boundaries
        self._read = read
        self._pending: list[tuple[int, int]] = []

    def between(self, first: int, last: int) -> Iterator[tuple[int, int, T | Problem]]:
        """The start and end of each statement, and what `read` makes of it."""
        guesses = self._boundaries.guess.finditer(self._skeleton, first, last)
        pending = self._pending = [guess.span() for guess in guesses]
        pending.reverse()
        code, read = self._code, self._read
        while pending:
            start, end = pending.pop()
            line = code[start:end].rstrip(BLANKS)
            end = start + len(line)
            try:
                outcome = read(line)
            except UnreadableError as error:
                yield from self._recovered(start, end, error)
            except ReadError as error:
                yield start, end, error.problem.shifted(start)
            else:
                yield start, end, outcome

    def _recovered(
        self, start: int, end: int, error: UnreadableError
    ) -> Iterator[tuple[int, int, T | Problem]]:
        pending, guessed_end = self._pending, end
        if error.is_incomplete:
            end, outcome = self._joined(start, end, error)
            while pending and pending[-1][0] < end:
                pending.pop()
            if not isinstance(outcome, UnreadableError):
                yield start, end, outcome
                return
            error = outcome
        # What looked like a continuation may be a statement with a misspelt opcode.
        cut = line_start(self._skeleton, min(start + error.position, end - 1))
        if cut > start:
            sooner, outcome = self._attempt(start, cut)
            if not isinstance(outcome, UnreadableError):
                pending.append((end - len(self._code[cut:end].lstrip(BLANKS)), end))
                yield start, sooner, outcome
                return
        if end == guessed_end and len(pieces := self._pieces(start, end)) > 1:
            pending += reversed(pieces)
        else:
            yield self._refused(start, end, error)

    def _joined(
        self, start: int, end: int, error: UnreadableError
    ) -> tuple[int, T | Problem | UnreadableError]:
        """The statement with the guesses that complete it, or else with the rest of its line."""
        for following, further in self._pending[: -MAX_JOINS - 1 : -1]:
            if re.compile(self._boundaries.definition).match(self._skeleton, following):
                break
            further, outcome = self._attempt(start, further)
            if not isinstance(outcome, UnreadableError):
                return further, outcome
            if self._on_one_line(end, following):
                end, error = further, outcome
            if not outcome.is_incomplete:
                break
        return end, error

    def _refused(self, start: int, end: int, error: UnreadableError) -> tuple[int, int, Problem]:
        """Reading goes on at the next line."""
        pending = self._pending
        while pending and self._on_one_line(end, pending[-1][0]):
            following, further = pending.pop()
            end = max(end, following + len(self._code[following:further].rstrip(BLANKS)))
        gaps = list(_OWN_LINE.finditer(self._skeleton, min(start + error.position, end), end))
        for gap in reversed(gaps):
            pending.append((gap.end(), end))
            end = gap.start()
        return start, end, error.problem.shifted(start)

    def _attempt(self, start: int, end: int) -> tuple[int, T | Problem | UnreadableError]:
        line = self._code[start:end].rstrip(BLANKS)
        try:
            return start + len(line), self._read(line)
        except UnreadableError as error:
            return start + len(line), error
        except ReadError as error:
            return start + len(line), error.problem.shifted(start)

    def _on_one_line(self, start: int, end: int) -> bool:
        return LINE_END.search(self._skeleton, start, end) is None

    def _pieces(self, start: int, end: int) -> list[tuple[int, int]]:
        cuts = {start, end}
        for found in re.compile(self._boundaries.anywhere).finditer(self._skeleton, start, end):
            cuts.add(found.start())
            if found[1]:
                cuts.add(found.end())
        pieces = ((self._code[a:b].lstrip(BLANKS), b) for a, b in pairwise(sorted(cuts)))
        return [(stop - len(piece), stop) for piece, stop in pieces if piece]
