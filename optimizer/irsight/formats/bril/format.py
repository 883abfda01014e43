"""Bril as the engine sees it."""

from collections.abc import Iterator, Sequence

from ...ir import ops
from ...ir.code import Function, Instr
from ...ir.problems import NO_ADVICE, SYNTAX_ERROR, Problem
from ...ir.text import Span, TextEdit
from ..base import Chunk, Format, Import, Module, Occurrence, mean_the_same
from . import chunks, tokens
from .lexical import COMMENT, is_name, without_comments
from .lowering import operands
from .opcodes import OPCODES
from .reader import Reader
from .scope import Scope
from .syntax import Complaints, Statement, statements
from .writer import BrilWriter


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
        return f"{written} as @{bare}" if occurrence.is_foreign else sigil + bare


class BrilModule(Module):
    def __init__(self, format_: Format, chunks: Sequence[Chunk]) -> None:
        self._format = format_
        self._scope = Scope(chunks)

    def read(self, text: str) -> Function:
        return Reader(text, self._scope).read()

    def functions(self, chunk: Chunk) -> list[Function]:
        return super().functions(chunk) or self._sharing_lines(chunk.text)

    def _sharing_lines(self, text: str) -> list[Function]:
        spans = chunks.functions_in(without_comments(text))
        return [self.read(" " * start + text[start:end]) for start, end in spans]

    def check(self, text: str) -> list[Problem]:
        functions, code = self._sharing_lines(text), without_comments(text)
        problems = [problem for function in functions for problem in function.problems]
        problems += self._check_declarations(chunks.without_functions(code))
        if functions and not problems:
            start = functions[0].header.start
            message = "a function that shares a line with anything else gets no advice"
            return [Problem(NO_ADVICE, Span(start, start + 1), message)]
        return sorted(problems, key=lambda problem: problem.span)

    def _check_declarations(self, code: str) -> list[Problem]:
        complaints = Complaints([])
        is_astray = False
        for statement in statements(code, complaints):
            kind = statement.form.kind
            if kind in ("import", "struct"):
                self._check_declaration(statement, complaints)
            # The body of a function whose header is mistyped is one mistake, not one a statement.
            elif not is_astray and not complaints.excused:
                message = "this is outside any function"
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
        assert isinstance(older, BrilModule)
        now, before = self._scope, older._scope
        is_alike = (now.structs, now.repeated) == (before.structs, before.repeated)
        return is_alike and mean_the_same(chunk.mentions, now.headers, before.headers)

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        return tokens.occurrences(chunk)
