"""What the chunks of an LLVM module know of each other.

What only fixes and editors need is imported on first use, so that a plain check starts sooner.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Final
from weakref import ref

from ...ir.code import Function, Instr
from ...ir.problems import INVALID_IR, Problem, undefined
from ...ir.text import Span, TextEdit, apply_edits
from ..base import Chunk, Format, Module, Occurrence
from .chunks import IDLE, LAYOUT, USE_ORDER, index_of, mentions, outline, sections
from .constants import Constants
from .entities import check_entity
from .lexical import NAME, Masked, canonical, is_numbered, masked
from .numbering import Names, consecutive, descriptive, numbered
from .reader import Reader, withhold_advice
from .scope import MAX_GUESSES, RENUMBER
from .source import operand_span
from .statements import INSIDE, OUTSIDE, Statements
from .symbols import Symbols
from .templates import Templates, common_templates
from .types import types_for

if TYPE_CHECKING:
    from .occurrences import Scanner

MAX_COMPARED: Final = 50
"""When more names than this change at once, every chunk is read again."""

_REFERENCE: Final = re.compile(rf"@{NAME}|![0-9]+")
_COMDAT: Final = re.compile(rf"comdat(?<!\wcomdat)\s*\(\s*(\${NAME})")
_DEFINED: Final = re.compile(rf"(?:declare|define)\b[^@]*+(@{NAME})|([@%$!]{NAME})\s*=")
_WHAT: Final = {"@": "global", "!": "metadata", "$": "comdat"}


class LlvmModule(Module):
    def __init__(self, format_: Format, chunks: Sequence[Chunk]) -> None:
        self._format = format_
        self._indices = [index_of(chunk) for chunk in chunks if chunk.interface]
        self._definitions: dict[str, str] = {}
        self._taken: dict[str, set[str]] = {}
        """The labels that a `blockaddress` names, by function."""
        for index in reversed(self._indices):
            self._definitions.update(index.definitions)
            for function, label in index.block_addresses:
                self._taken.setdefault(function, set()).add(label)
        self._repeated = self._find_repeated()
        layout = re.search(r'"(.*)"', self._definitions.get(LAYOUT, ""))
        self._types = types_for(
            layout[1] if layout else "",
            tuple(
                (name, self._definitions[name]) for index in self._indices for name in index.types
            ),
            not any(index.has_opaque_pointers for index in self._indices),
        )
        self._interposes = any(index.interposes for index in self._indices)
        self._symbols = Symbols(self._types, self._definitions, self._interposes)
        self._constants = Constants(self._symbols)
        common = common_templates(self._types.layout, self._types.has_typed_pointers)
        self._templates = Templates(self._constants, common)
        self._globals: list[str] = []
        """Listed when the first is misspelt."""
        self._sound_entities: set[str] = set()
        self._latest_scanner: Scanner | None = None
        self._changes: tuple[ref[LlvmModule], frozenset[str] | None, bool] | None = None

    def read(self, text: str) -> Function:
        views = masked(text)
        function = self._read(text, views)
        function.problems += self._repetitions(views, [function.header.span])
        function.problems += self._undefined(views)
        function.problems.sort(key=lambda problem: problem.span)
        return function

    def check(self, text: str) -> list[Problem]:
        if IDLE.fullmatch(text):
            return []
        views = masked(text)
        statements = Statements(views, OUTSIDE, self._check_entity)
        problems, ranges = self._undefined(views), []
        for first, last, is_function in sections(views.skeleton):
            if is_function:
                inner = text[first:last]
                problems += [p.shifted(first) for p in self._read(inner, masked(inner)).problems]
                ranges.append((first, last))
                continue
            for start, end, problem in statements.between(first, last):
                ranges.append((start, end))
                if problem is not None:
                    problems.append(problem)
        return sorted(problems + self._repetitions(views, ranges), key=lambda problem: problem.span)

    def rehearse(self, chunk: Chunk) -> Iterator[object]:
        views = masked(chunk.text)
        if chunk.name is None:
            return Statements(views, OUTSIDE, self._check_entity).between(0, len(chunk.text))
        header_end, end, _ = outline(views.skeleton, 0)
        return Statements(views, INSIDE, self._templates.match).between(header_end + 1, end - 1)

    def _check_entity(self, line: str) -> None:
        if line not in self._sound_entities:
            check_entity(self._constants, line)
            if line[0] == "@":  # Initializers are what takes long.
                self._sound_entities.add(line)

    def write(self, function: Function, names: Names | None = None) -> list[TextEdit]:
        from .writer import LlvmWriter

        return LlvmWriter(self._format, function, self._types, self._definitions, names).edits()

    def operand_span(self, instr: Instr, position: int) -> Span:
        return operand_span(instr, position)

    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        return self._scanner(chunk).everything()

    def occurrences_on_line(self, chunk: Chunk, offset: int) -> list[Occurrence] | None:
        return None if chunk.name is None else self._scanner(chunk).on_line(offset)

    def local_definitions(self, chunk: Chunk) -> list[Occurrence] | None:
        return None if chunk.name is None else self._scanner(chunk).local_definitions()

    def _scanner(self, chunk: Chunk) -> Scanner:
        from .occurrences import Scanner

        if self._latest_scanner is None or self._latest_scanner.chunk is not chunk:
            self._latest_scanner = Scanner(chunk, self._definitions)
        return self._latest_scanner

    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        assert isinstance(older, LlvmModule)
        changed, has_other_globals = self._changes_since(older)
        if changed is None:
            return False
        # A name may be written with quotes or escapes.
        text = chunk.text
        if any(name[1:].strip('"') in text for name in changed) or (
            changed and "\\" in text and '@"' in text
        ):
            return False
        # The nearest name to an undefined one may now be another.
        names = (
            chunk.mentions if chunk.name is not None or not has_other_globals else mentions(text)
        )
        return not has_other_globals or all(map(self._is_defined, names))

    def link(self, chunks: Sequence[Chunk], texts: Sequence[str]) -> Sequence[str]:
        from .linking import with_block_addresses, with_declarations

        linked = list(texts)
        declared: set[str] = set()
        labels: dict[tuple[str, str], str] = {}
        for position, (chunk, text) in enumerate(zip(chunks, texts, strict=True)):
            if chunk.name is None or text == chunk.text:
                continue
            if any(map(is_numbered, self._taken.get(chunk.name, ()))):
                labels.update(self._new_labels(self.read(chunk.text), self.read(text)))
            # `Chunk.mentions` would count the names in comments.
            before, after = (mentions(masked(each).code) for each in (chunk.text, text))
            new_names = {n for n in after - before - declared if n not in self._definitions}
            linked[position] = with_declarations(text, new_names)
            declared |= new_names
        return [with_block_addresses(text, labels) for text in linked] if labels else linked

    @staticmethod
    def _new_labels(before: Function, after: Function) -> dict[tuple[str, str], str]:
        """Mending a statement renumbers nothing: it only makes the numbers known."""
        if not (before.syntax.is_whole and after.syntax.is_whole):
            return {}
        blocks = zip(before.blocks, after.blocks, strict=True)
        return {(before.name, old.name): new.name for old, new in blocks}

    def releases(self, chunk: Chunk, text: str) -> bool:
        return text.count("blockaddress") < chunk.text.count("blockaddress")

    def refactored(self, text: str, title: str) -> str:
        function = self.read(text)
        if title not in function.refactorings:
            return text
        names = consecutive(numbered(function)) if title == RENUMBER else descriptive(function)
        return apply_edits(text, self.write(function, names))

    def _read(self, text: str, views: Masked) -> Function:
        function = Reader(self._symbols, self._templates, text, views).read(self._taken)
        if USE_ORDER in self._definitions:
            withhold_advice(function, "the module has a `uselistorder` directive")
            function.refactorings = ()
        if not function.refactorings:
            function.problems[:] = [replace(p, refactoring=None) for p in function.problems]
        return function

    def _is_defined(self, name: str) -> bool:
        return name in self._definitions or name.startswith("@llvm.")

    def _undefined(self, views: Masked) -> list[Problem]:
        code, skeleton = views
        names = set(_REFERENCE.findall(skeleton)).difference(self._definitions)
        found = (
            [match.span(1) for match in _COMDAT.finditer(skeleton)] if "comdat" in skeleton else []
        )
        if names:
            found += [match.span() for match in _REFERENCE.finditer(skeleton) if match[0] in names]
        problems: list[Problem] = []
        for start, end in found:
            if not self._is_defined(name := canonical(code[start:end])):
                is_guessed = (
                    name[0] == "@" and not is_numbered(name) and len(problems) < MAX_GUESSES
                )
                known = self._known_globals() if is_guessed else ()
                problems.append(undefined(_WHAT[name[0]], name, Span(start, end), known))
        return problems

    def _known_globals(self) -> list[str]:
        self._globals = self._globals or [name for name in self._definitions if name[0] == "@"]
        return self._globals

    def _repetitions(self, views: Masked, statements: Sequence[tuple[int, int]]) -> list[Problem]:
        """A chunk does not know its place, so each definition of a repeated name is reported."""
        problems = []
        for start, end in statements if self._repeated else ():
            if found := _DEFINED.match(views.skeleton, start, end):
                span = Span(*found.span(found.lastindex or 0))
                if (name := canonical(views.code[span.start : span.end])) in self._repeated:
                    problems.append(
                        Problem(INVALID_IR, span, f"`{name}` is defined more than once")
                    )
        return problems

    def _find_repeated(self) -> frozenset[str]:
        names = [name for index in self._indices for name in index.repeated]
        if sum(len(index.definitions) for index in self._indices) > len(self._definitions):
            counts = Counter(name for index in self._indices for name in index.definitions)
            names += [name for name, count in counts.items() if count > 1]
        return frozenset(name for name in names if name[0] in "@%$!" and name != '@""')

    def _changes_since(self, older: LlvmModule) -> tuple[frozenset[str] | None, bool]:
        """The names whose meaning has changed, or None for all; and if a global came or went."""
        if self._changes is None or self._changes[0]() is not older:
            self._changes = (ref(older), *self._compare(older))
        return self._changes[1:]

    def _compare(self, older: LlvmModule) -> tuple[frozenset[str] | None, bool]:
        old, new = older._definitions, self._definitions
        shared = {id(index) for index in older._indices} & {id(index) for index in self._indices}
        indices = [index for index in older._indices + self._indices if id(index) not in shared]
        names = {name for index in indices for name in index.definitions}
        added = {name for name in names if (name in old) != (name in new)}
        changed = added | {n for n in names if n[0] != "!" and old.get(n) != new.get(n)}
        changed |= older._repeated ^ self._repeated
        changed |= {
            f
            for f in older._taken.keys() | self._taken
            if older._taken.get(f) != self._taken.get(f)
        }
        is_local = all(name[0] in "@!$" for name in changed) and len(changed) <= MAX_COMPARED
        if not is_local or (older._types, older._interposes) != (self._types, self._interposes):
            return None, True
        return frozenset(changed), any(name[0] == "@" for name in added)
