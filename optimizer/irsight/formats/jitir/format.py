"""JIT IR as the engine sees it."""

from collections.abc import Iterator, Sequence

from ...ir.code import Function, Instr
from ...ir.problems import SYNTAX_ERROR, Problem
from ...ir.text import Span, TextEdit
from ..base import Chunk, Format, Module, Occurrence, mean_the_same
from ..refusals import ReadError
from . import chunks, tokens
from .opcodes import OPCODES
from .reader import Reader, Signature
from .statements import Line
from .syntax import MAX_PROBLEMS, code_lines, parse
from .vocabulary import NAME
from .writer import JitIrWriter


class JitIr(Format):
    name = "jitir"
    line_comment = ";"
    comment_pattern = chunks.COMMENT
    opcodes = OPCODES

    def split(self, text: str) -> list[Chunk]:
        return chunks.split(text)

    def module(self, chunks: Sequence[Chunk]) -> Module:
        return JitIrModule(self, chunks)

    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        return list(tokens.tidy(chunk.text))

    def respell(self, occurrence: Occurrence, written: str, new_name: str) -> str | None:
        """Neither `acc` nor a member of a range can be renamed."""
        sigil = tokens.SIGILS.get(occurrence.kind, "")
        bare = new_name.removeprefix(sigil)
        return sigil + bare if written.startswith(sigil) and NAME.fullmatch(bare) else None


class JitIrModule(Module):
    def __init__(self, format_: Format, chunks: Sequence[Chunk]) -> None:
        self._format = format_
        defined: dict[str, Signature] = {}
        for chunk in chunks:
            if chunk.name in defined:
                defined[chunk.name] = Signature(None, is_repeated=True)
            elif chunk.name is not None:
                defined[chunk.name] = Signature(int(chunk.interface) if chunk.interface else None)
        declared = (name for c in chunks if c.name is None for name in c.interface.split())
        self._signatures = dict.fromkeys(declared, Signature(None)) | defined

    def read(self, text: str) -> Function:
        return Reader(text, self._signatures).read()

    def check(self, text: str) -> list[Problem]:
        problems: list[Problem] = []
        is_astray = False
        for start, code in code_lines(text):
            if len(problems) >= MAX_PROBLEMS:
                break
            try:
                kind = parse(code)[0].kind
            except ReadError as error:
                problems.append(error.problem.shifted(start))
                kind = "refused"
            # The body of a function whose header is mistyped is one mistake, not one a line.
            if kind not in ("declaration", "refused") and not is_astray:
                message = "expected `func` or `declare`: this is outside any function"
                problems.append(Problem(SYNTAX_ERROR, Span(start, start + len(code)), message))
            is_astray = kind not in ("declaration", "closing")
        return problems

    def write(self, function: Function) -> list[TextEdit]:
        return JitIrWriter(self._format, function).edits()

    def operand_span(self, instr: Instr, position: int) -> Span:
        line: Line | None = instr.syntax
        place = line.places[position] if line and position < len(line.places) else None
        return line.span(place) if line and place else instr.span

    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        assert isinstance(older, JitIrModule)
        names = chunk.mentions if chunk.name is None else chunk.mentions | {chunk.name}
        return mean_the_same(names, self._signatures, older._signatures)

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        return tokens.occurrences(chunk.text)
