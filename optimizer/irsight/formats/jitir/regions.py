"""Give `try`, `leave`, `endfinally` and throws their edges.

Every path into a block has the same regions open, but paths may differ in what is *pending*: the
`finally` region whose body is running, and so where `endfinally` goes on. That is a set for each
block, which grows along the edges while it adds new ones.
"""

from dataclasses import dataclass, field

from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.effects import THROWS


@dataclass(eq=False, slots=True)
class _Region:
    outer: _Region | None
    handler: Block
    is_finally: bool
    exits: dict[Block | None, None] = field(default_factory=dict)
    """Where control goes after its `finally` body; None for going on with a throw."""
    ends: list[Block] = field(default_factory=list)
    """The blocks whose `endfinally` may end that body."""


_Holder = Block | _Region
"""A region remembers what was pending when it was opened."""


def can_throw(instr: Instr) -> bool:
    return bool(instr.effects & THROWS) and instr.op is not ops.DEBUGGER


class Regions:
    """Expects each terminator's targets to be the labels it names, after the body of a `try`."""

    def __init__(self, function: Function) -> None:
        self.open: dict[Block, _Region | None] = {}
        """The innermost region of each block that control can reach."""
        self.complaints: dict[Instr | Block, str] = {}
        self._function = function
        self._regions: dict[tuple[_Region | None, Block, bool], _Region] = {}
        self._pending: dict[_Holder, dict[_Region, None]] = {}
        self._heirs: dict[_Holder, dict[_Holder, None]] = {}
        self._arrivals: list[tuple[_Holder, _Region]] = []
        self._unvisited: list[Block] = []
        self._leaves: list[tuple[Instr, _Region]] = []
        self._resumed: dict[Block, dict[Block, None]] = {}
        for root in function.roots:
            self._reach(root, None)
        self._propagate()

    def handlers(self) -> set[Block]:
        tries = (block.terminator for block in self._function.blocks)
        return {instr.blocks[1] for instr in tries if instr.op is ops.TRY}

    def split_at_throws(self) -> None:
        """End a block at each instruction that may throw to a handler."""
        blocks = []
        for block in self._function.blocks:
            blocks.append(block)
            if (region := self.open.get(block)) is None:
                continue
            (*body, terminator), block.instrs = block.instrs, []
            for instr in body:
                blocks[-1].append(instr)
                if can_throw(instr):
                    blocks.append(Block())
                    blocks[-1].attached = True
                    instr.blocks = [blocks[-1], region.handler]
            blocks[-1].append(terminator)
        self._function.blocks = blocks

    def _propagate(self) -> None:
        while self._unvisited or self._arrivals or self._leaves:
            if self._unvisited:
                self._visit(self._unvisited.pop())
            elif self._arrivals:
                self._arrive(*self._arrivals.pop())
            else:
                leave, region = self._leaves.pop()
                if not region.ends:  # The label must not look unreachable while `leave` names it.
                    leave.blocks = [region.handler, leave.detail]
                    self._close(region, leave.detail)
        for end, targets in self._resumed.items():
            end.terminator.blocks = list(targets)
        for block in self.open:
            if block.terminator.op is ops.END_FINALLY and not self._pending.get(block):
                self.complaints[block.terminator] = "no `finally` body is running here"

    def _reach(self, block: Block, region: _Region | None) -> None:
        if block not in self.open:
            self.open[block] = region
            self._unvisited.append(block)
        elif self.open[block] is not region:
            one, other = _described(self.open[block]), _described(region)
            if one == other:
                other = "a region of that name inside other regions"
            message = f"paths into `{block.name}` disagree on the open regions: {one}, or {other}"
            self.complaints[block] = message

    def _visit(self, block: Block) -> None:
        region, last = self.open[block], block.terminator
        if region and any(can_throw(i) and i.op is not ops.END_FINALLY for i in block.instrs):
            self._exit(region, None)
        if last.op in ops.PLAIN_JUMPS:
            for target in last.blocks:
                self._reach(target, region)
                self._inherit(target, block)
        elif last.op is ops.TRY:
            self._open(last, region)
        elif region is None:
            if last.op is ops.LEAVE:
                self.complaints[last] = "there is no open region to leave"
        elif last.op is ops.LEAVE:
            self._leave(last, region)
        elif last.op is ops.THROW:
            last.blocks = [region.handler]
        elif last.op is ops.RETURN:
            self.complaints[last] = f"{_described(region)} is still open; `leave` it to return"

    def _open(self, instr: Instr, outer: _Region | None) -> None:
        body, handler = instr.blocks
        key = (outer, handler, instr.detail)
        region = self._regions.setdefault(key, _Region(*key))
        self._inherit(region, instr.block)
        self._reach(body, region)
        if region.is_finally:
            self._reach(handler, outer)
            self._arrivals.append((handler, region))
        else:
            self._close(region, handler)

    def _leave(self, leave: Instr, region: _Region) -> None:
        if region.is_finally:
            leave.blocks = [region.handler]
            self._leaves.append((leave, region))
            self._exit(region, leave.detail)
        else:
            self._close(region, leave.detail)

    def _close(self, region: _Region, target: Block) -> None:
        self._reach(target, region.outer)
        self._inherit(target, region)

    def _exit(self, region: _Region, target: Block | None) -> None:
        unsent = [(region, target)]
        while unsent:
            region, target = unsent.pop()
            if target not in region.exits:
                region.exits[target] = None
                for end in region.ends:
                    self._resume(end, region, target)
                if target is None and region.ends and region.outer:
                    unsent.append((region.outer, None))

    def _resume(self, end: Block, region: _Region, target: Block | None) -> None:
        if target is not None:
            self._close(region, target)
        elif region.outer is not None:
            target = region.outer.handler
        if target is not None:
            self._resumed.setdefault(end, {})[target] = None

    def _inherit(self, heir: _Holder, holder: _Holder) -> None:
        heirs = self._heirs.setdefault(holder, {})
        if heir not in heirs:
            heirs[heir] = None
            self._arrivals += [(heir, region) for region in self._pending.get(holder, ())]

    def _arrive(self, holder: _Holder, region: _Region) -> None:
        pending = self._pending.setdefault(holder, {})
        if region in pending:
            return
        pending[region] = None
        self._arrivals += [(heir, region) for heir in self._heirs.get(holder, ())]
        if isinstance(holder, Block) and holder.terminator.op is ops.END_FINALLY:
            region.ends.append(holder)
            for target in region.exits:
                self._resume(holder, region, target)
            if None in region.exits and region.outer:
                self._exit(region.outer, None)


def _described(region: _Region | None) -> str:
    if region is None:
        return "none"
    return f"`try {'finally' if region.is_finally else 'catch'} {region.handler.name}`"
