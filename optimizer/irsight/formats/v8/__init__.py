"""The listings of V8's Ignition bytecode, as `node --print-bytecode` prints or people type them."""

from collections.abc import Iterator, Sequence
from typing import Final

from ...ir.code import Function, Instr
from ...ir.problems import Problem
from ...ir.text import Span, TextEdit
from ..base import Chunk, Format, Kind, Module, Occurrence
from . import lines, names, reader
from .meanings import MEANINGS
from .tidying import tidy
from .writer import Writer


class _Dump(Module):
    """Its functions know nothing of each other, and what lies between them is not ours to check."""

    def read(self, text: str) -> Function:
        return reader.read(text)

    def check(self, text: str) -> list[Problem]:
        return []

    def write(self, function: Function) -> list[TextEdit]:
        return Writer(function).edits()

    def operand_span(self, instr: Instr, position: int) -> Span:
        spans = instr.syntax.access.spans if instr.syntax else ()
        span = spans[position] if position < len(spans) else None
        return Span(instr.start + span.start, instr.start + span.end) if span else instr.span

    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        return True

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        if chunk.name is not None:
            yield from names.occurrences(chunk.text)


class _V8(Format):
    name = "v8"
    line_comment = "//"
    comment_pattern = lines.COMMENT
    opcodes = MEANINGS
    is_dump = True
    rules = frozenset({"redundant-move"})
    caveat = "assuming that no debugger is attached"

    def split(self, text: str) -> list[Chunk]:
        return lines.split(text)

    def module(self, chunks: Sequence[Chunk]) -> Module:
        return _Dump()

    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        return [] if chunk.name is None else list(tidy(chunk.text))

    def respell(self, occurrence: Occurrence, written: str, new_name: str) -> str | None:
        """Only a label that someone has typed has a name of its own."""
        is_named = occurrence.kind is Kind.LABEL and names.is_label(written)
        return new_name if is_named and names.is_label(new_name) else None


FORMAT: Final = _V8()
