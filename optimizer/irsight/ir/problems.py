"""What can be wrong with a text, and what was likely meant."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Final

from .text import Span

SYNTAX_ERROR: Final = "syntax-error"
UNDEFINED_NAME: Final = "undefined-name"
INVALID_IR: Final = "invalid-ir"
NO_ADVICE: Final = "no-advice"

# Comparing against every name of a huge module would cost more than the hint is worth.
MAX_SPELLING_CANDIDATES: Final = 2000
MAX_SPELLING_FINALISTS: Final = 12
MAX_SPELT_LENGTH: Final = 200


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that makes the input invalid. `suggestion` is likely text for the span."""

    rule: str
    span: Span
    message: str
    suggestion: str | None = None
    refactoring: str | None = None
    """The title of the format's refactoring that cures it."""

    def shifted(self, offset: int) -> Problem:
        return replace(self, span=Span(self.span.start + offset, self.span.end + offset))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of. Give many in a fixed order."""
    from difflib import get_close_matches  # Only broken input pays for this import.

    length, unshared = len(word), set(word).symmetric_difference
    if length > MAX_SPELT_LENGTH:
        return None
    # Comparing sets of letters is a hundred times quicker than difflib, and picks its finalists.
    candidates = filter(lambda name: abs(len(name) - length) <= 3, known)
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
