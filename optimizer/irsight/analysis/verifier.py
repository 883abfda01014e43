"""The invariants of the core IR. A format's reader checks what only that format demands."""

from collections import Counter
from collections.abc import Callable, Iterator

from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.problems import INVALID_IR, Problem
from ..ir.text import Span
from ..ir.values import Value, Var
from .dominators import Dominators

type OperandSpan = Callable[[Instr, int], Span]


def verify(function: Function, dominators: Dominators, locate: OperandSpan) -> Iterator[Problem]:
    for root in function.roots:
        for pred in dict.fromkeys(root.preds):
            at = pred.terminator if pred.terminator.start >= 0 else root.instrs[0]
            yield Problem(INVALID_IR, at.span, "control cannot flow into an entry block")
    for block in function.blocks:
        yield from _phi_problems(block)
    if not function.dialect.reassigns:
        for block in dominators.order:
            yield from _dominance_problems(block, dominators, locate)


def _phi_problems(block: Block) -> Iterator[Problem]:
    leading = True
    for instr in block.instrs:
        if instr.op is not ops.PHI:
            leading = False
        elif not leading:
            yield Problem(INVALID_IR, instr.span, "a phi must come first in its block")
        elif message := _disagreement(instr, block):
            yield Problem(INVALID_IR, instr.span, message)


def _disagreement(phi: Instr, block: Block) -> str | None:
    if phi.blocks != block.preds:
        listed, actual = Counter(phi.blocks), Counter(block.preds)
        for pred in actual - listed:
            source = f"`{pred.name}`" if pred.name else "a block without a label"
            return f"this phi needs an entry for each edge from {source}"
        for pred in listed - actual:
            if pred in actual:
                return f"this phi has more entries for `{pred.name}` than there are edges from it"
            return f"`{pred.name}` is not a predecessor of this block"
    chosen: dict[Block, Value] = {}
    for pred, arg in zip(phi.blocks, phi.args, strict=True):
        other = chosen.setdefault(pred, arg)
        if other.name != arg.name and (isinstance(arg, Var) or isinstance(other, Var)):
            return f"this phi has different values for `{pred.name}`"
    return None


def _dominance_problems(
    block: Block, dominators: Dominators, locate: OperandSpan
) -> Iterator[Problem]:
    for instr in block.instrs:
        for position, arg in enumerate(instr.args):
            if not isinstance(arg, Var):
                continue
            definition = arg.definition
            if instr.op is ops.PHI:
                at = instr.read_at(position)
                on_its_edge = definition is at and at.blocks[0] is block
                if on_its_edge or at.block not in dominators.rank:
                    continue
            elif definition.block is block and definition.index < instr.index:
                continue
            else:
                at = instr
            if instr.op is not ops.DEBUG and not dominators.is_defined_at(arg, at):
                message = f"`{arg.name}` is not defined on every path to this use"
                yield Problem(INVALID_IR, locate(instr, position), message)
