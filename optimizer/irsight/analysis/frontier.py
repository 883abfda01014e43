"""Where an object that is kept in registers must become real.

After an escape the object is real, and so is whatever its names hold from there on, until none of
them is live. The *frontier* is where a path goes from the rest of the function into that region.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.values import Var
from .cache import Analyses


class Aftermath:
    """What can run after one of `starts` while one of `names` is live."""

    def __init__(self, starts: Iterable[Instr], names: Sequence[Var], analyses: Analyses) -> None:
        self._names, self._analyses = names, analyses
        self.first: dict[Block, int] = {}
        self.entered: set[Block] = set()
        for start in starts:
            self.first[start.block] = min(start.index, self.first.get(start.block, start.index))
        pending = [block for block in self.first if block in analyses.dominators.rank]
        for block in pending:
            for target in block.succs:
                if target not in self.entered and self.live_along(block, target):
                    self.entered.add(target)
                    pending.append(target)

    def __contains__(self, instr: object) -> bool:
        assert isinstance(instr, Instr)
        first = self.first.get(instr.block)
        return instr.block in self.entered or (first is not None and first <= instr.index)

    def live_along(self, source: Block, target: Block) -> list[Var]:
        liveness = self._analyses.liveness
        return [
            name
            for name in self._names
            if liveness.is_live_in(name, target)
            or any(
                u.op is ops.PHI and u.block is target and u.incoming(source) is name
                for u in name.users
            )
        ]

    def live_before(self, instr: Instr) -> list[Var]:
        dominators, liveness = self._analyses.dominators, self._analyses.liveness
        defined = (name for name in self._names if dominators.is_defined_at(name, instr))
        return [
            name for name in defined if name in instr.args or liveness.is_live_after(name, instr)
        ]


@dataclass(slots=True, eq=False, repr=False)
class Frontier:
    """Each place comes with the names that are live there."""

    beyond: Aftermath
    before: dict[Instr, list[Var]] = field(default_factory=dict)
    between: dict[tuple[Block, Block], list[Var]] = field(default_factory=dict)


def find_frontier(allocations: Iterable[Instr], after: Aftermath) -> Frontier | None:
    """None unless it spares an allocation on some path."""
    frontier, is_ever_spared = Frontier(after), False
    for allocation in allocations:
        blocks = [] if allocation in after else [allocation.block]
        seen = set(blocks)
        for block in blocks:
            if block in after.first:
                escape = block.instrs[after.first[block]]
                frontier.before[escape] = after.live_before(escape)
                continue
            for target in dict.fromkeys(block.succs):
                live = after.live_along(block, target)
                if live and target in after.entered:
                    frontier.between[block, target] = live
                elif not live or target is allocation.block:
                    is_ever_spared = True
                elif target not in seen:
                    seen.add(target)
                    blocks.append(target)
            is_ever_spared |= not block.succs
    return frontier if is_ever_spared else None
