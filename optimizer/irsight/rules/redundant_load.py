"""A load whose value is at hand.

The value comes from an earlier store, load or fill of the same place, or from the allocation
itself. A second call of a function that only reads counts as a load.

Sound because every path that can be taken to the load passes such a source, and nothing after it
may write any byte of the place. Volatile and atomic accesses are never touched, and nothing is
forwarded across them.

Before:
    func @set(%o, %v) {
      store %o.x, %v
      store %o.y, 0
      %x = load %o.x
      ret %x
    }

After:
    func @set(%o, %v) {
      store %o.x, %v
      store %o.y, 0
      ret %v
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.contents import Source
from ..ir import ops
from ..ir.code import Instr
from ..ir.values import Const, Value
from ..transforms.reuse import Reuse, merge_lookalike, reuse
from .rule import Finding, Level, Rule, Witness


def redundant_loads(analyses: Analyses) -> Iterator[Finding]:
    numbering = analyses.numbering
    for load, sources in numbering.sources.items():
        if load.result is None or load.block not in numbering.reached:
            continue
        if load in numbering.lookalikes:
            value: Value | None = sources[0].value
            plan = merge_lookalike(analyses, load, numbering.lookalikes[load])
        else:
            value = _value_at_hand(analyses, load, sources)
            plan = reuse(analyses, load, value) if value else None
        if value is not None and plan is not None:
            yield _forwarded(load, value, sources, plan)


def _value_at_hand(analyses: Analyses, load: Instr, sources: list[Source]) -> Value | None:
    result, value = load.results[0], sources[0].value
    number = analyses.numbering.of(result)
    if number is result:
        return None
    if isinstance(number, Const):
        return number
    if analyses.registers is None and all(source.value is value for source in sources):
        return value if analyses.dominators.is_defined_at(value, load) else None
    return analyses.holders.earlier_equal(result)


def _forwarded(load: Instr, value: Value, sources: list[Source], plan: Reuse) -> Finding:
    first = sources[0].instr
    how = {ops.LOAD: "loaded", ops.CALL: "returned"}.get(first.op, "stored")
    if first.op in ops.ALLOCATIONS:
        how = "left by the allocation"
    what = "call" if load.op is ops.CALL else "load"
    return Finding(
        load,
        f"this {what} always yields `{value.name}`, the value {how}",
        f"Use `{value.name}`",
        related=[Witness(source.instr, "the value is at hand from here on") for source in sources],
        cites_line=True,
    ).fixed_by(plan)


RULE: Final[Rule] = Rule("redundant-load", Level.WARNING, redundant_loads, fades=True)
