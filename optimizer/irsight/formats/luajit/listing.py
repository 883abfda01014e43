"""The lines of one trace's IR, decoded and checked."""

import re
from dataclasses import replace
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.problems import INVALID_IR, NO_ADVICE, SYNTAX_ERROR, Problem
from ...ir.text import Span
from ..refusals import ReadError
from .lines import LOOKS_LIKE_CODE, body_lines, coloured_span, sections_of, without_comment
from .syntax import Code, Operand, decode, decode_snapshot, plain

MAX_ERRORS: Final = 100
"""After this many in a trace, the rest of it is not read."""

LOOP: Final = re.compile(r"-++\s*+(LOOP)[\s-]*+(?:;.*)?$")
_ELLIPSIS: Final = re.compile(r"[\[(]?(?:\.\.\.+|…)[\])]?\s*$")


class Line(NamedTuple):
    parts: re.Match[str]
    """The groups of `lines.LINE`."""
    end: int
    """Before any comment."""
    code: Code | None
    """None for a snapshot."""
    operands: tuple[Operand, ...]

    def span_of(self, span: Span) -> Span:
        """Of a part of its code."""
        return coloured_span(self.parts["code"], span, self.parts.start("code"))


class Listing:
    def __init__(self, text: str) -> None:
        self.sections = sections_of(text)
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        """Why advice could be wrong."""
        self.once: list[Line] = []
        """The lines above `LOOP`; all, if there is none."""
        self.loop: re.Match[str] | None = None
        self.repeated: list[Line] = []
        self.phis: list[Line] = []
        self.unread: set[str] = set()
        """The references of the lines that could not be decoded."""
        self.has_gaps = False
        if self.sections.body and not self.sections.is_html(text):
            self._read(text, self.sections.body)
        if not (self.sections.after or self._has_every_phi()):
            end = len(text.rstrip())
            self._withhold(Span(max(end - 1, 0), end), "the IR is cut off here")

    def _read(self, text: str, body: Span) -> None:
        lines = self.once
        for parts in body_lines(text, body):
            reference, written = parts.group("reference", "code")
            end = parts.start("code") + len(without_comment(written))
            try:
                if not reference:
                    if parts["dots"]:
                        lines.append(Line(parts, end, None, decode_snapshot(written)))
                    else:
                        self._check_stray(parts)
                elif written.startswith("-") and LOOP.match(written):
                    self._start_loop(parts)
                    lines = self.repeated
                else:
                    code = decode(written)
                    line = Line(parts, end, code, code.operands)
                    (self.phis if code.opcode.op is ops.PHI else lines).append(line)
            except ReadError as error:
                self._refuse(parts, error)
            if len(self.problems) >= MAX_ERRORS:
                break

    def _start_loop(self, parts: re.Match[str]) -> None:
        if self.loop is not None:
            span = Span(*parts.span("statement"))
            self.problems.append(Problem(INVALID_IR, span, "a trace has one `LOOP` at most"))
        self.loop = self.loop or parts

    def _check_stray(self, parts: re.Match[str]) -> None:
        """A line that is neither damaged code nor a gap is the program's output."""
        code = plain(parts["code"])
        span = Span(parts.start("code"), parts.start("code") + len(code.partition(" ")[0]))
        if _ELLIPSIS.match(code):
            self.has_gaps = True
            self._withhold(span, "lines are left out here")
        elif code and (LOOKS_LIKE_CODE.search(f" {code} ") or "- LOOP -" in code):
            expected = "`....`" if "SNAP" in code else "a reference such as `0001`"
            self.problems.append(Problem(SYNTAX_ERROR, span, f"expected {expected} here"))

    def _refuse(self, parts: re.Match[str], error: ReadError) -> None:
        if parts["reference"]:
            self.unread.add(parts["reference"])
        span = coloured_span(parts["code"], error.problem.span, parts.start("code"))
        if error.problem.rule == NO_ADVICE:
            self._withhold(span, error.problem.message)
        else:
            self.problems.append(replace(error.problem, span=span))

    def _has_every_phi(self) -> bool:
        """Then an excerpt is a whole loop, although no heading follows it."""
        joined = {operand.text for phi in self.phis for operand in phi.operands}
        lines = (*self.once, *self.repeated)
        carried = {line.parts["reference"] for line in lines if line.parts["carried"]}
        return bool(joined) and carried <= joined

    def _withhold(self, span: Span, reason: str) -> None:
        if not self.notices:
            self.notices.append(Problem(NO_ADVICE, span, f"{reason}, so this trace gets no advice"))
