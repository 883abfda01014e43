"""Bril as the engine sees it."""

from collections.abc import Iterator, Sequence
from typing import Final

from ...ir import ops
from ...ir.code import Function, Instr
from ...ir.text import NO_ADVICE, SYNTAX_ERROR, Problem, Span, TextEdit
from ..base import Chunk, Format, Import, Module, Occurrence
from . import chunks, tokens
from .lexical import COMMENT, is_name, without_comments
from .lowering import operands
from .opcodes import OPCODES
from .reader import Reader
from .scope import Scope
from .syntax import Complaints, Statement, statements
from .writer import BrilWriter

_OWN_LINE: Final = "a function must start its line, or follow another function"


class Bril(Format):
    name = "bril"
    line_comment = "#"
    comment_pattern = COMMENT
    opcodes = OPCODES

    def split(self, text: str) -> list[Chunk]:
        return chunks.split(text)

    def module(self, chunks: Sequence[Chunk]) -> Module:
        return BrilModule(self, chunks)

    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        return list(tokens.tidy(chunk.text))

    def respell(self, occurrence: Occurrence, written: str, new_name: str) -> str | None:
        sigil = tokens.SIGILS.get(occurrence.kind, "")
        bare = new_name.removeprefix(sigil)
        if not is_name(bare):
            return None
        return f"{written} as @{bare}" if isinstance(occurrence, tokens.Imported) else sigil + bare


class BrilModule(Module):
    def __init__(self, format_: Format, chunks: Sequence[Chunk]) -> None:
        self._format = format_
        self._scope = Scope(chunks)

    def read(self, text: str) -> Function:
        return Reader(text, self._scope).read()

    def functions(self, chunk: Chunk) -> list[Function]:
        return super().functions(chunk) or self._sharing_lines(chunk.text)

    def _sharing_lines(self, text: str) -> list[Function]:
        spans = chunks.sharing_lines(without_comments(text))
        return [self.read(" " * start + text[start:end]) for start, end in spans]

    def check(self, text: str) -> list[Problem]:
        if functions := self._sharing_lines(text):
            message = "functions that share a line get no advice"
            notice = Problem(NO_ADVICE, Span(text.index("@"), text.index("@") + 1), message)
            return [problem for function in functions for problem in function.problems] or [notice]
        complaints = Complaints([])
        is_astray = False
        for statement in statements(without_comments(text), complaints):
            kind = statement.form.kind
            if kind in ("import", "struct"):
                self._check_declaration(statement, complaints)
            # The body of a function whose header is mistyped is one mistake, not one a statement.
            elif not is_astray and not complaints.excused:
                message = _OWN_LINE if kind == "header" else "this is outside any function"
                complaints.add(Span(statement.start, statement.end), message, SYNTAX_ERROR)
            is_astray = kind not in ("import", "struct", "closing")
        return complaints.problems

    def _check_declaration(self, statement: Statement, complaints: Complaints) -> None:
        for _, extent in statement.form.params:
            self._scope.type_at(statement, extent, complaints)
        for _, place in statement.form.aliases:
            if (name := statement.name(place)) in self._scope.repeated:
                complaints.at(statement, place, f"the function `{name}` is defined more than once")

    def imports(self, text: str) -> Iterator[Import]:
        for statement in statements(without_comments(text), Complaints([])):
            for theirs, ours in statement.form.aliases:
                name, alias = statement.name(theirs), statement.name(ours)
                yield Import(statement.form.path, name, alias, statement.span(theirs))

    def write(self, function: Function) -> list[TextEdit]:
        return BrilWriter(self._format, function).edits()

    def operand_span(self, instr: Instr, position: int) -> Span:
        statement: Statement | None = instr.syntax
        if statement is None:
            return instr.span
        places = operands(statement)
        if instr.op is ops.PHI:
            places = [p for p in places if statement.parts[p] == instr.args[position].name]
            position = 0
        return statement.span(places[position]) if position < len(places) else instr.span

    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        if not isinstance(older, BrilModule):
            return False
        now, before = self._scope, older._scope
        if now.structs != before.structs or now.repeated != before.repeated:
            return False
        if not chunk.mentions <= now.headers.keys() and now.headers.keys() != before.headers.keys():
            return False  # The nearest name to an undefined one may be another.
        return all(now.headers.get(name) == before.headers.get(name) for name in chunk.mentions)

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        return tokens.occurrences(chunk)
