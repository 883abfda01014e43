"""Give `speculate` its edges.

Where a guard fails, memory is as the guard left it, and the variables are as `speculate` found
them. So the guard's target gets an edge from each. The rules then believe of it only what holds on
both ways in, and keep whatever either needs.
"""

from typing import NamedTuple

from ...ir import ops
from ...ir.code import Block, Function, Instr


class _Open(NamedTuple):
    speculate: Instr
    outer: int
    """The index of the speculation around it; 0 for none."""


def connect_rollbacks(function: Function) -> bool:
    """False if a block can be reached under different speculations, which leaves edges out."""
    entry = function.blocks[0]
    opened = [_Open(function.header, 0)]
    states, pending = {entry: 0}, [entry]
    rollbacks: dict[Instr, dict[Block, None]] = {}
    while pending:
        block = pending.pop()
        state, last = states[block], block.terminator
        for instr in block.instrs:
            if instr.op is ops.COMMIT:
                state = opened[state].outer
        if last.op is ops.SPECULATE:
            opened.append(_Open(last, state))
            state = len(opened) - 1
        ways = [(target, state) for target in last.blocks]
        if last.op is ops.ASSUME and state:
            ways[1] = last.blocks[1], opened[state].outer
            rollbacks.setdefault(opened[state].speculate, {})[last.blocks[1]] = None
        elif last.op is ops.ASSUME:
            return False
        for target, arriving in ways:
            if target not in states:
                pending.append(target)
            if states.setdefault(target, arriving) != arriving:
                return False
    for speculate, targets in rollbacks.items():
        speculate.blocks = [*speculate.blocks, *targets]
    return True
