"""The only way a fix changes a function. The format's writer turns the outcome into text edits.

Uses, predecessors and phis stay consistent after every call. Deleted instructions linger, marked,
until `commit`, so that deleting many costs no more than deleting one.
"""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from typing import Any, Final

from . import ops
from .code import NO_FLAGS, Block, Function, Instr
from .edges import EdgeList
from .effects import DEFERRED, EXITS
from .ops import Op
from .types import Type
from .values import Value, Var, poison

_VACATED: Final = Instr(ops.NOTE, [])
_VACATED.deleted = True


class Editor:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.reshaped = False
        """Whether any block or edge has changed."""
        self._touched: set[Block] = set()
        self._replaced: dict[Value, Value] = {}
        self._names: set[str] = set()
        self._suffixes: dict[str, int] = {}
        self._placed_before: dict[Block, list[Block]] = {}
        self._dropped: set[Block] = set()
        self._edge_lists: dict[Block | Instr, EdgeList] = {}
        """Whatever changes one of these lists in place, and not through it, must drop it."""

    # Values

    def current(self, value: Value) -> Value:
        """What stands for `value` after the replacements made so far."""
        stale = []
        while value in self._replaced:
            stale.append(value)
            value = self._replaced[value]
        for old in stale:
            self._replaced[old] = value
        return value

    def fresh_name(self, *parts: str) -> str:
        """A name, without a sigil, that the function does not use."""
        separator = self.function.dialect.separator
        if not self._names:
            self._names = _names_in(self.function)
        words = [word for part in parts for word in re.findall(r"\w+", part, re.ASCII)]
        stem = separator.join(words)
        name = stem = stem if stem[:1].isalpha() else "v" + stem
        while name in self._names:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = f"{stem}{separator}{self._suffixes[stem]}"
        self._names.add(name)
        return name

    def fresh(self, type_: Type, *parts: str) -> Var:
        return Var(self.function.dialect.sigil + self.fresh_name(*parts), type_)

    def set_arg(self, instr: Instr, position: int, value: Value) -> None:
        args = instr.args.copy()
        args[position] = value
        self.set_args(instr, args)

    def set_args(self, instr: Instr, args: Sequence[Value]) -> None:
        if instr.deleted:
            return
        self._unlink(instr)
        instr.args = [self.current(arg) for arg in args]
        instr.link()

    def replace_uses(self, old: Var, new: Value) -> None:
        new = self.current(new)
        if new is old:
            return
        self._replaced[old] = new
        for user in old.users:
            user.args = [new if arg is old else arg for arg in user.args]
        if isinstance(new, Var):
            new.users.update(old.users)
        old.users = {}

    def merge_for(
        self, users: Iterable[Instr], result: Var, block: Block, values: Sequence[Value], word: str
    ) -> Var:
        """Let `users` read, in place of `result`, a new phi of `values` at the top of `block`."""
        merged = self.fresh(result.type, result.name, word)
        for user in users:
            self.set_args(user, [merged if arg is result else arg for arg in user.args])
        self.set_args(self.insert_phi(block, merged), values)
        return merged

    # Instructions

    def replace(self, instr: Instr, value: Value) -> None:
        """Delete `instr`, and let `value` stand wherever its result did."""
        assert instr.result is not None
        self.replace_uses(instr.result, value)
        self.delete(instr)

    def delete(self, instr: Instr) -> None:
        """Whatever still names a result must be a debug note, or about to go too."""
        if instr.deleted:
            return
        self._end_block_plainly(instr)
        self._unlink(instr)
        instr.deleted = True
        self._touched.add(instr.block)
        if not self.function.dialect.reassigns:
            for result in instr.results:
                if result.users:
                    self.replace_uses(result, poison(result.type))

    def become(self, instr: Instr, op: Op, args: Sequence[Value], detail: Any = None) -> None:
        """Make `instr` another operation, in the same place and with the same result."""
        if op not in ops.PLAIN_JUMPS:
            self._end_block_plainly(instr)
        self.set_args(instr, args)
        instr.op, instr.effects, instr.detail = op, op.effects, detail
        instr.flags, instr.fixed = NO_FLAGS, 0
        instr.implicit, instr.rewritten = False, True

    def defer(self, instr: Instr) -> None:
        """Tag `instr` as sunk, which also means that it cannot exit."""
        instr.effects = instr.effects & ~EXITS | DEFERRED

    def insert(self, instr: Instr, *, before: Instr) -> Instr:
        return self._insert_at(instr, before.block, self._position(before))

    def insert_phi(self, block: Block, result: Var) -> Instr:
        """A phi without operands; the caller gives it one for each of `block.preds`."""
        return self._insert_at(Instr(ops.PHI, [], result, None, block.preds.copy()), block, 0)

    def compute(
        self, op: Op, args: Sequence[Value], result: Var, *, before: Instr, detail: Any = None
    ) -> Var:
        self.insert(Instr(op, list(args), result, detail), before=before)
        return result

    def clone(self, instr: Instr, args: Sequence[Value], result: Var | None) -> Instr:
        """An instruction that is written like `instr`, and is not yet placed."""
        copy = Instr(instr.op, list(args), result, instr.detail)
        copy.effects, copy.flags, copy.syntax = instr.effects, instr.flags, instr.syntax
        copy.rewritten = instr.rewritten
        return copy

    def move(self, instr: Instr, *, before: Instr) -> None:
        instr.block.instrs[self._position(instr)] = _VACATED
        instr.moved = True
        self._touched.add(instr.block)
        self.insert(instr, before=before)

    # Blocks and edges

    def set_targets(self, block: Block, targets: Sequence[Block]) -> None:
        """Phis lose the operands of removed edges. For added edges, call `add_incoming`."""
        removed = list(block.succs)
        for target in targets:
            if target in removed:
                removed.remove(target)
            else:
                self._plain_preds(target).append(block)
        for target in removed:
            self._plain_preds(target).remove(block)
            for phi in target.phis():
                position, sources = phi.blocks.index(block), self._plain_sources(phi)
                del sources[position]
                gone = phi.args.pop(position)
                if isinstance(gone, Var) and gone not in phi.args:
                    gone.users.pop(phi, None)
        block.terminator.blocks = list(targets)
        self.reshaped = True

    def incoming(self, phi: Instr, block: Block) -> Value | None:
        """For asking of many blocks. None if `block` is no predecessor."""
        place = self._edges(phi).place(block)
        return None if place is None else phi.args[place]

    def add_incoming(self, phi: Instr, block: Block, value: Value) -> None:
        value = self.current(value)
        self._plain_sources(phi).append(block)
        phi.args.append(value)
        if isinstance(value, Var):
            value.users[phi] = None

    def jump(self, block: Block, target: Block) -> None:
        """End `block` with a plain jump."""
        if block.terminator.op is not ops.JUMP:
            self.become(block.terminator, ops.JUMP, [])
        self.set_targets(block, [target])

    def new_block(self, target: Block, *parts: str) -> Block:
        """An empty block, written just before `target` and going on into it."""
        block = Block()
        block.purpose = parts or block.purpose
        if not self.function.dialect.falls_through:
            block.name = self.function.dialect.sigil + self.fresh_name(*parts)
        block.append(self._goto(target))
        self._plain_preds(target).append(block)
        self._placed_before.setdefault(target, []).append(block)
        self.reshaped = True
        return block

    def split_edges(self, sources: Collection[Block], target: Block, *parts: str) -> Block:
        """Route the edges from `sources` to `target` through one new block."""
        middle = self.new_block(target, *parts)
        incoming = {phi: dict(zip(phi.blocks, phi.args, strict=True)) for phi in target.phis()}
        for source in sources:
            self.set_targets(source, [middle if to is target else to for to in source.succs])
        for phi, by_block in incoming.items():
            assert phi.result is not None
            values = [by_block[pred] for pred in middle.preds]
            merged = values[0]
            if any(not self._written_alike(value, merged) for value in values):
                merged = self.fresh(phi.result.type, phi.result.name, "in")
                self.set_args(self.insert_phi(middle, merged), values)
            self.add_incoming(phi, middle, merged)
        return middle

    def absorb(self, block: Block, successor: Block) -> None:
        """Append `successor`, which has no phis and no other predecessor, to `block`."""
        self._unlink(block.terminator)
        block.terminator.deleted = True
        for instr in successor.instrs:
            if not instr.deleted:
                block.append(instr)
        for target in block.succs:
            self._hand_over_edge(successor, block, target)
        successor.preds = []
        self._touched.add(block)
        self._dropped.add(successor)
        self.reshaped = True

    def bypass(self, block: Block, sources: Container[Block]) -> None:
        """Let `sources` go past a block that only jumps. If nothing else leads there, it goes."""
        (target,), edges = block.succs, [pred for pred in block.preds if pred in sources]
        block.preds = [pred for pred in block.preds if pred not in sources]
        for source in edges:
            self._edges(source.terminator).replace(block, target)
        for source in edges if block.preds else edges[1:]:
            self._copy_edge(block, source, target)
        if not block.preds:
            self._hand_over_edge(block, edges[0], target)
            block.terminator.blocks = ()
            self.delete_blocks([block])
        self.reshaped = True

    def delete_blocks(self, blocks: Collection[Block]) -> None:
        """No block that stays may lead to one of `blocks`."""
        for block in blocks:
            self.set_targets(block, [])
        for block in blocks:
            for instr in block.instrs:
                self.delete(instr)
        self._dropped.update(blocks)

    def move_blocks(self, blocks: Collection[Block], *, after: Block) -> None:
        moved = set(blocks)
        staying = [block for block in self.function.blocks if block not in moved]
        position = staying.index(after) + 1
        self.function.blocks = [*staying[:position], *blocks, *staying[position:]]
        self.reshaped = True

    def commit(self) -> None:
        for block in self._touched - self._dropped:
            block.instrs = [instr for instr in block.instrs if not instr.deleted]
            for index, instr in enumerate(block.instrs):
                instr.index = index
        if not self.reshaped:
            return
        layout: list[Block] = []
        pending = self.function.blocks[::-1]
        while pending:
            if earlier := self._placed_before.pop(pending[-1], None):
                pending += reversed(earlier)
            elif (block := pending.pop()) not in self._dropped:
                layout.append(block)
        self.function.blocks = layout

    def _hand_over_edge(self, old: Block, new: Block, target: Block) -> None:
        self._edges(target).replace(old, new)
        for phi in target.phis():
            self._edges(phi).replace(old, new)

    def _copy_edge(self, old: Block, new: Block, target: Block) -> None:
        self._edges(target).append(new)
        for phi in target.phis():
            value = self.incoming(phi, old)
            assert value is not None
            self._edges(phi).append(new)
            phi.args.append(value)

    def _edges(self, owner: Block | Instr) -> EdgeList:
        """The predecessors of a block, the sources of a phi or the targets of a terminator."""
        blocks = owner.preds if isinstance(owner, Block) else owner.blocks
        edges = self._edge_lists.get(owner)
        if edges is None or edges.blocks is not blocks:
            edges = self._edge_lists[owner] = EdgeList(blocks)
            if isinstance(owner, Block):
                owner.preds = edges.blocks
            else:
                owner.blocks = edges.blocks
        return edges

    def _plain_preds(self, block: Block) -> list[Block]:
        self._edge_lists.pop(block, None)
        return block.preds

    def _plain_sources(self, phi: Instr) -> list[Block]:
        """To be changed in place, since a phi may lose thousands of entries one by one."""
        self._edge_lists.pop(phi, None)
        if not isinstance(phi.blocks, list):
            phi.blocks = list(phi.blocks)
        return phi.blocks

    def _written_alike(self, a: Value, b: Value) -> bool:
        reassigns = self.function.dialect.reassigns
        return a is b or (reassigns and isinstance(a, Var) and a.name == b.name)

    def _goto(self, target: Block) -> Instr:
        jump = Instr(ops.JUMP, [], None, None, [target])
        jump.implicit = self.function.dialect.falls_through
        return jump

    def _end_block_plainly(self, instr: Instr) -> None:
        """Take its edges from an instruction that will no longer throw."""
        if instr.blocks and instr.op is not ops.PHI:
            jump = self._goto(instr.blocks[0])
            jump.blocks, instr.blocks = instr.blocks, ()
            instr.block.append(jump)
            self.set_targets(instr.block, jump.blocks[:1])

    def _insert_at(self, instr: Instr, block: Block, position: int) -> Instr:
        block.instrs.insert(position, instr)
        instr.block, instr.index = block, position
        self._touched.add(block)
        self.set_args(instr, instr.args)
        return instr

    @staticmethod
    def _position(instr: Instr) -> int:
        # Until `commit`, instructions only shift to the right.
        instr.index = instr.block.instrs.index(instr, instr.index)
        return instr.index

    @staticmethod
    def _unlink(instr: Instr) -> None:
        for arg in instr.args:
            if isinstance(arg, Var):
                arg.users.pop(instr, None)


def _names_in(function: Function) -> set[str]:
    """Every word of the text, and the names that earlier fixes have added."""
    names = [block.name for block in function.blocks]
    names += [result.name for instr in function.instructions() for result in instr.results]
    word = rf"[\w{re.escape(function.dialect.separator)}]+"
    return set(re.findall(word, " ".join([function.text, *names])))
