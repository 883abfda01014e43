"""The names and numbers of one function's values and blocks."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Final

from ...ir.code import Block, Instr
from ...ir.problems import INVALID_IR, Problem, undefined
from ...ir.text import Span
from ...ir.types import Type
from ...ir.values import Var
from .lexical import NAME, canonical, is_numbered
from .numbering import Local, can_be_named
from .source import Written, operand_span
from .types import Types

RENUMBER: Final = "Renumber values"
NAME_VALUES: Final = "Name numbered values"
MAX_NUMBER_LENGTH: Final = 11
MAX_GUESSES: Final = 20
"""Past this many problems in one chunk, no nearest name is looked for."""

_SPECIAL_STARTS: Final = '"0123456789'
_DEFINITION: Final = re.compile(rf"(%{NAME})\s*=|(?<![-\w$.])({NAME}):")


class Scope:
    def __init__(self, types: Types, problems: list[Problem]) -> None:
        self.values: dict[str, Var] = {}
        self.blocks: dict[str, Block] = {}
        self.is_consecutive = True
        self.is_in_order = True
        self.is_broken = False
        """A statement could not be read, so numbers and the ends of blocks are in doubt."""
        self.is_bound = True
        self._types = types
        self._problems = problems
        self._next = 0
        self._doubtful: set[str] = set()

    def refactorings(self) -> tuple[str, ...]:
        """For a function in which every use of a name is known."""
        locals_: Iterable[Local] = chain(self.blocks.values(), self.values.values())
        can_name = self._next > 0 and any(
            is_numbered(local.name) and can_be_named(local) for local in locals_
        )
        can_renumber = not (self.is_consecutive and self.is_in_order)
        return (RENUMBER,) * can_renumber + (NAME_VALUES,) * can_name

    def next_name(self) -> str:
        """Of a value or block that is written without one."""
        self._next += 1
        return f"%{self._next - 1}"

    def declare(self, written: str, start: int, length: int) -> str:
        """The canonical name of a value or block that is being defined at `start`."""
        if written == f"%{self._next}":
            self._next += 1
            return written
        if (
            written[1] not in _SPECIAL_STARTS
            and written not in self.values
            and written not in self.blocks
        ):
            return written
        name, span = canonical(written), Span(start, start + length)
        if name == '%""':
            return self.next_name()
        if "\\00" in name:
            self._problems.append(Problem(INVALID_IR, span, "a name cannot hold a zero byte"))
        elif not is_numbered(name):
            if name in self.values or name in self.blocks:
                self._problems.append(Problem(INVALID_IR, span, f"`{name}` is already defined"))
        elif len(name) > MAX_NUMBER_LENGTH or int(name[1:]) < self._next:
            self.is_in_order = False
            if not self.is_broken:
                message = f"`{name}` is out of order: the next number is {self._next} or higher"
                self._problems.append(Problem(INVALID_IR, span, message, refactoring=RENUMBER))
        else:
            self.is_consecutive = self.is_consecutive and int(name[1:]) == self._next
            self._next = int(name[1:]) + 1
        return name

    def give_up_on(self, text: str, *, is_header: bool = False) -> None:
        """Whatever an unreadable statement seems to define is not reported as undefined."""
        self.is_broken = True
        if is_header:
            self._doubtful.update(map(canonical, re.findall(rf"%{NAME}", text)))
        for value, label in _DEFINITION.findall(text):
            self._doubtful.add(canonical(value or "%" + label))

    def bind(self, instr: Instr, position: int, written: str, type_: Type) -> None:
        """An operand that was not yet defined where it stands, or has another type."""
        value = self.values.get(written) or self.values.get(canonical(written))
        if value is None:
            self._missing("value", written, operand_span(instr, position))
            return
        instr.args[position] = value
        value.users[instr] = None
        if value.type is not type_ and not self._types.agree(value.type, type_):
            message = f"`{value.name}` has type `{value.type}`, not `{type_}`"
            self._problems.append(Problem(INVALID_IR, operand_span(instr, position), message))

    def labels(self, written: Written) -> list[Block]:
        """Without those that are not defined."""
        found = []
        for hole in written.template.labels:
            name = written.parts[hole]
            if block := self.blocks.get(name) or self.blocks.get(canonical(name)):
                found.append(block)
            else:
                self._missing("label", name, written.in_function(written.hole(hole)))
        return found

    def _missing(self, what: str, written: str, span: Span) -> None:
        self.is_bound = False
        name = canonical(written)
        span = Span(span.end - len(written), span.end)
        if name in self._doubtful or (self.is_broken and is_numbered(name)):
            return
        if name in self.values or name in self.blocks:
            other = "value" if what == "label" else "label"
            self._problems.append(Problem(INVALID_IR, span, f"`{name}` is a {other}, not a {what}"))
            return
        known = self.blocks if what == "label" else self.values
        guesses = () if is_numbered(name) or len(self._problems) > MAX_GUESSES else known
        self._problems.append(undefined(what, name, span, guesses))
