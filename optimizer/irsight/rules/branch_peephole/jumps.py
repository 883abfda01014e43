"""The branch peepholes that remove a jump. Each looks again before it acts, since they interact."""

from collections.abc import Iterator

from ...analysis.cache import Analyses
from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.editor import Editor
from ..rule import Finding, Witness


def jump_peepholes(analyses: Analyses) -> Iterator[Finding]:
    function, order = analyses.function, analyses.dominators.order
    following = dict(zip(function.blocks, function.blocks[1:], strict=False))
    bypasses, reader = [], Editor(function)
    for block in order if function.reshapable else ():
        jump = block.terminator
        if jump.op not in ops.PLAIN_JUMPS or jump.implicit or jump in analyses.explained:
            continue
        if jump.op is not ops.JUMP:
            if len(set(jump.blocks)) == 1:
                yield _one_target(jump)
        elif function.dialect.falls_through and jump.blocks[0] is following.get(block):
            yield _to_next(jump)
        elif _can_merge(jump, function):
            yield _merge(jump)
        elif _ways_round(jump, reader):
            bypasses.append(_bypass(jump))
    # Last first, so that each jump is sent straight to the end of a chain.
    yield from reversed(bypasses)


def _one_target(branch: Instr) -> Finding:
    def fix(editor: Editor) -> None:
        editor.jump(branch.block, branch.blocks[0])

    return Finding(
        branch, f"every way leads to `{branch.blocks[0].name}`", "Replace by a jump", fix
    )


def _to_next(jump: Instr) -> Finding:
    def fix(_: Editor) -> None:
        jump.implicit = True

    return Finding(jump, "this jumps to the next statement", "Delete the jump", fix)


def _can_merge(jump: Instr, function: Function) -> bool:
    target = jump.blocks[0]
    if len(target.preds) > 1 or target.anchored or target is jump.block or target.phis():
        return False
    # A block that falls through would need a jump of its own once it had moved.
    end = target.terminator
    return not function.dialect.falls_through or (
        not end.implicit and (end.op in ops.PLAIN_JUMPS or end.op is ops.RETURN)
    )


def _merge(jump: Instr) -> Finding:
    def fix(editor: Editor) -> None:
        if not jump.deleted and _can_merge(jump, editor.function):
            editor.absorb(jump.block, jump.blocks[0])

    target = jump.blocks[0]
    message = f"only this jump leads to `{target.name}`, so the two blocks can be one"
    return Finding(jump, message, "Merge the blocks", fix, [Witness(target, "the block")])


def _ways_round(jump: Instr, editor: Editor) -> set[Block]:
    """The predecessors that can go straight to the target of a block that only jumps."""
    block, target = jump.block, jump.blocks[0]
    if (
        block.anchored
        or block is target
        or jump.flags
        or block.first_after_phis() is not jump
        or block.phis()
    ):
        return set()
    passed_on = {phi: editor.incoming(phi, block) for phi in target.phis()}
    return {
        pred
        for pred in block.preds
        if pred.terminator.op in ops.PLAIN_JUMPS
        and not pred.terminator.implicit
        and all(editor.incoming(phi, pred) in (None, value) for phi, value in passed_on.items())
    }


def _bypass(jump: Instr) -> Finding:
    def fix(editor: Editor) -> None:
        if not jump.deleted and (sources := _ways_round(jump, editor)):
            editor.bypass(jump.block, sources)

    target = jump.blocks[0].name
    message = f"`{jump.block.name}` only jumps on, so what leads here can go to `{target}` at once"
    return Finding(jump, message, f"Go straight to `{target}`", fix)
