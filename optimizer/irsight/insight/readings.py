"""The IR of the few functions that the user is looking at, and the way from their text into it."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Final

from ..engine.document import Document
from ..engine.parts import Part
from ..engine.unit import Unit
from ..formats.base import Occurrence
from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.text import Span
from ..ir.values import Value, Var
from .names import Names, Place

KEPT_FUNCTIONS: Final = 4


class Readings:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._recent: dict[Part, Unit] = {}

    def of(self, part: Part) -> Unit | None:
        """None unless `part` is a function that can be read. It may still be invalid."""
        if part.chunk.name is None:
            return None
        context, unit = self._document.context(part), self._recent.pop(part, None)
        if unit is None or unit.context != context:
            unit = Unit(context, part.chunk.text)
        self._recent[part] = unit
        if len(self._recent) > KEPT_FUNCTIONS:
            del self._recent[next(iter(self._recent))]
        return None if unit.function.problems else unit


def instructions_at(function: Function, offset: int) -> Iterator[Instr]:
    everything = (function.header, *function.instructions())
    return (instr for instr in everything if instr.start <= offset < instr.end)


def value_at(unit: Unit, register: Occurrence) -> tuple[Instr, Var] | None:
    """The value that an occurrence defines or reads, and the instruction that does so."""
    offset, locate = register.span.start, unit.context.module.operand_span
    for instr in instructions_at(unit.function, offset):
        candidates: list[Value] = [*instr.results]
        if not register.defines:
            # A phi can name one register twice, and mean two values.
            named = [at for at, arg in enumerate(instr.args) if arg.name == register.name]
            if instr.op is ops.PHI:
                named.sort(key=lambda at: abs(locate(instr, at).end - register.span.end))
            candidates = [instr.args[at] for at in named]
        for value in candidates:
            if isinstance(value, Var) and value.name == register.name:
                return instr, value
    return None


def block_named(function: Function, name: str) -> Block | None:
    return next((block for block in function.blocks if block.name == name), None)


def start_of(block: Block) -> int:
    """The offset of a block's label, or of its first statement if it has none."""
    starts = (block.start, *(instr.start for instr in block.instrs))
    return next((start for start in starts if start >= 0), 0)


def writers(value: Var) -> list[Instr]:
    """The instructions whose result `value` may be, looking through merges, in text order."""
    found, pending, seen = [], [value], {value}
    while pending:
        definition = pending.pop().definition
        if not (definition.implicit and definition.op is ops.PHI):
            found.append(definition)
            continue
        unseen = {arg for arg in definition.args if isinstance(arg, Var)} - seen
        seen |= unseen
        pending += unseen
    return sorted((instr for instr in found if instr.start >= 0), key=lambda instr: instr.start)


def reaching_definitions(
    names: Names, readings: Readings, part: Part, register: Occurrence
) -> list[Place]:
    """The writes that a use may read; all of them, if the flow of control is not known."""
    if register.defines:
        return [Place(part, register.span, defines=True)]
    spans = [o.span for o in names.local_definitions(part) if o[:2] == register[:2]]
    unit = readings.of(part) if not (names.document.format.is_ssa and spans) else None
    if unit is not None and (used := value_at(unit, register)) and (reaching := writers(used[1])):
        spans = [_written_in(instr, spans) for instr in reaching]
    return [Place(part, span, defines=True) for span in spans]


def unwritten_label(readings: Readings, part: Part, name: str) -> list[Place]:
    """The start of a block that is known by its position."""
    if (unit := readings.of(part)) and (block := block_named(unit.function, name)):
        return [Place(part, Span(start_of(block), start_of(block)), defines=True)]
    return []


def _written_in(instr: Instr, spans: list[Span]) -> Span:
    """An accumulator, or a value that is numbered by its position, is written but not named."""
    after = bisect_left(spans, (instr.start,))
    return spans[after] if after < len(spans) and spans[after].end <= instr.end else instr.span
