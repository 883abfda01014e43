"""What the engine asks of a format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from ..ir.code import Function, Instr
from ..ir.problems import Problem
from ..ir.text import Span, TextEdit


@dataclass(frozen=True, slots=True)
class Chunk:
    """Whole lines of a document: one function, or a run of what lies between functions."""

    text: str
    name: str | None = None
    """The function defined here, spelt as `Call.callee` spells it; None between functions."""
    interface: str = ""
    """All that other chunks can depend on. An edit that keeps it concerns this chunk alone."""
    mentions: frozenset[str] = frozenset()
    """At least the names of the functions that this function calls."""
    derived: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What its format has worked out from the rest, and keeps for the next module."""


class Kind(StrEnum):
    REGISTER = "register"
    LABEL = "label"
    FUNCTION = "function"
    GLOBAL = "global"
    TYPE = "type"
    FIELD = "field"
    ATTRIBUTES = "attribute group"
    METADATA = "metadata"
    OPCODE = "opcode"


class Occurrence(NamedTuple):
    """A name in the text. Registers and labels belong to one function, the rest to the file."""

    kind: Kind
    name: str
    """With its sigil, and equal for all spellings of the name."""
    span: Span
    defines: bool = False
    owner: str | None = None
    """The function of a label that is named from outside it."""
    is_foreign: bool = False
    """It is also the name in another file, which a rename must go on using."""


class Import(NamedTuple):
    """A function of another file, which goes by `alias` in this one."""

    path: str
    name: str
    alias: str
    span: Span


class Module(ABC):
    """What the chunks of a document know of each other. All offsets count from a chunk's start.

    It may depend on nothing but the chunks' names and interfaces, since it outlives other edits.
    """

    @abstractmethod
    def read(self, text: str) -> Function:
        """Lower the text of a function chunk. Bad text gives `problems`, never an exception."""

    @abstractmethod
    def check(self, text: str) -> list[Problem]:
        """What is wrong in a chunk between functions."""

    @abstractmethod
    def write(self, function: Function) -> list[TextEdit]:
        """The edits that make `function.text` say what the edited function does."""

    @abstractmethod
    def operand_span(self, instr: Instr, position: int) -> Span:
        """Where an operand of an unedited instruction is; the whole statement if it is implicit."""

    @abstractmethod
    def agrees_with(self, older: Module, chunk: Chunk) -> bool:
        """True only if both modules read or check `chunk` alike."""

    @abstractmethod
    def occurrences(self, chunk: Chunk) -> Iterator[Occurrence]:
        """The names and opcodes of a chunk, in order, even if it is half typed."""

    def occurrences_on_line(self, chunk: Chunk, offset: int) -> list[Occurrence] | None:
        """At least those on the line of `offset`. None unless that is quicker than finding all."""
        return None

    def local_definitions(self, chunk: Chunk) -> list[Occurrence] | None:
        """The occurrences that define a register or label. None as above."""
        return None

    def imports(self, text: str) -> Iterator[Import]:
        """What a chunk between functions takes from other files, which only a run needs."""
        return iter(())

    def rehearse(self, chunk: Chunk) -> Iterator[object]:
        """In short steps, learn what would make the first reading of a long chunk one long step."""
        return iter(())

    def functions(self, chunk: Chunk) -> list[Function]:
        """All that a chunk defines, to be run. One without a name may hold some too."""
        return [self.read(chunk.text)] if chunk.name is not None else []

    def link(self, chunks: Sequence[Chunk], texts: Sequence[str]) -> Sequence[str]:
        """Given each chunk's text after some fixes, add what those need outside their functions."""
        return texts

    def releases(self, chunk: Chunk, text: str) -> bool:
        """Whether the chunk's new text drops something by which this module holds fixes back."""
        return False

    def refactored(self, text: str, title: str) -> str:
        """The text of a function after one of its `refactorings`."""
        return text


def mean_the_same(names: Set[str], now: Mapping[str, object], before: Mapping[str, object]) -> bool:
    """Whether two versions of a table of functions say the same of these names."""
    if not names <= now.keys() and now.keys() != before.keys():
        return False  # The nearest name to an undefined one may be another.
    return all(now.get(name) == before.get(name) for name in names)


class Format(ABC):
    name: ClassVar[str]
    line_comment: ClassVar[str]
    comment_pattern: ClassVar[re.Pattern[str]]
    """Matches each comment as group 1, and anything else that a comment could hide in."""
    opcodes: ClassVar[Mapping[str, str]]
    """What each opcode means, in a sentence or two."""
    is_ssa: ClassVar[bool] = False
    """No function writes a register twice."""
    is_dump: ClassVar[bool] = False
    """An engine wrote the text, so its findings are hints."""
    rules: ClassVar[frozenset[str] | None] = None
    """The only rules whose findings the format can express; None for all."""
    caveat: ClassVar[str] = ""
    """What the rules' advice assumes and the text cannot show. It ends each of their messages."""

    @abstractmethod
    def split(self, text: str) -> list[Chunk]:
        """Chunks whose texts add up to `text`.

        Where a chunk ends may depend only on the text from its start to the end of the next chunk,
        so that splitting again around an edit gives what splitting everything would.
        """

    @abstractmethod
    def module(self, chunks: Sequence[Chunk]) -> Module: ...

    @abstractmethod
    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        """Edits of white space alone that give the chunk the customary layout."""

    def respell(self, occurrence: Occurrence, written: str, new_name: str) -> str | None:
        """The text for an occurrence, now `written`, once renamed; None if that is no name."""
        return None

    def declines(self, text: str) -> bool:
        """Whether the text is in another language that shares the file suffix."""
        return False

    def comments(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
        for match in self.comment_pattern.finditer(text, start, len(text) if end is None else end):
            if match.lastindex:
                yield Span(*match.span(1))
