"""The branch peepholes that pay only where every statement that runs costs the same.

Copying ends: a return never becomes a jump again, and a loop's test is copied to all the jumps back
at once. That takes its block out of the loop, and makes no new one.
"""

from collections.abc import Iterator
from typing import Final

from ...analysis.cache import Analyses
from ...analysis.loops import Loop
from ...ir import ops
from ...ir.code import Block, Instr
from ...ir.editor import Editor
from ...ir.effects import FRESH, MUTATES, OBSERVABLE
from ...ir.values import Var
from ..rule import Finding, Witness

MAX_COPIED: Final = 4
"""Instructions in a loop's test, besides its branch."""


def copy_peepholes(analyses: Analyses) -> Iterator[Finding]:
    function = analyses.function
    if not function.dialect.counts_statements or not function.reshapable:
        return
    for loop in analyses.loops.all:
        jumps = [latch.terminator for latch in loop.latches]
        if _is_small_test(loop) and all(map(_is_written_jump, jumps)):
            yield _test_at_the_bottom(loop.header, sorted(jumps, key=lambda jump: jump.start))
    for block in analyses.dominators.order:
        last = block.terminator
        if _is_written_jump(last) and _is_written_return(last.blocks[0].instrs[0]):
            yield _return_here(last, last.blocks[0].instrs[0])
        elif block is function.blocks[-1] and _is_written_return(last) and not last.args:
            yield _last_return(last)


def _is_written_return(instr: Instr) -> bool:
    return instr.op is ops.RETURN and not instr.implicit


def _is_written_jump(jump: Instr) -> bool:
    return jump.op is ops.JUMP and not jump.implicit


def _is_small_test(loop: Loop) -> bool:
    *body, branch = loop.header.instrs
    if branch.op is not ops.BRANCH or len(body) > MAX_COPIED or loop.header.anchored:
        return False
    if all(to in loop.blocks for to in branch.blocks) or any(to.phis() for to in branch.blocks):
        return False
    return not any(
        instr.fixed or instr.op is ops.PHI or instr.effects & (FRESH | MUTATES | OBSERVABLE)
        for instr in body
    )


def _test_at_the_bottom(header: Block, jumps: list[Instr]) -> Finding:
    *body, branch = header.instrs

    def fix(editor: Editor) -> None:
        if any(jump.deleted or list(jump.blocks) != [header] for jump in jumps):
            return
        for jump in jumps:
            for instr in body:
                result = instr.result and Var(instr.result.name, instr.result.type)
                editor.insert(editor.clone(instr, instr.args, result), before=jump)
            editor.become(jump, ops.BRANCH, branch.args, branch.detail)
            editor.set_targets(jump.block, branch.blocks)

    return Finding(
        jumps[-1],
        "a copy of the loop's test would save this jump on every iteration; the test is",
        "Repeat the loop's test here",
        fix,
        [Witness(branch, "the loop's test"), *(Witness(j, "this jump too") for j in jumps[:-1])],
        cites_line=True,
        covers=jumps[:-1],
        changes=jumps,
        needs=header.instrs,
    )


def _return_here(jump: Instr, ret: Instr) -> Finding:
    def fix(editor: Editor) -> None:
        if jump.deleted:
            return
        editor.set_targets(jump.block, [])
        editor.become(jump, ops.RETURN, ret.args)

    message = f"`{jump.blocks[0].name}` only returns, which can be done here"
    return Finding(jump, message, "Return here", fix, [Witness(ret, "the return")], needs=[ret])


def _last_return(ret: Instr) -> Finding:
    def fix(_: Editor) -> None:
        ret.implicit = True

    return Finding(ret, "the function returns here anyway", "Delete the return", fix)
