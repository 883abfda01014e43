"""Places in the user's text, changes to it, and what can be wrong with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, NamedTuple

SYNTAX_ERROR: Final = "syntax-error"
UNDEFINED_NAME: Final = "undefined-name"
INVALID_IR: Final = "invalid-ir"

# Comparing against every name of a huge module would cost more than the hint is worth.
MAX_SPELLING_CANDIDATES: Final = 2000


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


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    from difflib import get_close_matches  # Only broken input pays for this import.

    candidates = sorted(name for name in known if abs(len(name) - len(word)) <= 3)
    matches = get_close_matches(word, candidates[:MAX_SPELLING_CANDIDATES], n=1, cutoff=0.6)
    return matches[0] if matches else None


def undefined(what: str, name: str, span: Span, known: Iterable[str]) -> Problem:
    suggestion = nearest(name, known)
    hint = f"; did you mean `{suggestion}`?" if suggestion else ""
    return Problem(UNDEFINED_NAME, span, f"{what} `{name}` is not defined{hint}", suggestion)
