"""The one cost that every fix lowers, which is why fix-all ends. Costs compare as tuples."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from irsight.analysis.cache import Analyses
from irsight.ir import ops

DEEPEST = 12
_WEIGHED_APART = {
    ops.OFFSET,
    ops.MALLOC,
    ops.MOVE,
    ops.PHI,
    ops.JUMP,
    ops.STORE,
    ops.NEW,
    ops.ARRAY,
    ops.DEBUG,
}


class Cost(NamedTuple):
    irreducible_blocks: int
    loops: int
    raw_allocations: int
    work: tuple
    """Computations, loads, guards and branches by loop depth, the deepest first."""
    expected_allocations: Fraction
    allocations_and_stores: int
    phis: int
    moves_and_offsets: tuple
    blocks_and_hops: int
    blocks_astray: int
    written_jumps: int
    pressures: list


def cost(function):
    analyses = Analyses(function)
    written = [instr for instr in function.instructions() if not instr.implicit]
    counts = Counter(instr.op for instr in written)

    def by_depth(instrs):
        depths = Counter(analyses.loops.depth(instr.block) for instr in instrs)
        return tuple(depths[depth] for depth in range(DEEPEST, -1, -1))

    return Cost(
        _irreducible_blocks(analyses),
        len(analyses.loops.all),
        counts[ops.SLOT] + counts[ops.MALLOC],
        by_depth(instr for instr in written if instr.op not in _WEIGHED_APART),
        _expected_allocations(analyses),
        counts[ops.STORE] + counts[ops.NEW] + counts[ops.ARRAY],
        counts[ops.PHI],
        by_depth(instr for instr in written if instr.op in (ops.MOVE, ops.OFFSET)),
        len(function.blocks) + sum(_hops(to) for block in function.blocks for to in block.succs),
        _blocks_astray(analyses),
        counts[ops.JUMP],
        sorted(
            (n for b in analyses.dominators.order for n in analyses.liveness.pressure(b)),
            reverse=True,
        ),
    )


def _irreducible_blocks(analyses):
    """Those left once each block with one way in has been merged into it."""
    rank = analyses.dominators.rank
    preds = {block: {pred for pred in block.preds if pred in rank} - {block} for block in rank}
    preds.update({root: {None} for root in analyses.function.roots})
    while single := next((block for block in preds if len(preds[block]) == 1), None):
        (parent,) = preds.pop(single)
        for block, sources in preds.items():
            if single in sources:
                preds[block] = (sources | {parent}) - {single, block}
    return len(preds)


def _expected_allocations(analyses):
    """If each branch is a fair coin, and no loop goes round."""
    dominators = analyses.dominators
    chance = Counter({root: Fraction(1) for root in analyses.function.roots})
    for block in dominators.order:
        for target in block.succs:
            if not dominators.retreats(block, target):
                chance[target] += chance[block] / len(block.succs)
    return sum(chance[i.block] for i in analyses.reachable if i.op in ops.ALLOCATIONS)


def _hops(block):
    """How many blocks that only jump lie ahead."""
    seen = set()
    while block.instrs[0].op is ops.JUMP and block not in seen:
        seen.add(block)
        block = block.succs[0]
    return len(seen)


def _blocks_astray(analyses):
    """Pairs of a loop's block and an earlier one that the loop's header dominates, outside it."""
    blocks, dominates = analyses.function.blocks, analyses.dominators.dominates
    return sum(
        later in loop.blocks
        for loop in analyses.loops.all
        for place, block in enumerate(blocks)
        if block not in loop.blocks and dominates(loop.header, block)
        for later in blocks[place:]
    )
