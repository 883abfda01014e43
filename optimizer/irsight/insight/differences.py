"""Break a large edit into small ones, so that an editor's cursors, marks and folds stay put."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Final

from ..ir.sequences import shared_ends
from ..ir.text import LINE, LINE_END, TextEdit, line_start, narrowed

MAX_LINES: Final = 6000
"""Matching lines can take quadratic time, so a longer stretch stays one edit."""

_DIGITS: Final = str.maketrans("", "", "0123456789")


def by_lines(text: str, edit: TextEdit) -> list[TextEdit]:
    """Edits with the same effect that leave alone each line that stays, and the ends of others."""
    start = line_start(text, edit.start)
    line_end = LINE_END.search(text, edit.end)
    end = line_end.end() if line_end else len(text)
    old = LINE.findall(text, start, end)
    new = LINE.findall(text[start : edit.start] + edit.text + text[edit.end : end])
    if max(len(old), len(new)) > MAX_LINES:
        return [edit]
    starts = list(accumulate(map(len, old), initial=start))
    edits = []
    for gone, come in _changes(old, new):
        before, after = "".join(old[gone]), "".join(new[come])
        if before != after:
            edits.append(narrowed(before, after, starts[gone.start]))
    return edits


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    """Pairs of lines that stand for each other, and runs of lines that go or come."""
    head, tail = shared_ends(old, new)
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    # Renumbering touches nearly every line, so lines are matched without their digits.
    a, b = ([line.translate(_DIGITS) for line in lines[head:]] for lines in (old, new))
    for _, a_start, a_end, b_start, b_end in SequenceMatcher(None, a, b).get_opcodes():
        i, j, paired = head + a_start, head + b_start, min(a_end - a_start, b_end - b_start)
        for step in range(paired):
            yield slice(i + step, i + step + 1), slice(j + step, j + step + 1)
        yield slice(i + paired, head + a_end), slice(j + paired, head + b_end)
