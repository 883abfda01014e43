"""Blocks that no path from an entry reaches.

Blocks that lead to each other go together, and the phis after them lose their entries. A block
whose address is taken stays.

Before:
    func @first(%x) {
      ret %x
    never:
      print %x
    }

After:
    func @first(%x) {
      ret %x
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.components import connected
from ..ir import ops
from ..ir.code import Block
from ..ir.values import Var
from ..ir.wording import counted
from .rule import Finding, Level, Rule, Witness


def unreachable_blocks(analyses: Analyses) -> Iterator[Finding]:
    function, rank = analyses.function, analyses.dominators.rank
    if len(rank) == len(function.blocks) or not function.reshapable:
        return
    unreached = [block for block in function.blocks if block not in rank]
    partners = _register_partners(analyses, unreached) if function.dialect.reassigns else {}
    for blocks in connected(unreached, lambda b: (*b.preds, *b.succs, *partners.get(b, ()))):
        reachable_partner = any(other in rank for b in blocks for other in partners.get(b, ()))
        if not reachable_partner and not any(map(_must_stay, blocks)):
            yield from _finding(blocks)


def _must_stay(block: Block) -> bool:
    return block.addressed or any(instr.op is ops.NOTE for instr in block.instrs)


def _register_partners(analyses: Analyses, unreached: list[Block]) -> dict[Block, list[Block]]:
    """Join the blocks that name a register which only unreachable code defines."""
    function = analyses.function
    defined = {r.name for instr in (function.header, *analyses.reachable) for r in instr.results}
    first = {r.name: b for b in unreached for instr in b.instrs for r in instr.results}
    partners: dict[Block, list[Block]] = {}
    for instr in function.instructions():
        for value in (*instr.args, *instr.results):
            if isinstance(value, Var) and value.name in first and value.name not in defined:
                partners.setdefault(instr.block, []).append(first[value.name])
                partners.setdefault(first[value.name], []).append(instr.block)
    return partners


def _finding(blocks: list[Block]) -> Iterator[Finding]:
    instrs = [instr for block in blocks for instr in block.instrs if not instr.implicit]
    if not instrs:
        return
    own = [instr for instr in instrs if instr.block is blocks[0] and instr.start >= 0]
    what = f"`{blocks[0].name}`" if blocks[0].name else "this code"
    others = [Witness(block, "not reached either") for block in blocks[1:] if block.name]
    yield Finding(
        blocks[0] if blocks[0].start >= 0 else instrs[0],
        f"nothing reaches {what}"
        + (f" and {counted(len(others), 'more block')}" if others else ""),
        "Delete the unreachable code",
        lambda editor: editor.delete_blocks(blocks),
        others,
        covers=instrs,
        last=own[-1] if own else None,
    )


RULE: Final[Rule] = Rule("unreachable-block", Level.WARNING, unreachable_blocks, fades=True)
