"""A result that nothing needs, with the chain of instructions that only feeds it.

Values that only feed each other round a loop are dead too. A call is dead if it writes nothing,
cannot throw and always returns.

Sound because whatever writes memory, may throw, exit or hang, or can be observed is needed, and so
is everything it reads. A guard's snapshot is a read. A debug record is not, and is left with
`poison`.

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
from ..ir import ops
from ..ir.code import Instr
from ..ir.effects import NEEDED
from ..ir.values import Var
from ..ir.wording import counted
from .rule import Finding, Level, Rule, Witness, deletion

MAX_WITNESSES: Final = 20


def dead_code(analyses: Analyses) -> Iterator[Finding]:
    if not (dead := _dead(analyses)):
        return
    for piece in connected(dead, lambda instr: (*_inputs(instr), *_users(instr))):
        written = [instr for instr in piece if not instr.implicit]
        ends = [instr for instr in written if not any(user in dead for user in _users(instr))]
        if not ends:
            if written:
                yield _finding(written[0], written, "only ever feeds itself")
            continue
        # The last end takes all, so that fix-all needs one round however the chains are tangled.
        yield _finding(ends[-1], written, "is never used")
        for end in ends[:-1]:
            yield _finding(end, _exclusive_chain(end, dead), "is never used")


def _dead(analyses: Analyses) -> dict[Instr, None]:
    function = analyses.function
    candidates: dict[Instr, None] = {}
    pending = []
    for block in analyses.dominators.order:
        for merge in block.merges:
            if merge.results[0].users:
                candidates[merge] = None
        for instr in block.instrs:
            if instr.effects & NEEDED or (function.dialect.reassigns and instr.is_pinned):
                pending.append(instr)
            elif instr.op is not ops.DEBUG:
                candidates[instr] = None
        if not function.reshapable and candidates.pop(block.terminator, True) is None:
            pending.append(block.terminator)
    while pending:
        for arg in pending.pop().args:
            if isinstance(arg, Var) and arg.definition in candidates:
                del candidates[arg.definition]
                pending.append(arg.definition)
    return candidates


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


def _finding(end: Instr, chain: list[Instr], why: str) -> Finding:
    others = [instr for instr in chain if instr is not end]
    message = f"`{end.results[0].name}` {why}" if end.results else "this has no effect"
    if others:
        message += f"; {counted(len(others), 'more instruction')} can go with it"
    return Finding(
        end,
        message,
        "Delete the dead code",
        deletion(*chain),
        [Witness(other, "dead too") for other in others[:MAX_WITNESSES]],
        covers=others,
    )


RULE: Final[Rule] = Rule("dead-code", Level.WARNING, dead_code, fades=True)
