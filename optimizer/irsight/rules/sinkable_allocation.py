"""An object, stack slot or `malloc` and `free` pair that is not needed, or not on every path.

Its contents move into registers, with phis where paths meet. An object that a guard's exit needs is
built in that exit, together with any that it points at. One that escapes on some paths is built on
those paths only. A slot's debug variable follows its value.

Sound because nothing else has the address while the contents are in registers, and every store is
seen by every name of the object. An object is built at most once for each time it was allocated, so
it keeps its identity. A slot must be accessed at constant offsets, in pieces that do not overlap.
Where a leak is an error, every path must free the memory once, and read only what it has written.

In the dump of an engine that sinks allocations itself, the verdict is that engine's, and the fix
writes its tags.

Before:
    func @resume(%p) {
      print %p
    }
    func @double(%x) {
      %p = new Point {x: %x}
      %small = lt %x, 1000
      guard %small else @resume(%p)
      %y = load %p.x
      ret %y
    }

After fix-all:
    func @resume(%p) {
      print %p
    }
    func @double(%x) {
      %small = lt %x, 1000
      guard %small else @resume(%p) with %p = Point {x: %x}
      ret %x
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.promotable import promotable
from ..analysis.sinking import Sinking, plan_sinking
from ..analysis.slots import Slot
from ..ir import ops
from ..ir.code import Instr
from ..ir.editor import Editor
from ..ir.effects import DEFERRED
from ..ir.wording import counted
from ..transforms.dissolving import Dissolution
from ..transforms.promotion import promote
from .rule import Finding, Level, Rule, Witness

MAX_WITNESSES: Final = 4


def sinkable_allocations(analyses: Analyses) -> Iterator[Finding]:
    allocations = [instr for instr in analyses.reachable if instr.op in ops.ALLOCATIONS]
    if not allocations or analyses.function.reentered:
        return
    if (sinker := analyses.function.dialect.sinker) is not None:
        yield from _untagged(allocations, analyses, sinker.name)
        return
    planned: set[Instr] = set()
    # Later objects tend to hold earlier ones, and it is the outermost that can go first.
    for allocation in reversed(allocations):
        if allocation.op is ops.SLOT or allocation.op is ops.MALLOC:
            if slot := promotable(allocation, analyses):
                yield _promotion(slot, analyses)
        elif allocation not in planned and (plan := plan_sinking(allocation, analyses)):
            planned.update(made for web in plan.webs for made in web.allocations)
            yield _sinking(plan, analyses)


def _untagged(allocations: list[Instr], analyses: Analyses, engine: str) -> Iterator[Finding]:
    """The allocations that phis join are each reported, and tagged all at once."""
    marks = analyses.marks
    unmarked = [made.results[0] for made in allocations if made.results[0] not in marks]
    for group in marks.groups(unmarked):

        def tag(editor: Editor, group: list[Instr] = group) -> None:
            for instr in group:
                editor.defer(instr)

        for made in group:
            if made.op is ops.NEW and not made.effects & DEFERRED:
                name, stores = made.results[0].name, marks.writes.get(made.results[0], [])
                yield Finding(
                    made,
                    f"`{name}` need not be allocated unless a guard fails: "
                    f"{engine}'s rule sinks it, and this dump does not",
                    f"Tag `{name}` as sunk",
                    tag,
                    [Witness(store, "sunk with it") for store in stores[:MAX_WITNESSES]],
                    covers=group,
                )


def _promotion(slot: Slot, analyses: Analyses) -> Finding:
    allocation, accesses = slot.allocation, [touch.instr for touch in slot.touches]
    name = allocation.results[0].name
    what = "stack slot" if allocation.op is ops.SLOT else "heap block"
    writes = sum([touch.writes for touch in slot.touches])
    message = f"{what} `{name}` is never used"
    if accesses:
        message = (
            f"{what} `{name}` never escapes, so registers can replace it, its "
            f"{counted(len(accesses) - writes, 'read')} and its {counted(writes, 'write')}"
        )
    related = [Witness(touch.instr, "written here") for touch in slot.touches if touch.writes]
    if slot.handover is not None:
        message, related = _partly(name), [Witness(slot.handover, "escapes here")]
    _ = analyses.sequence  # Taken before any fix moves an instruction.
    return Finding(
        allocation,
        message,
        f"Keep `{name}` in registers",
        lambda editor: promote(editor, analyses, slot),
        related[:MAX_WITNESSES],
        covers=[*accesses, *slot.derived, *slot.markers, *slot.null_tests],
        changes=accesses,
        needs=[slot.handover] if slot.handover else (),
    )


def _sinking(plan: Sinking, analyses: Analyses) -> Finding:
    allocations = sorted(
        (a for web in plan.webs for a in web.allocations), key=analyses.sequence.__getitem__
    )
    name = allocations[0].results[0].name
    exits = [guard for web in plan.webs for guard in web.exits]
    escapes = [escape for web in plan.webs for escape in web.escapes]
    related = [Witness(guard, "built only if this guard fails") for guard in exits]
    if plan.frontier:
        message = _partly(name)
        related = [Witness(escape, "escapes here") for escape in escapes]
    elif exits:
        message = f"`{name}` is needed only if a guard fails, and can be built then"
    else:
        message = f"`{name}` never escapes, so registers can replace it"
    related += [Witness(other, "this allocation goes with it") for other in allocations[1:]]
    edges = plan.frontier.between if plan.frontier else {}
    replaced = [
        instr
        for web in plan.webs
        for instr in (*web.copies, *web.accesses, *web.questions)
        if not instr.implicit
    ]
    return Finding(
        allocations[0],
        message,
        f"Sink `{name}`",
        Dissolution(plan, analyses).apply,
        related[:MAX_WITNESSES],
        covers=[*allocations[1:], *replaced, *(link.maker for link in plan.links)],
        changes=[*allocations, *replaced, *(source.terminator for source, _ in edges)],
        needs=escapes,
    )


def _partly(name: str) -> str:
    return f"`{name}` escapes on some paths only, and need not be allocated on the others"


RULE: Final[Rule] = Rule(
    "sinkable-allocation", Level.WARNING, sinkable_allocations, fades=True, needs_op=ops.ALLOCATIONS
)
