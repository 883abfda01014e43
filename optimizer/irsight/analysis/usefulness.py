"""The instructions that nothing needs, and the branches that only choose among such."""

from collections.abc import Sequence
from typing import NamedTuple

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.effects import NEEDED
from ..ir.values import Value, Var
from .cache import Analyses


def unused(analyses: Analyses) -> dict[Instr, None]:
    """In reverse postorder. Every branch counts as needed."""
    function = analyses.function
    candidates: dict[Instr, None] = {}
    pending = []
    for block in analyses.dominators.order:
        for merge in block.merges:
            if merge.results[0].users:
                candidates[merge] = None
        for instr in block.instrs:
            if instr.effects & NEEDED or (function.dialect.reassigns and instr.is_pinned):
                pending.append(instr)
            elif instr.op is not ops.DEBUG:
                candidates[instr] = None
        if not function.reshapable and candidates.pop(block.terminator, True) is None:
            pending.append(block.terminator)
    while pending:
        for arg in pending.pop().args:
            if isinstance(arg, Var) and arg.definition in candidates:
                del candidates[arg.definition]
                pending.append(arg.definition)
    return candidates


class _Arrival(NamedTuple):
    """The next block that does something needed, and what its needed phis get."""

    block: Block
    values: tuple[Value, ...]


class IdleCode:
    """A branch is *idle* if each way leads to one arrival, and does nothing needed before that.

    One sweep backwards finds them, since all uses come after a definition but those of the phis of
    a loop. Those phis count as needed, and no way is followed round a loop, which may never end.
    """

    def __init__(self, analyses: Analyses, dead: dict[Instr, None]) -> None:
        """`dead` is what is `unused`."""
        self._dominators = dominators = analyses.dominators
        self._dead = dead
        self._needed: set[Instr] = set()
        self._passes_to: dict[Block, _Arrival] = {}
        self._entries: dict[Block, list[dict[Block, Value]]] = {}
        self.instrs: dict[Instr, None] = {}
        """All that is not needed, last first. That includes the jumps, which stay."""
        for block in dominators.order:
            if any(dominators.rank.get(pred, -1) >= dominators.rank[block] for pred in block.preds):
                self._needed.update(phi for phi in _phis(block) if phi not in dead)
        for block in reversed(dominators.order):
            self._visit(block)

    def chosen_by(self, jump: Instr) -> list[Instr]:
        """What would run, or get another value, if an idle jump or branch went another way."""
        return [i for to in jump.blocks for i in self._left_to_chance(to) if i in self.instrs]

    def _left_to_chance(self, block: Block) -> list[Instr]:
        return [*block.merges, *block.instrs] if block in self._passes_to else _phis(block)

    def _visit(self, block: Block) -> None:
        end = block.terminator
        arrivals = {self._arrival(block, target) for target in end.blocks}
        for arrival in arrivals:
            self._need(arrival.values)
        is_idle = len(arrivals) == 1 and end.op in ops.PLAIN_JUMPS
        passes_on = is_idle
        for instr in reversed([*_linked_merges(block), *block.instrs]):
            if instr.op is ops.DEBUG:
                passes_on = False  # What it tells a debugger may hold on this way only.
            elif instr in self._dead or (is_idle if instr is end else not self._is_needed(instr)):
                self.instrs[instr] = None
            else:
                passes_on = False
                if instr.op is not ops.PHI:
                    self._need(instr.args)
        if passes_on:
            self._passes_to[block] = arrivals.pop()

    def _is_needed(self, instr: Instr) -> bool:
        return instr in self._needed or bool(instr.effects & NEEDED) or instr.is_pinned

    def _need(self, values: Sequence[Value]) -> None:
        self._needed.update(value.definition for value in values if isinstance(value, Var))

    def _arrival(self, source: Block, target: Block) -> _Arrival:
        if target in self._passes_to:
            return self._passes_to[target]
        if target not in self._entries:
            phis = [phi for phi in _phis(target) if self._is_needed(phi)]
            self._entries[target] = [dict(zip(phi.blocks, phi.args, strict=True)) for phi in phis]
        return _Arrival(target, tuple(entries[source] for entries in self._entries[target]))


def _linked_merges(block: Block) -> list[Instr]:
    return [merge for merge in block.merges if merge.results[0].users]


def _phis(block: Block) -> list[Instr]:
    return [*_linked_merges(block), *block.phis()]
