"""Why a heap allocation must stay.

The message names what forces the object to exist: a call, a return, a store that others can see, an
index that is not constant. The related places are the chain from the allocation to that
instruction, through copies, phis and the objects that hold it. There is no fix: it is the program
that would have to change. In the dump of an engine that sinks allocations itself, the reason is why
that engine does not.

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
from ..analysis.carrying import Obstacle
from ..analysis.marking import Mark, Marks
from ..analysis.promotable import promotable
from ..analysis.sinking import plan_sinking
from ..analysis.slots import size_of
from ..analysis.webs import MAX_ELEMENTS, confusion, web_of
from ..ir import ops
from ..ir.code import Instr
from ..ir.effects import DEFERRED
from ..ir.values import Var, int_of
from .rule import Finding, Level, Rule, Witness

_ON_THE_HEAP: Final = (ops.NEW, ops.ARRAY, ops.MALLOC)


def escaping_allocations(analyses: Analyses) -> Iterator[Finding]:
    sinker = analyses.function.dialect.sinker
    staying = [i for i in analyses.reachable if i.op in _ON_THE_HEAP and not i.effects & DEFERRED]
    staying = [made for made in staying if sinker or not _is_sinkable(made, analyses)]
    if not staying:
        return
    if sinker:
        marks, verdict = analyses.marks, f"is not sunk by {sinker.name}"
    else:
        obstacles = filter(None, (_obstacle(made, analyses) for made in staying))
        marks, verdict = Marks(analyses, obstacles), "must be allocated"
    for allocation in staying:
        name = allocation.results[0]
        chain = marks.chain(name)
        # Whatever holds it may be on its way out; then this is not yet the last word.
        holders = (mark.then.definition for mark in chain if mark.then)
        if chain and not any(h in analyses.explained and h.op in _ON_THE_HEAP for h in holders):
            message = f"`{name.name}` {verdict}: {_reason(name, chain)}"
            related = [Witness(mark.at, mark.reason) for mark in chain if not mark.at.implicit]
            yield Finding(allocation, message, related=related)


def _reason(name: Var, chain: list[Mark]) -> str:
    """The last link speaks of the last object on the way, which need not be this one."""
    for mark in reversed(chain):
        if mark.then and mark.then is not name and mark.then.definition.op in ops.ALLOCATIONS:
            tie = "shares a variable with" if mark.at.op is ops.PHI else "is held by"
            return f"it {tie} `{mark.then.name}`, which must exist because {chain[-1].reason}"
    return chain[-1].reason


def _is_sinkable(allocation: Instr, analyses: Analyses) -> bool:
    plan = promotable if allocation.op is ops.MALLOC else plan_sinking
    return plan(allocation, analyses) is not None


def _obstacle(allocation: Instr, analyses: Analyses) -> Obstacle | None:
    """Why an object that does not escape still cannot live in registers."""
    name = allocation.results[0]
    if allocation.op is ops.MALLOC and size_of(allocation) is None:
        return Obstacle(name, allocation, "its size is not constant")
    if allocation.op is ops.ARRAY:
        length = int_of(analyses.numbering.of(allocation.args[0]))
        if length is None:
            return Obstacle(name, allocation, "its length is not constant")
        if length > MAX_ELEMENTS:
            return Obstacle(name, allocation, f"it has more than {MAX_ELEMENTS} elements")
    web = None if allocation.op is ops.MALLOC else web_of(allocation, analyses)
    if web is not None and (use := confusion(web, analyses)) is not None:
        reason = "it is used while another register may or may not hold the same object"
        return Obstacle(name, use, reason)
    join = next((user for user in name.users if user.op is ops.PHI), None)
    if web is None and join is not None:
        reason = f"where paths meet, `{join.results[0].name}` may also be something else"
        return Obstacle(name, join, reason)
    return None


RULE: Final[Rule] = Rule(
    "escaping-allocation", Level.HINT, escaping_allocations, needs_op=_ON_THE_HEAP
)
