"""Whether a piece of memory is used properly, where a leak or a misuse stops the program."""

from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr
from .slots import Slot, size_of

MAX_STEPS: Final = 2000
"""Blocks that one query may pass."""

_Written = frozenset[int] | None
"""The offsets that surely hold a value; None once the memory is freed."""


def is_used_properly(slot: Slot) -> bool:
    """Whether every path writes each cell before it reads it, and then frees the slot once.

    Nor may a rollback come in between, which would undo a write to a register but not a store.
    """
    allocation = slot.allocation
    if size_of(allocation) is None:
        return False
    offsets = {touch.instr: touch.offset for touch in slot.touches}
    events: dict[Block, list[Instr]] = {}
    for instr in sorted([allocation, *offsets, *slot.markers], key=lambda instr: instr.index):
        events.setdefault(instr.block, []).append(instr)
    known: dict[tuple[Block, bool], _Written] = {}
    pending: list[tuple[Block, _Written]] = [(allocation.block, None)]
    for _ in range(MAX_STEPS):
        if not pending:
            return True
        block, written = pending.pop()
        for instr in events.get(block, ()):
            if instr is allocation and written is None:
                written = frozenset()
            elif instr is allocation or written is None:
                return False
            elif instr.op is ops.FREE:
                written = None
            elif instr.op is ops.STORE:
                written |= {offsets[instr]}
            elif offsets.get(instr) not in written:
                return False
        if written is not None and (not block.succs or block.terminator.op is ops.ASSUME):
            return False
        for target in block.succs:
            key = target, written is None
            before = known.get(key, written)
            both = None if before is None or written is None else before & written
            if key not in known or both != before:
                known[key] = both
                pending.append((target, both))
    return False
