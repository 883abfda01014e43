"""What is known of a name or an opcode."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from ..analysis.escape import follow
from ..analysis.summaries import Summary
from ..engine.document import Document
from ..engine.parts import Part
from ..engine.unit import Unit
from ..formats.base import Kind, Occurrence
from ..ir import effects, ops
from ..ir.code import Block, Instr, real_users
from ..ir.text import LINE_END, line_start
from ..ir.types import ANY
from ..ir.values import Const, Var
from ..ir.wording import counted, printable
from .names import LOCAL_KINDS, Place
from .readings import Readings, block_named, start_of, value_at, writers

MAX_LISTED: Final = 6
MAX_QUOTED: Final = 300

_DEEDS: Final = {
    effects.INSPECTS: "read memory",
    effects.MUTATES: "write memory",
    effects.THROWS: "throw",
    effects.HALTS: "never return",
    effects.OBSERVABLE: "have other effects",
}


class Quote(NamedTuple):
    """Text from the user's file, which must never be taken for markup."""

    text: str


type Fact = list[str | Quote]
"""A sentence. Its plain strings are our own words, in Markdown."""


class Description(NamedTuple):
    definitions: list[str]
    """Lines of the user's text."""
    facts: list[Fact]


def describe(
    document: Document,
    readings: Readings | None,
    part: Part,
    occurrence: Occurrence,
    definitions: list[Place],
) -> Description:
    """Without `readings`, nothing is said that takes an analysis."""
    lines = [_line_of(place) for place in definitions[:MAX_LISTED]]
    facts: Iterable[Fact] = ()
    if occurrence.kind is Kind.OPCODE:
        if meaning := document.format.opcodes.get(occurrence.name):
            facts = [[Quote(occurrence.name), ": ", meaning]]
    elif occurrence.kind not in LOCAL_KINDS:
        if (callee := document.function(occurrence.name)) and callee.report.summary:
            facts = [_effects(callee.report.summary)]
    elif readings is None:
        facts = [["The file is still being analysed."]]
    elif occurrence.kind is Kind.REGISTER:
        if (unit := readings.of(part)) and (found := value_at(unit, occurrence)):
            facts = _Facts(document, part, unit).of_value(*found)
    else:
        owner = definitions[0].part if definitions else part
        if (unit := readings.of(owner)) and (block := block_named(unit.function, occurrence.name)):
            facts = _Facts(document, owner, unit).of_block(block)
    return Description(list(dict.fromkeys(lines)), list(facts))


class _Facts:
    def __init__(self, document: Document, part: Part, unit: Unit) -> None:
        self._parts = document.parts
        self._part = part
        self._unit = unit
        self._analyses = unit.analyses

    def of_value(self, at: Instr, value: Var) -> Iterator[Fact]:
        if value.type is not ANY:
            yield ["Type: ", Quote(value.type.text)]
        if self._unit.problems:
            return
        if at.block not in self._analyses.numbering.reached:
            yield ["This code never runs."]
            return
        if len(sources := writers(value)) > 1:
            yield ["Written on ", *self._lines(sources), "."]
        yield from self._equalities(at, value)
        if value.definition.op in ops.ALLOCATIONS:
            yield self._escape(value)
        yield self._liveness(at, value)

    def of_block(self, block: Block) -> Iterator[Fact]:
        for title, blocks in (("Predecessors", block.preds), ("Successors", block.succs)):
            names = [self._label(other) for other in dict.fromkeys(blocks)]
            yield [f"{title}: ", *(_listed(names) or ["none"])]
        if dominator := self._analyses.dominators.parent.get(block):
            yield ["Immediate dominator: ", self._label(dominator)]
        if loop := self._analyses.loops.innermost.get(block):
            size = f" (depth {loop.depth}, {counted(len(loop.blocks), 'block')})"
            if loop.header is block:
                yield ["Heads a loop", size]
            else:
                yield ["In the loop at ", self._label(loop.header), size]
        if not self._unit.problems and block not in self._analyses.numbering.reached:
            yield ["This block never runs."]

    def _equalities(self, at: Instr, value: Var) -> Iterator[Fact]:
        numbering = self._analyses.numbering
        number = numbering.of(value)
        if isinstance(number, Const):
            yield ["Constant: ", Quote(number.name)]
            return
        equals = [number, *(other for other, its in numbering.numbers.items() if its is number)]
        names = {v.name: None for v in equals if isinstance(v, Var) and self._is_held(v, at)}
        if others := [Quote(name) for name in names if name != value.name]:
            yield ["Equal to ", *_listed(others)]

    def _is_held(self, value: Var, at: Instr) -> bool:
        if (registers := self._analyses.registers) is not None:
            return value.definition is at or registers.value_in(value.name, at) is value
        return self._analyses.dominators.is_defined_at(value, at) or value.definition is at

    def _escape(self, value: Var) -> Fact:
        if self._unit.function.dialect.sinker is not None:
            return self._verdict(value)
        if captures := [instr for instr, _ in follow(value).captures]:
            return ["Escapes on ", *self._lines(captures), "."]
        return ["Does not escape."]

    def _verdict(self, value: Var) -> Fact:
        if not self._unit.function.advisable:
            return ["Whether it can be sunk is not known."]
        if chain := self._analyses.marks.chain(value):
            return ["Cannot be sunk, because of ", *self._lines([chain[-1].at]), "."]
        return ["Needed only if a guard fails."]

    def _liveness(self, at: Instr, value: Var) -> Fact:
        users = real_users(value)
        if not users:
            return ["Never used."]
        if value.definition is at:
            written = [user for user in users if user.start >= 0 and not user.implicit]
            if len(written) == len(users):
                return ["Used on ", *self._lines(users), "."]
        elif not self._analyses.liveness.is_live_after(value, at):
            return ["Last used here."]
        return ["Live after this instruction."]

    def _label(self, block: Block) -> str | Quote:
        return (
            Quote(block.name) if block.name else f"the block on line {self._line(start_of(block))}"
        )

    def _lines(self, instrs: list[Instr]) -> Fact:
        starts = sorted({i.start if i.start >= 0 else start_of(i.block) for i in instrs})
        numbers = list(dict.fromkeys(str(self._line(start)) for start in starts))
        return ["line " if len(numbers) == 1 else "lines ", *_listed(numbers)]

    def _line(self, offset: int) -> int:
        return self._parts.position(self._part, offset).line + 1


def _effects(summary: Summary) -> Fact:
    deeds = [deed for bits, deed in _DEEDS.items() if summary.effects & bits]
    return ["A call may ", *_listed(deeds), "."] if deeds else ["A call has no effects."]


def _listed(items: Iterable[str | Quote]) -> Fact:
    every = list(items)
    words = [word for item in every[:MAX_LISTED] for word in (", ", item)][1:]
    return words + [f" and {len(every) - MAX_LISTED} more"] * (len(every) > MAX_LISTED)


def _line_of(place: Place) -> str:
    text = place.part.chunk.text
    start = line_start(text, place.span.start)
    line, *_ = LINE_END.split(text[start : start + MAX_QUOTED + 1], maxsplit=1)
    shown = line if len(line) <= MAX_QUOTED else line[:MAX_QUOTED] + "…"
    return printable(shown.replace("\t", " ").strip())
