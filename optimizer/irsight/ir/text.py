"""Places in the user's text, changes to it, and what can be wrong with it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Final, NamedTuple

SYNTAX_ERROR: Final = "syntax-error"
UNDEFINED_NAME: Final = "undefined-name"
INVALID_IR: Final = "invalid-ir"
NO_ADVICE: Final = "no-advice"

LINE_END: Final = re.compile(r"\r\n?|\n")
LINE: Final = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")

# Comparing against every name of a huge module would cost more than the hint is worth.
MAX_SPELLING_CANDIDATES: Final = 2000
MAX_SPELLING_FINALISTS: Final = 12
MAX_SPELT_LENGTH: Final = 200


class Span(NamedTuple):
    """A half-open range of character offsets."""

    start: int
    end: int


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that makes the input invalid. `suggestion` is likely text for the span."""

    rule: str
    span: Span
    message: str
    suggestion: str | None = None
    refactoring: str | None = None
    """The title of the format's refactoring that cures it."""

    def shifted(self, offset: int) -> "Problem":
        return replace(self, span=Span(self.span.start + offset, self.span.end + offset))


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Apply edits that do not overlap. Insertions at one offset keep their order."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in in_text_order(edits):
        if start < done:
            raise ValueError(f"edits overlap at offset {start}")
        pieces += (text[done:start], replacement)
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def in_text_order(edits: Iterable[TextEdit]) -> list[TextEdit]:
    return sorted(edits, key=lambda edit: edit[:2])


def narrowed(old: str, new: str, start: int = 0) -> TextEdit:
    """The edit from `old`, which lies at `start`, to `new`, without the ends that they share."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    # An editor cannot address the middle of a CRLF.
    head -= old.endswith("\r", 0, head)
    tail -= tail > 0 and any(text.endswith("\r\n", 0, len(text) - tail + 1) for text in (old, new))
    return TextEdit(start + head, start + len(old) - tail, new[head : len(new) - tail])


def _shared_start(a: str, b: str) -> int:
    return bisect_left(range(len(a)), True, key=lambda last: not b.startswith(a[: last + 1]))


def line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """With an escape for each character that could steer a terminal or has no glyph."""
    if text.isprintable():
        return text
    return "".join([char if char.isprintable() else _escaped(char) for char in text])


def _escaped(char: str) -> str:
    is_stray_byte = "\udc80" <= char <= "\udcff"
    return f"\\x{ord(char) & 0xFF:02x}" if is_stray_byte else char.encode("unicode_escape").decode()


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of. Give many in a fixed order."""
    from difflib import get_close_matches  # Only broken input pays for this import.

    length, unshared = len(word), set(word).symmetric_difference
    if length > MAX_SPELT_LENGTH:
        return None
    # Comparing sets of letters is a hundred times quicker than difflib, and picks its finalists.
    candidates = (name for name in known if abs(len(name) - length) <= 3)
    ranked = sorted(
        (len(unshared(name)) + abs(len(name) - length), name)
        for name in islice(candidates, MAX_SPELLING_CANDIDATES)
    )
    finalists = [name for _, name in ranked[:MAX_SPELLING_FINALISTS]]
    matches = get_close_matches(word, finalists, n=1, cutoff=0.6)
    return matches[0] if matches else None


def undefined(what: str, name: str, span: Span, known: Iterable[str]) -> Problem:
    suggestion = nearest(name, known)
    hint = f"; did you mean `{suggestion}`?" if suggestion else ""
    return Problem(UNDEFINED_NAME, span, f"{what} `{name}` is not defined{hint}", suggestion)
