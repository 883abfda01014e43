"""A result that nothing needs, with the chain of instructions that only feeds it.

Values that only feed each other round a loop are dead too. A call is dead if it writes nothing,
cannot throw and always returns. A branch whose ways all lead to one block takes along the earlier
branches that have nothing else to decide.

Sound because whatever writes memory, may throw, exit or hang, or can be observed is needed, and so
is everything it reads. A guard's snapshot is a read. A debug record is not, and is left with
`poison`. A branch that decides whether a loop goes on is needed.

Before:
    func @first(%a, %b) {
      %sum = add %a, %b
      %twice = mul %sum, 2
      ret %a
    }

After:
    func @first(%a, %b) {
      ret %a
    }
"""

from collections.abc import Collection, Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.components import connected
from ..analysis.usefulness import IdleCode, unused
from ..ir import ops
from ..ir.code import Instr
from ..ir.editor import Editor
from ..ir.values import Var
from ..ir.wording import counted
from .rule import Finding, Level, Rule, Witness

MAX_WITNESSES: Final = 20


def dead_code(analyses: Analyses) -> Iterator[Finding]:
    dead = unused(analyses)
    if analyses.function.reshapable and len(analyses.dominators.order) > 2:
        yield from _idle_branches(analyses, dead)
    if not dead:
        return
    for piece in connected(dead, lambda instr: (*_inputs(instr), *_users(instr))):
        written = [instr for instr in piece if not instr.implicit]
        ends = [instr for instr in written if not any(user in dead for user in _users(instr))]
        if not ends:
            if written:
                yield _finding(written[0], written, _said_of(written[0], "only ever feeds itself"))
            continue
        # The last end takes all, so that fix-all needs one round however the chains are tangled.
        yield _finding(ends[-1], written, _said_of(ends[-1], "is never used"))
        for end in ends[:-1]:
            yield _finding(end, _exclusive_chain(end, dead), _said_of(end, "is never used"))


def _idle_branches(analyses: Analyses, dead: dict[Instr, None]) -> Iterator[Finding]:
    """Only behind a branch to a single target, which alone is a matter for `branch-peephole`."""
    ends = [block.instrs[-1] for block in analyses.dominators.order]
    if not any(_is_branch(end) and len(set(end.blocks)) == 1 for end in ends):
        return
    idle = IdleCode(analyses, dead)
    ties: dict[Instr, list[Instr]] = {}
    for end in filter(idle.instrs.__contains__, ends):
        for other in idle.chosen_by(end):
            ties.setdefault(end, []).append(other)
            ties.setdefault(other, []).append(end)
    for piece in connected(idle.instrs, lambda i: (*_inputs(i), *_users(i), *ties.get(i, ()))):
        choices = [instr for instr in piece if _is_branch(instr) and len(set(instr.blocks)) > 1]
        if choices:
            chain = [i for i in reversed(piece) if not i.implicit and i.op is not ops.JUMP]
            yield _finding(choices[-1], chain, "nothing depends on which way this goes")


def _is_branch(instr: Instr) -> bool:
    return instr.op is ops.BRANCH or instr.op is ops.SWITCH


def _inputs(instr: Instr) -> list[Instr]:
    return [arg.definition for arg in instr.args if isinstance(arg, Var)]


def _users(instr: Instr) -> list[Instr]:
    return [user for result in instr.results for user in result.users]


def _exclusive_chain(end: Instr, dead: Collection[Instr]) -> list[Instr]:
    chain = [end]
    for instr in chain:
        chain += [i for i in dict.fromkeys(_inputs(instr)) if i in dead and _has_one_user(i)]
    return [instr for instr in chain if not instr.implicit]


def _has_one_user(instr: Instr) -> bool:
    return sum(len(result.users) for result in instr.results) == 1


def _said_of(end: Instr, why: str) -> str:
    return f"`{end.results[0].name}` {why}" if end.results else "this has no effect"


def _finding(end: Instr, chain: list[Instr], message: str) -> Finding:
    others = [instr for instr in chain if instr is not end]
    if others:
        message += f"; {counted(len(others), 'more instruction')} can go with it"
    return Finding(
        end,
        message,
        "Delete the dead code",
        lambda editor: _delete(editor, chain),
        [Witness(other, "dead too") for other in others[:MAX_WITNESSES]],
        covers=others,
    )


def _delete(editor: Editor, chain: list[Instr]) -> None:
    for instr in chain:
        if _is_branch(instr):
            editor.jump(instr.block, instr.blocks[0])
        else:
            editor.delete(instr)


RULE: Final[Rule] = Rule("dead-code", Level.WARNING, dead_code, fades=True)
