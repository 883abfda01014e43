"""How a part divides into definitions and blocks, for an outline and for folding."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..engine.parts import Part
from ..formats.base import Kind, Occurrence
from ..ir.text import Span, line_end, line_start
from .names import Names


class Section(NamedTuple):
    kind: Kind
    name: str
    name_span: Span
    span: Span
    children: tuple[Section, ...] = ()


def sections(names: Names, part: Part) -> list[Section]:
    """A function with its blocks, or the definitions that lie between functions."""
    text, name = part.chunk.text, part.chunk.name
    if name is None:
        return [_one_line(text, found) for found in names.outline(part).definitions.values()]
    name_span = names.name_span(part)
    span = Span(line_start(text, name_span.start), max(len(text.rstrip()), name_span.end))
    labels = names.outline(part).labels
    body_end = span.end - text.endswith("}", 0, span.end)
    starts = [line_start(text, label.span.start) for label in labels]
    blocks = (
        Section(Kind.LABEL, label.name, label.span, _trimmed(text, label.span, end))
        for label, end in zip(labels, [*starts[1:], body_end], strict=False)
    )
    return [Section(Kind.FUNCTION, name, name_span, span, tuple(blocks))]


def folds(names: Names, part: Part) -> Iterator[tuple[int, int]]:
    """First and last lines, counted from the start of the part. A closing brace stays in view."""
    text, spans = part.chunk.text, []
    for _, group in groupby(sections(names, part), lambda section: section.kind):
        first, *rest = group
        end = (rest or [first])[-1].span.end
        if part.chunk.name is not None and text.endswith("}", 0, end):
            end = _trimmed(text, first.name_span, end - 1).end
        spans += [Span(first.span.start, end), *(block.span for block in first.children)]
    for span in spans:
        top, bottom = (bisect_right(part.line_starts, offset) - 1 for offset in span)
        if bottom > top:
            yield top, bottom


def _trimmed(text: str, name: Span, end: int) -> Span:
    """From a name to `end`, without the white space before that."""
    return Span(name.start, name.end + len(text[name.end : end].rstrip()))


def _one_line(text: str, found: Occurrence) -> Section:
    span = Span(line_start(text, found.span.start), line_end(text, found.span.end))
    return Section(found.kind, found.name, found.span, span)
