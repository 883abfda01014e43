"""An instruction that would end two lifetimes earlier if it were moved up in its block.

It is the last use of at least two registers, and makes one. The message gives the most values that
are live at once over the stretch that it would cross, before and after; the move is offered only if
that falls. A register that holds a constant does not count as one of the two.

Sound because it has no effect, and stops below its operands, below a store that may alias what it
loads, and, if it may fault, below anything that may leave. It never comes between an instruction
and the move that takes its result from the accumulator. Entry blocks are left alone.

Before:
    func @mix(%a, %b, %x) {
      jmp work
    work:
      %y = mul %x, %x
      %z = add %y, %x
      %sum = add %a, %b
      print %x, %y, %z, %sum
    }

After:
    func @mix(%a, %b, %x) {
      jmp work
    work:
      %sum = add %a, %b
      %y = mul %x, %x
      %z = add %y, %x
      print %x, %y, %z, %sum
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.speculation import cannot_fault
from ..ir import ops
from ..ir.code import Instr
from ..ir.effects import FRESH, INSPECTS, LEAVES, MUTATES, NEEDED
from ..ir.values import Const, Value, Var
from .rule import Finding, Level, Rule, Witness

MAX_CROSSED: Final = 64

_COME_FIRST: Final = (ops.PHI, ops.ENTRY, ops.CAUGHT, ops.NOTE)


def register_pressure(analyses: Analyses) -> Iterator[Finding]:
    roots, explained = analyses.function.roots, analyses.explained
    for block in analyses.dominators.order:
        if block in roots:
            continue
        pressure: list[int] = []
        for instr in block.instrs[1:]:
            if len(instr.args) < 2 or instr in explained or not _is_movable(instr, analyses):
                continue
            crossable = _crossable(instr, analyses)
            ended = _lifetimes_ended(instr, analyses) if crossable else set()
            if len(ended) >= 2:
                pressure = pressure or analyses.liveness.pressure(block)
                if finding := _best_move(instr, ended, crossable, pressure, analyses):
                    yield finding


def _is_movable(instr: Instr, analyses: Analyses) -> bool:
    if instr.effects & (NEEDED | FRESH) or instr.op is ops.PHI or instr.blocks or instr.fixed:
        return False
    if instr.effects & INSPECTS and instr.op is not ops.LOAD:
        return False
    result = instr.result
    return (
        result is not None
        and not result.pinned
        and bool(result.users)
        and result.name != analyses.function.dialect.accumulator
    )


def _is_constant(value: Value) -> bool:
    if not isinstance(value, Var):
        return True
    return value.definition.op is ops.MOVE and isinstance(value.definition.args[0], Const)


def _crossable(instr: Instr, analyses: Analyses) -> list[Instr]:
    """What it may be moved above, the nearest first."""
    crossable: list[Instr] = []
    written = instr.results[0].name
    read = {arg.name for arg in instr.args if isinstance(arg, Var)}
    for index in range(instr.index - 1, max(instr.index - MAX_CROSSED, 0) - 1, -1):
        other = instr.block.instrs[index]
        if any(result.name in read or result.name == written for result in other.results):
            break
        if _is_barrier(other, instr, analyses) or any(arg.name == written for arg in other.args):
            break
        crossable.append(other)
    return crossable


def _is_barrier(other: Instr, instr: Instr, analyses: Analyses) -> bool:
    if other.op in _COME_FIRST or (other.index == 0 and other.block.anchored):
        return True
    if other.effects & LEAVES and (instr.flags or not cannot_fault(instr, analyses)):
        return True
    if instr.op is not ops.LOAD or not other.effects & MUTATES:
        return False
    return analyses.aliases.may_write(other, analyses.aliases.target(instr))


def _lifetimes_ended(instr: Instr, analyses: Analyses) -> set[Value]:
    inputs = {arg for arg in instr.args if isinstance(arg, Var) and not _is_constant(arg)}
    if len(inputs) < 2:
        return set()
    return {value for value in inputs if not analyses.liveness.is_live_after(value, instr)}


def _best_move(
    instr: Instr, ended: set[Value], crossable: list[Instr], pressure: list[int], analyses: Analyses
) -> Finding | None:
    """The highest place at which it is still the last use of them all, and gains."""
    best = None
    accumulator, gain = analyses.function.dialect.accumulator, len(ended) - 1
    for count, other in enumerate(crossable, 1):
        if other.op is not ops.DEBUG and not ended.isdisjoint(other.args):
            break
        if other.op is ops.DEBUG or any(arg.name == accumulator for arg in other.args):
            continue
        before = max(pressure[other.index : instr.index])
        after = max(before, _pressure_before(other, pressure, analyses)) - gain
        if after < before:
            best = _finding(instr, crossable[:count], before, after)
    return best


def _pressure_before(instr: Instr, pressure: list[int], analyses: Analyses) -> int:
    return (
        pressure[instr.index - 1]
        if instr.index
        else analyses.liveness.pressure_on_entry(instr.block)
    )


def _finding(instr: Instr, crossed: list[Instr], before: int, after: int) -> Finding:
    return Finding(
        instr,
        f"{after} values would be live instead of {before} if this stood above the instruction",
        f"Move it up ({before} live values become {after})",
        lambda editor: editor.move(instr, before=crossed[-1]),
        [Witness(crossed[-1], "it can go above this")],
        cites_line=True,
        changes=crossed,
    )


RULE: Final[Rule] = Rule("register-pressure", Level.HINT, register_pressure)
