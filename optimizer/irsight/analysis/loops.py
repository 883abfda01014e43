"""The forest of natural loops.

A cycle with several ways in has no header that dominates it, and is not a loop here: nothing is
hoisted out of it, and it counts as plain blocks of any loop around it. The same goes for a loop
that is nested too deeply.
"""

from typing import Final

from ..ir.code import Block
from ..ir.lazy import Lazy, lazy
from ..ir.values import Value, Var
from .dominators import Dominators

MAX_NESTING: Final = 64
"""Each block is visited once for every loop around it."""


class Loop(Lazy):
    def __init__(self, header: Block, latches: list[Block]) -> None:
        super().__init__()
        self.header = header
        self.latches = latches
        """The blocks that jump back to the header."""
        self.parent: Loop | None = None
        self.depth = 1
        self.blocks: dict[Block, None] = {}
        """In reverse postorder, those of inner loops included."""

    @lazy
    def entries(self) -> list[Block]:
        """The blocks outside that lead to the header."""
        return [pred for pred in dict.fromkeys(self.header.preds) if pred not in self.blocks]

    @lazy
    def exits(self) -> list[tuple[Block, Block]]:
        return [(b, to) for b in self.blocks for to in b.succs if to not in self.blocks]

    def varies(self, value: Value) -> bool:
        """Whether `value` is defined inside the loop."""
        if not isinstance(value, Var) or value.definition.block not in self.blocks:
            return False
        merge = value.definition
        if merge.implicit and merge.block is self.header:
            # It may only join the ways into the loop.
            pairs = zip(merge.blocks, merge.args, strict=True)
            return any(arg is not value for source, arg in pairs if source in self.blocks)
        return True


class Loops:
    def __init__(self, dominators: Dominators) -> None:
        self.all: list[Loop] = []
        """Outer loops come before the loops inside them."""
        self.innermost: dict[Block, Loop] = {}
        if not dominators.has_cycle:
            return
        for header in reversed(dominators.order):
            latches = [p for p in dict.fromkeys(header.preds) if dominators.dominates(header, p)]
            if latches:
                self.all.append(self._discover(Loop(header, latches), dominators))
        self.all.reverse()
        for loop in self.all:
            loop.depth = loop.parent.depth + 1 if loop.parent else 1
        self._flatten_deep_loops()
        for block in dominators.order:
            enclosing = self.innermost.get(block)
            while enclosing is not None:
                enclosing.blocks[block] = None
                enclosing = enclosing.parent

    def depth(self, block: Block) -> int:
        loop = self.innermost.get(block)
        return loop.depth if loop else 0

    def _flatten_deep_loops(self) -> None:
        around: dict[Loop, Loop] = {}
        for loop in self.all:
            if loop.parent is not None and loop.depth > MAX_NESTING:
                around[loop] = around.get(loop.parent, loop.parent)
        if around:
            self.all = [loop for loop in self.all if loop not in around]
            self.innermost = {b: around.get(loop, loop) for b, loop in self.innermost.items()}

    def _discover(self, loop: Loop, dominators: Dominators) -> Loop:
        """Walk back from the latches; an inner loop, found earlier, is crossed in one step."""
        self.innermost[loop.header] = loop
        pending = loop.latches.copy()
        while pending:
            block = pending.pop()
            if block not in dominators.rank:
                continue
            inner = self.innermost.get(block)
            if inner is None:
                self.innermost[block] = loop
                pending += block.preds
                continue
            while inner.parent is not None:
                inner = inner.parent
            if inner is not loop:
                inner.parent = loop
                pending += inner.header.preds
        return loop
