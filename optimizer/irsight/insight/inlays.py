"""Facts that are short enough to stand after an instruction."""

from collections.abc import Iterator
from typing import NamedTuple

from ..engine.report import Report
from ..engine.unit import Unit
from ..ir import ops
from ..ir.values import Const
from ..ir.wording import printable


class Inlay(NamedTuple):
    offset: int
    label: str


def constants(unit: Unit) -> Iterator[Inlay]:
    """The results that are constant without being written so."""
    numbering = unit.analyses.numbering
    for instr in unit.analyses.reachable:
        is_plain = instr.op is ops.MOVE and isinstance(instr.args[0], Const)
        if instr.result is None or instr.start < 0 or is_plain:
            continue
        if isinstance(number := numbering.of(instr.result), Const):
            yield Inlay(instr.end, f"= {printable(number.name)}")


def sunk_allocations(report: Report) -> Iterator[Inlay]:
    for diagnostic in report.diagnostics:
        if diagnostic.rule == "sinkable-allocation":
            yield Inlay(diagnostic.span.end, "sunk")


def register_pressure(unit: Unit) -> Iterator[Inlay]:
    for block in unit.analyses.dominators.order:
        for instr, count in zip(block.instrs, unit.analyses.liveness.pressure(block), strict=True):
            if instr.start >= 0 and not instr.implicit and instr.op is not ops.DEBUG:
                yield Inlay(instr.end, f"{count} live")
