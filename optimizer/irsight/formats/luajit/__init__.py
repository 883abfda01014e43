"""The traces that LuaJIT prints under `-jdump`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from ...ir import ops
from ...ir.code import Function, Instr
from ...ir.problems import NO_ADVICE, Problem
from ...ir.text import Span, TextEdit, line_end
from ..base import Chunk, Format, Module, Occurrence
from . import lines, names, reader, writer
from .opcodes import MEANINGS

_RECIPE: Final = "`luajit -jdump=tisT,app.jdump app.lua` makes one with IR and snapshots"


class _Dump(Module):
    """Its traces know nothing of each other, but only one says how to make a better dump."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        # A chunk is known by its text, and a trace can be recorded twice.
        lacking = Counter(chunk.interface for chunk in chunks if chunk.interface)
        self._lacking = min(lacking, key=lacking.__getitem__, default=None)

    def read(self, text: str) -> Function:
        function = reader.read(text)
        function.notices += self.check(text)
        return function

    def check(self, text: str) -> list[Problem]:
        if text != self._lacking:
            return []
        sections = lines.sections_of(text)
        start = sections.first.start() if sections.first else len(text) - len(text.lstrip())
        lack = sections.shortcoming(text) or "has no traces"
        message = f"this dump {lack}, so it gets no advice; {_RECIPE}"
        return [Problem(NO_ADVICE, Span(start, line_end(text, start)), message)]

    def write(self, function: Function) -> list[TextEdit]:
        return list(writer.edits(function))

    def operand_span(self, instr: Instr, position: int) -> Span:
        operands = instr.syntax.operands[:: -1 if instr.op is ops.STORE else 1]
        span: Span = instr.syntax.span_of(operands[position].span)
        return span

    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        assert isinstance(older, _Dump)
        return (chunk.text == self._lacking) == (chunk.text == older._lacking)

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        return names.occurrences(chunk.text)


class _LuaJit(Format):
    name = "luajit"
    line_comment = ";"
    comment_pattern = lines.COMMENT
    opcodes = MEANINGS
    is_ssa = True
    is_dump = True
    rules = frozenset({"sinkable-allocation", "escaping-allocation", "dead-store", "dead-code"})

    def split(self, text: str) -> list[Chunk]:
        return lines.split(text)

    def module(self, chunks: Sequence[Chunk]) -> Module:
        return _Dump(chunks)

    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        """The columns are LuaJIT's, and the blanks in a constant are a part of it."""
        return []


FORMAT: Final = _LuaJit()
