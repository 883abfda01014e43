"""Where the names of a document are defined and used.

This rests on the formats' scan of the text alone, so it works in a half-typed function. A search of
the whole document gives one item for each part, between which the caller can attend to other work.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from ..engine.document import Document
from ..engine.parts import Part
from ..formats.base import Kind, Module, Occurrence
from ..ir.text import Span

LOCAL_KINDS: Final = (Kind.REGISTER, Kind.LABEL)
SCANNED_PARTS: Final = 8
"""How many parts keep all their occurrences. The others keep only an outline."""


class Symbol(NamedTuple):
    kind: Kind
    name: str
    owner: str | None = None
    """The function of a register or label."""


class Place(NamedTuple):
    part: Part
    span: Span
    defines: bool = False


class Outline(NamedTuple):
    """What a part means to the rest of the document."""

    definitions: dict[str, Occurrence]
    """Of the names that belong to the file."""
    mentions: frozenset[str]
    """All the names that it could share with another part."""
    labels: list[Occurrence]


def symbol_of(part: Part, occurrence: Occurrence) -> Symbol:
    kind, name, _, _, owner, _ = occurrence
    if kind in LOCAL_KINDS:
        return Symbol(kind, name, owner or part.chunk.name)
    # A use alone does not show which of the two it is.
    return Symbol(Kind.GLOBAL if kind is Kind.FUNCTION else kind, name)


class Names:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._scan = lru_cache(SCANNED_PARTS)(_scan)

    def occurrences(self, part: Part) -> list[Occurrence]:
        return self._scan(self.document.module, part)

    def on_line(self, part: Part, offset: int) -> list[Occurrence]:
        """At least those on the line of `offset`."""
        near = self.document.module.occurrences_on_line(part.chunk, offset)
        return self.occurrences(part) if near is None else near

    def local_definitions(self, part: Part) -> list[Occurrence]:
        found = self.document.module.local_definitions(part.chunk)
        if found is None:
            return [o for o in self.occurrences(part) if o.defines and o.kind in LOCAL_KINDS]
        return found

    def at(self, part: Part, offset: int) -> Occurrence | None:
        """The name or opcode that a cursor is in or just after."""
        occurrences = self.on_line(part, offset)
        after = bisect_right(occurrences, offset, key=lambda found: found.span.start)
        return (
            occurrences[after - 1] if after and offset <= occurrences[after - 1].span.end else None
        )

    def outline(self, part: Part) -> Outline:
        module = self.document.module
        return part.remember(Outline, lambda: _outline(module, part))

    def within(self, part: Part, symbol: Symbol) -> list[Place]:
        return [
            Place(part, found.span, found.defines)
            for found in self.occurrences(part)
            if found.name == symbol.name and symbol_of(part, found) == symbol
        ]

    def everywhere(
        self, symbol: Symbol, home: Part, among: list[Part] | None = None
    ) -> Iterator[list[Place]]:
        """`home` is the part in which the symbol was seen."""
        is_confined = symbol.kind is Kind.REGISTER or (
            symbol.kind is Kind.LABEL and not symbol.owner
        )
        for part in [home] if is_confined else among or self.document.parts.all:
            may_occur = part is home or part.chunk.name == symbol.owner is not None
            is_candidate = may_occur or symbol.name in self.outline(part).mentions
            yield self.within(part, symbol) if is_candidate else []

    def definitions(self, symbol: Symbol, home: Part) -> Iterator[list[Place]]:
        """Looks in the likeliest parts first, and ends at the first that has any."""
        if symbol.kind in LOCAL_KINDS:
            if symbol.owner != home.chunk.name:
                home = self.document.function(symbol.owner or "") or home
            yield [place for place in self.within(home, symbol) if place.defines]
            return
        function = self.document.function(symbol.name) if symbol.kind is Kind.GLOBAL else None
        parts = sorted(self.document.parts.all, key=lambda part: part.chunk.name is not None)
        for part in [function, *parts] if function else parts:
            found = self.outline(part).definitions.get(symbol.name)
            if found is not None and symbol_of(part, found) == symbol:
                yield [Place(part, found.span, defines=True)]
                return
            yield []

    def name_span(self, function: Part) -> Span:
        """Where a function's header names it."""
        found = self.outline(function).definitions.get(function.chunk.name or "")
        return found.span if found else Span(0, 0)


def _scan(module: Module, part: Part) -> list[Occurrence]:
    return list(module.occurrences(part.chunk))


def _outline(module: Module, part: Part) -> Outline:
    definitions: dict[str, Occurrence] = {}
    mentions, labels = set(), []
    unshared = {*LOCAL_KINDS, Kind.OPCODE}
    for found in module.occurrences(part.chunk):
        if found.kind not in unshared:
            mentions.add(found.name)
            if found.defines:
                definitions.setdefault(found.name, found)
        elif found.owner is not None:
            mentions.add(found.name)
        elif found.defines and found.kind is Kind.LABEL:
            labels.append(found)
    return Outline(definitions, frozenset(mentions), labels)
