"""The comments that speak to irsight: `irsight: ignore[..]`, `irsight: ignore-file` and `RUN:`."""

import re
from collections.abc import Collection, Iterator
from enum import Flag, auto
from typing import Final, NamedTuple

from ..formats.base import Format
from ..ir.code import Block, Function, Instr
from ..ir.text import LINE_END, Span, TextEdit, line_around, line_start
from ..rules.rule import Finding
from ..rules.table import RULES

_IGNORE: Final = re.compile(r"irsight:\s*ignore\[([^\[\]\r\n]*)\]")
_RULE_NAME: Final = re.compile(r"[^\s,]+")
_BLANKS: Final = " \t"


class Marks(Flag):
    """What a comment anywhere says about the whole file."""

    SILENCED = auto()
    TEST = auto()
    INVALID_ON_PURPOSE = auto()


_NO_MARKS: Final = Marks(0)
_SILENCED: Final = re.compile(r"irsight:\s*ignore-file\b")
_RUN: Final = re.compile(r"\bRUN:")
_FAILING: Final = re.compile(r"(?<![\w-])(?:not|split-file)(?![\w-])")


def marks_of(format_: Format, text: str) -> Marks:
    marks = _NO_MARKS
    if "RUN:" in text or "ignore-file" in text:
        for start, end in format_.comments(text):
            if _SILENCED.search(text, start, end):
                marks |= Marks.SILENCED
            if run := _RUN.search(text, start, end):
                marks |= Marks.TEST
                if _FAILING.search(text, run.end(), end):
                    marks |= Marks.INVALID_ON_PURPOSE
    return marks


class Suppression(NamedTuple):
    """One rule named in one comment."""

    rule: str
    span: Span
    line: Span
    directive: Span
    comment: Span


class Suppressions:
    def __init__(self, format_: Format, text: str) -> None:
        self._format = format_
        self._text = text
        self._by_line: dict[int, list[Suppression]] = {}
        self._used: set[Suppression] = set()
        if "irsight:" in text:
            for suppression in self._scan():
                self._by_line.setdefault(suppression.line.start, []).append(suppression)

    @property
    def is_empty(self) -> bool:
        return not self._by_line

    def hide(self, rule: str, finding: Finding, function: Function) -> bool:
        """Whether the function's header, or any line that the fix would take, ignores the rule."""
        places = [function.header, finding.at, *finding.covers]
        matches = [s for place in places for s in self._on_lines_of(place) if s.rule == rule]
        self._used.update(matches)
        return bool(matches)

    def instructions(self, rule: str, function: Function) -> set[Instr]:
        """Those on a line that ignores the rule."""
        everything = function.instructions()
        return {i for i in everything if any(s.rule == rule for s in self._on_lines_of(i))}

    def unused(self, ran: Collection[str]) -> list[Suppression]:
        """Those whose rule ran and found nothing here, or does not exist."""
        idle = (s for line in self._by_line.values() for s in line if s not in self._used)
        return [s for s in idle if s.rule in ran or s.rule not in RULES]

    def removal(self, unwanted: Suppression) -> TextEdit:
        """Take out the name; with the last name, the directive; and with that, an empty comment."""
        text = self._text
        names = [s for s in self._by_line[unwanted.line.start] if s.directive == unwanted.directive]
        position = names.index(unwanted)
        if position + 1 < len(names):
            return TextEdit(unwanted.span.start, names[position + 1].span.start, "")
        if position:
            return TextEdit(names[position - 1].span.end, unwanted.span.end, "")
        comment, (start, end) = unwanted.comment, unwanted.directive
        before = text[comment.start : start].rstrip(_BLANKS)
        if text[end : comment.end].strip(_BLANKS):
            return TextEdit(comment.start + len(before), end, "")
        # A format may have several markers, and `addition` repeats one inside a comment.
        marker = self._format.line_comment if before.strip(";#/") else before
        kept = text[unwanted.line.start : start].rstrip(_BLANKS)
        kept = kept.removesuffix(marker).rstrip(_BLANKS)
        if not kept and (line_end := LINE_END.match(text, comment.end)):
            return TextEdit(unwanted.line.start, line_end.end(), "")
        return TextEdit(unwanted.line.start + len(kept), comment.end, "")

    def addition(self, rule: str, at: Span) -> TextEdit:
        """The edit that makes the last line of `at` ignore `rule`."""
        line = line_around(self._text, at.end)
        if named := self._by_line.get(line.start):
            return TextEdit(named[-1].span.end, named[-1].span.end, f", {rule}")
        return TextEdit(line.end, line.end, f" {self._format.line_comment} irsight: ignore[{rule}]")

    def _on_lines_of(self, place: Instr | Block) -> Iterator[Suppression]:
        if place.start >= 0:
            yield from self._by_line.get(line_start(self._text, place.start), ())
            for line_end in LINE_END.finditer(self._text, place.start, place.end):
                yield from self._by_line.get(line_end.end(), ())

    def _scan(self) -> Iterator[Suppression]:
        text = self._text
        for comment in self._format.comments(text):
            for directive in _IGNORE.finditer(text, *comment):
                line, whole = line_around(text, directive.start()), Span(*directive.span())
                for name in _RULE_NAME.finditer(text, *directive.span(1)):
                    yield Suppression(name[0], Span(*name.span()), line, whole, comment)
