"""Why a heap allocation must stay.

The message names what forces the object to exist: a call, a return, a store that others can see, an
index that is not constant. The related places are the chain from the allocation to that
instruction, through copies, phis and the objects that hold it. There is no fix: it is the program
that would have to change.

Example:
    func @make(%x) {
      %p = new Point {x: %x}
      %box = new Box {item: %p}
      ret %box
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.marking import Mark, Marks
from ..analysis.sinking import plan_sinking
from ..analysis.slots import as_cells, size_of
from ..analysis.webs import MAX_ELEMENTS, confusion, web_of
from ..ir import ops
from ..ir.code import Instr
from ..ir.values import int_of
from .rule import Finding, Level, Rule, Witness

_ON_THE_HEAP: Final = (ops.NEW, ops.ARRAY, ops.MALLOC)


def escaping_allocations(analyses: Analyses) -> Iterator[Finding]:
    allocations = [instr for instr in analyses.reachable if instr.op in _ON_THE_HEAP]
    allocations = [instr for instr in allocations if not _is_sinkable(instr, analyses)]
    marks = Marks(analyses) if allocations else None
    for allocation in allocations:
        assert marks is not None
        name = allocation.results[0]
        chain = marks.chain(name) or _obstacle(allocation, analyses)
        # Whatever holds it may be on its way out; then this is not yet the last word.
        if not chain or any(
            m.then
            and m.then.definition in analyses.explained
            and m.then.definition.op in _ON_THE_HEAP
            for m in chain
        ):
            continue
        holder = next(
            (m.then for m in reversed(chain) if m.then and m.then.definition.op in ops.ALLOCATIONS),
            None,
        )
        reason = chain[-1].reason
        if holder is not None:
            reason = f"it is held by `{holder.name}`, and {reason.replace('it', 'that', 1)}"
        related = [Witness(mark.at, mark.reason) for mark in chain if not mark.at.implicit]
        yield Finding(allocation, f"`{name.name}` must be allocated: {reason}", related=related)


def _is_sinkable(allocation: Instr, analyses: Analyses) -> bool:
    if allocation.op is ops.MALLOC:
        return as_cells(allocation, analyses.aliases, analyses.sequence) is not None
    web = web_of(allocation, analyses)
    return web is not None and plan_sinking(web, analyses) is not None


def _obstacle(allocation: Instr, analyses: Analyses) -> list[Mark]:
    """Why an object that does not escape still cannot live in registers."""
    if allocation.op is ops.MALLOC and size_of(allocation) is None:
        return [Mark(allocation, "its size is not constant")]
    if allocation.op is ops.ARRAY:
        length = int_of(analyses.numbering.of(allocation.args[0]))
        if length is None:
            return [Mark(allocation, "its length is not constant")]
        if length > MAX_ELEMENTS:
            return [Mark(allocation, f"it has more than {MAX_ELEMENTS} elements")]
    web = None if allocation.op is ops.MALLOC else web_of(allocation, analyses)
    if web is not None and (use := confusion(web, analyses)) is not None:
        return [Mark(use, "it is used while another register may or may not hold the same object")]
    join = next((user for user in allocation.results[0].users if user.op is ops.PHI), None)
    if web is None and join is not None:
        return [
            Mark(join, f"where paths meet, `{join.results[0].name}` may also be something else")
        ]
    return []


RULE: Final = Rule("escaping-allocation", Level.HINT, __doc__, escaping_allocations)
