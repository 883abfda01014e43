"""The names and opcodes that could stand at a cursor."""

import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from ..engine.parts import Part
from ..engine.unit import Unit
from ..formats.base import Kind, Occurrence
from ..ir import ops
from ..ir.code import Instr
from ..ir.text import Span, line_around
from .names import LOCAL_KINDS, Names

MAX_SCOPED_FUNCTION: Final = 50_000
"""In characters. Reading a longer one would be felt, so all its registers are offered."""
MAX_WORD: Final = 200

_BACKWARDS_WORD: Final = re.compile(r"[^\s,()\[\]{}<>=*:]*")


class Candidate(NamedTuple):
    kind: Kind
    name: str


class Completion:
    def __init__(self, names: Names, part: Part, offset: int, *, in_haste: bool = False) -> None:
        self._names = names
        self._part = part
        self._is_scoped = not in_haste and part.size <= MAX_SCOPED_FUNCTION
        text = part.chunk.text
        self._line = line_around(text, offset)
        self.span = Span(self._word_start(offset), offset)
        """What has been typed of the word."""
        self._typed = text[self.span.start : offset].lower()
        self._sigil = "" if self._typed[:1].isalnum() else self._typed[:1]
        comments = names.document.format.comments(text, *self._line)
        self._is_comment = any(start < offset <= end for start, end in comments)

    def candidates(self) -> Iterator[list[Candidate]]:
        """In batches, the nearest first. A name can come more than once."""
        if self._is_comment:
            return
        on_line = range(self._line.start, self.span.start)
        near = self._names.on_line(self._part, self.span.start)
        opcodes = [o.name for o in near if o.kind is Kind.OPCODE and o.span.start in on_line]
        known = [Candidate(Kind.OPCODE, name) for name in self._names.document.format.opcodes]
        if not opcodes:
            yield self._matching(known)
        locals_ = self._locals(is_operand=bool(opcodes) and ops.PHI.name not in opcodes)
        yield locals_
        if not self._typed:
            return
        if opcodes:
            yield self._matching(known)
        if not (locals_ and self._sigil):  # What shares a sigil with them is defined elsewhere.
            others = self._others(self._names.occurrences(self._part))
            shared = (found for found in others if found.kind not in {*LOCAL_KINDS, Kind.OPCODE})
            yield self._matching([Candidate(*found[:2]) for found in shared])
        parts = self._names.document.parts.all
        functions = [name for part in parts if (name := part.chunk.name)]
        yield [Candidate(Kind.FUNCTION, name) for name in self._like_typed(functions)]
        # Debug information can be most of a file, and is not searched for another kind of name.
        between = [part for part in parts if part.chunk.name is None] if self._sigil else []
        for part in [part for part in between if self._sigil in part.chunk.interface]:
            definitions = self._names.outline(part).definitions
            yield [
                Candidate(definitions[name].kind, name) for name in self._like_typed(definitions)
            ]

    def _others(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        return [found for found in occurrences if found.span.start != self.span.start]

    def _locals(self, *, is_operand: bool) -> list[Candidate]:
        defined = self._others(self._names.local_definitions(self._part))
        defined.sort(key=lambda found: abs(found.span.start - self.span.start))
        found = self._matching([Candidate(*occurrence[:2]) for occurrence in defined])
        if not is_operand or all(kind is not Kind.REGISTER for kind, _ in found):
            return found
        on_line = range(self._line.start, self.span.start)
        elsewhere = {other.name for other in defined if other.span.start not in on_line}
        hidden = self._out_of_scope() | ({name for _, name in found} - elsewhere)
        return [c for c in found if c.kind is not Kind.REGISTER or c.name not in hidden]

    def _out_of_scope(self) -> set[str]:
        """The registers that cannot be read here, as far as the other lines can be understood."""
        text, (start, end) = self._part.chunk.text, self._line
        if self._part.chunk.name is None or not self._is_scoped:
            return set()
        context = self._names.document.context(self._part)
        for attempt in (text[:start] + " " * (end - start) + text[end:], text):
            unit = Unit(context, attempt)
            if not unit.function.problems:
                break
        else:
            return set()
        function, dominators = unit.function, unit.analyses.dominators
        at = next((s for s in function.statements if s.end >= start), None)
        if (
            not isinstance(at, Instr)
            or function.dialect.reassigns
            or at.block not in dominators.rank
        ):
            return set()
        results = (result for instr in function.instructions() for result in instr.results)
        hidden = {result.name for result in results if not dominators.is_defined_at(result, at)}
        function.release()
        return hidden

    def _matching(self, candidates: list[Candidate]) -> list[Candidate]:
        names = set(self._like_typed(name for _, name in candidates))
        return [candidate for candidate in candidates if candidate.name in names]

    def _like_typed(self, names: Iterable[str]) -> list[str]:
        """Leaves ranking to the editor, but a sigil must agree and the rest must occur."""
        sigil, rest = self._sigil, self._typed.removeprefix(self._sigil)
        return [name for name in names if name.startswith(sigil) and rest in name.lower()]

    def _word_start(self, offset: int) -> int:
        if (found := self._names.at(self._part, offset)) and found.kind is Kind.FIELD:
            return found.span.start
        before = self._part.chunk.text[max(self._line.start, offset - MAX_WORD) : offset]
        word = _BACKWARDS_WORD.match(before[::-1])
        assert word is not None
        return offset - word.end()
