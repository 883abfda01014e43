"""Which values are still needed where. Sets of values are the bits of an integer."""

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.values import Var
from .dominators import Dominators


class Liveness:
    def __init__(self, dominators: Dominators) -> None:
        self._bits: dict[Var, int] = {}
        """Only values that are live across some edge get a bit."""
        self._in = dict.fromkeys(dominators.order, 0)
        self._out = dict.fromkeys(dominators.order, 0)
        for block in dominators.order:
            self._note_uses(block)
        defined = dict.fromkeys(dominators.order, 0)
        for var, bit in self._bits.items():
            defined[var.definition.block] |= 1 << bit
        for block in reversed(dominators.order):
            self._update(block, defined[block])
        # Outer loops first: what is live round one then reaches all that it holds in one go.
        pending = dominators.order[::-1] if dominators.has_cycle else []
        while pending:
            target = pending.pop()
            for block in target.preds:
                is_news = block in defined and self._in[target] & ~self._out[block]
                if is_news and self._update(block, defined[block]):
                    pending.append(block)

    def _update(self, block: Block, defined: int) -> bool:
        """Whether more is live on entry than was known."""
        live = self._out[block]
        for target in block.succs:
            live |= self._in[target]
        self._out[block], known = live, self._in[block]
        self._in[block] = known | live & ~defined
        return self._in[block] != known

    def is_live_in(self, var: Var, block: Block) -> bool:
        """Whether `var` is needed in or after `block`, not counting that block's own phis."""
        return var in self._bits and bool(self._in[block] >> self._bits[var] & 1)

    def is_live_out(self, var: Var, block: Block) -> bool:
        return var in self._bits and bool(self._out[block] >> self._bits[var] & 1)

    def is_live_after(self, var: Var, instr: Instr) -> bool:
        """For a `var` that is defined by the time `instr` has run."""
        return self.is_live_out(var, instr.block) or any(
            user.block is instr.block and user.index > instr.index and _reads_in_place(user)
            for user in var.users
        )

    def pressure_on_entry(self, block: Block) -> int:
        merged = sum(bool(merge.results[0].users) for merge in block.merges)
        return self._in[block].bit_count() + merged

    def pressure(self, block: Block) -> list[int]:
        """How many values are live after each instruction of `block`."""
        count = self._out[block].bit_count()
        seen: set[Var] = set()
        counts = []
        for instr in reversed(block.instrs):
            counts.append(count)
            for result in instr.results:
                count -= result in seen or self.is_live_out(result, block)
            for arg in instr.args if _reads_in_place(instr) else ():
                if isinstance(arg, Var) and arg not in seen and not self.is_live_out(arg, block):
                    seen.add(arg)
                    count += 1
        return counts[::-1]

    def _note_uses(self, block: Block) -> None:
        for instr in [*block.merges, *block.instrs]:
            if instr.op is ops.PHI:
                for source, arg in zip(instr.blocks, instr.args, strict=True):
                    if isinstance(arg, Var) and instr in arg.users and source in self._out:
                        self._out[source] |= self._mask(arg)
            elif instr.op is not ops.DEBUG:
                for arg in instr.args:
                    if isinstance(arg, Var) and arg.definition.block is not block:
                        self._in[block] |= self._mask(arg)

    def _mask(self, var: Var) -> int:
        return 1 << self._bits.setdefault(var, len(self._bits))


def _reads_in_place(instr: Instr) -> bool:
    return instr.op is not ops.PHI and instr.op is not ops.DEBUG
