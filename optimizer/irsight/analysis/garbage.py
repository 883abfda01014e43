"""The allocations that nothing reads, and whose address goes only into others of their kind.

A list or a tree that is built and then dropped is seen as a whole, cycles included.
"""

from ..ir import ops
from ..ir.code import Instr, allocation_of
from ..ir.effects import EXITS, LOADS
from ..ir.values import Var
from .aliases import Aliases
from .dominators import Dominators
from .escape import follow


class Garbage:
    def __init__(self, dominators: Dominators, aliases: Aliases) -> None:
        self._reachable = dominators.rank
        self._aliases = aliases
        self._is_garbage: dict[Var, bool] = {}

    def __contains__(self, allocated: Var) -> bool:
        if allocated not in self._is_garbage:
            self._explore(allocated)
        return self._is_garbage[allocated]

    def _explore(self, start: Var) -> None:
        """Assume that all holders are garbage, then take that back from what a live one holds."""
        held_by: dict[Var, list[Var]] = {}
        pending, live = [start], []
        while pending:
            value = pending.pop()
            if value not in self._is_garbage:
                holders = self._holders(value)
                self._is_garbage[value] = holders is not None
                for holder in holders or ():
                    held_by.setdefault(holder, []).append(value)
                    pending.append(holder)
            if not self._is_garbage[value]:
                live.append(value)
        for value in live:
            self._is_garbage[value] = False
            live += held_by.pop(value, ())

    def _holders(self, value: Var) -> list[Var] | None:
        """The objects and phis that get the address; None if it is read, or goes anywhere else."""
        trail = follow(value)
        for name in trail.names:
            if name.pinned or any(user.effects & (LOADS | EXITS) for user in name.users):
                return None
        holders = []
        for capture, _ in trail.captures:
            if capture.block in self._reachable:
                if (holder := self._holder(capture)) is None:
                    return None
                holders.append(holder)
        return holders

    def _holder(self, capture: Instr) -> Var | None:
        if capture.op in (ops.NEW, ops.PHI, ops.SELECT):
            return capture.result
        made = (
            allocation_of(self._aliases.target(capture).base) if capture.op is ops.STORE else None
        )
        return made.result if made else None
