"""Optimize a function or a whole document. This runs in the server, or in a worker of its own."""

from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

from irsight.engine.batch import Crew, Rewrite, fix_document, fix_function
from irsight.engine.document import Document
from irsight.engine.report import Fault
from irsight.insight.counts import count
from irsight.insight.differences import by_lines
from irsight.ir.text import Span, TextEdit, apply_edits, in_text_order

from .encoding import Encoded, encode
from .positions import Positions

MAX_FINE_EDITS: Final = 5000
"""Editors take seconds over more, so the functions furthest from the cursor are replaced whole."""


class Task(NamedTuple):
    rules: frozenset[str]
    offset: int | None
    """In the one function to optimize; None for all."""
    focus: int
    is_preview: bool = False


class Outcome(NamedTuple):
    result: Encoded | None
    """The protocol's text edits, if there are any. For a preview, its text and counts."""
    faults: list[Fault]


def perform(
    document: Document,
    positions: Positions,
    task: Task,
    on_progress: Callable[[int], None] = lambda _: None,
) -> Outcome:
    """`on_progress` is told how many characters have just been dealt with."""
    if task.offset is None:
        rewrite = fix_document(document, task.rules, Crew(on_progress=on_progress))
    else:
        rewrite = fix_function(document, document.parts.at(task.offset), task.rules)
    if task.is_preview:
        return Outcome(_preview(document, rewrite, task.offset), rewrite.faults)
    return Outcome(fine_edits(document, positions, rewrite.edits, task.focus), rewrite.faults)


def fine_edits(
    document: Document, positions: Positions, edits: list[TextEdit], focus: int
) -> Encoded | None:
    text = document.parts.text()
    fine: list[TextEdit] = []
    for edit in sorted(edits, key=lambda edit: max(edit.start - focus, focus - edit.end)):
        fine += by_lines(text, edit) if len(fine) < MAX_FINE_EDITS else [edit]
    return Encoded.array([text_edits(positions, in_text_order(fine))]) if fine else None


def text_edits(positions: Positions, edits: Iterable[TextEdit], base: int = 0) -> str:
    """The items of an array. `base` is added to each offset."""
    locate = positions.range_in_document
    items = [{"range": locate(Span(base + a, base + b)), "newText": text} for a, b, text in edits]
    return encode(items)[1:-1]


def _preview(document: Document, rewrite: Rewrite, offset: int | None) -> Encoded:
    text = apply_edits(document.parts.text(), rewrite.edits)
    before, after = document.chunks, document.format.split(text)
    module = document.format.module(after)
    if offset is not None:
        before = [document.parts.at(offset).chunk]
        after = [chunk for chunk in after if chunk.name == before[0].name]
    counts = {"before": count(document.module, before), "after": count(module, after)}
    return Encoded(encode({"text": text, **counts}))
