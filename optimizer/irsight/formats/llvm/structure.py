"""What LLVM demands of a function's returns, tail calls and exception handlers."""

from collections.abc import Iterable, Iterator

from ...ir import ops
from ...ir.code import Block, Instr
from ...ir.problems import INVALID_IR, Problem
from .meaning import LEADS_BLOCK, MUST_TAIL, NEEDS_PERSONALITY, PASSES_ON
from .source import operand_span
from .symbols import Header
from .types import VOID, Types


def structure_problems(types: Types, header: Header, instrs: Iterable[Instr]) -> Iterator[Problem]:
    result = header.signature.result
    for instr in instrs:
        if instr.op is ops.RETURN:
            given = instr.syntax[0].args[0].type if instr.args else VOID
            if not types.agree(given, result):
                span = operand_span(instr, 0) if instr.args else instr.span
                yield Problem(INVALID_IR, span, f"this function returns `{result}`, not `{given}`")
        elif message := _misplacement(header, instr):
            yield Problem(INVALID_IR, instr.span, message)


def leads_block(instr: Instr) -> bool:
    return instr.syntax is not None and bool(instr.syntax[0].traits & LEADS_BLOCK)


def _misplacement(header: Header, instr: Instr) -> str | None:
    traits = instr.syntax[0].traits
    if traits & NEEDS_PERSONALITY and not header.has_personality:
        return "this needs a function with a `personality`"
    if traits & LEADS_BLOCK and _first_real(instr.block) is not instr:
        return "this must come first in its block, after any phis"
    if instr.op is ops.CALL and instr.blocks and not leads_block(_first_real(instr.blocks[1])):
        return f"`{instr.blocks[1].name}` must start with a `landingpad` or another pad"
    if instr.op is ops.CAUGHT and not all(_unwinds_to(p, instr.block) for p in instr.block.preds):
        return "only the `unwind` edge of an `invoke` may lead to a `landingpad`"
    if traits & MUST_TAIL:
        if bool(traits & PASSES_ON) != header.signature.is_variadic:
            return "`musttail` ends its arguments with `...` exactly if the function is variadic"
        following = (i.op for i in instr.block.instrs[instr.index + 1 :])
        if next(op for op in following if op not in (ops.BITCAST, ops.DEBUG)) is not ops.RETURN:
            return "`musttail` must be followed by `ret`"
    return None


def _unwinds_to(source: Block, handler: Block) -> bool:
    return source.terminator.op is ops.CALL and source.succs[0] is not handler


def _first_real(block: Block) -> Instr:
    return next(i for i in block.instrs if i.op is not ops.PHI and i.op is not ops.DEBUG)
