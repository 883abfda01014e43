"""A move that is dead, repeats a known equality, or that its uses can do without.

A move is dead if nothing reads the register before it is written again. It repeats an equality if
the register holds that value already. Its uses can bypass it if each can name another register
that holds the value, or a literal. Failing that, the instruction that computed the value may write
the destination itself. In LLVM IR the moves are casts and address steps that change nothing.

Sound because a use is renamed only to a register that holds an equal value on every path to it,
paths through handlers included. The accumulator and the members of a range are never renamed, and
a write to a local is never removed.

Before:
    func @sum(%a, %b) {
      ldar %a
      star %r0
      %r1 = add %r0, %b
      ret %r1
    }

After:
    func @sum(%a, %b) {
      %r1 = add %a, %b
      ret %r1
    }
"""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.escape import DERIVES
from ..analysis.identities import is_copy
from ..analysis.ssa import RegisterView, definitions_behind
from ..ir import ops
from ..ir.code import Instr
from ..ir.editor import Editor
from ..ir.values import Var
from ..transforms.reuse import Read, Reuse, bypass, can_write, reuse
from .rule import Finding, Level, Rule, Witness, deletion

MAX_DISTANCE: Final = 200
"""How far above a move its source may be computed, to be merged with it."""
MAX_TRACED: Final = 16
"""How many writes and merges are searched for the witnesses of a repeated move."""


def redundant_moves(analyses: Analyses) -> Iterator[Finding]:
    registers = analyses.registers
    if registers is None:
        yield from map(_idle_copy, filter(is_copy, analyses.reachable))
        return
    moves = [i for i in analyses.reachable if i.op is ops.MOVE and i not in analyses.explained]
    yield from _idle_steps(analyses)
    reported: set[Hashable] = set()
    left = []
    for move in moves:
        finding = (
            _dead(move)
            or _repeated(analyses, registers, move)
            or _bypassed(move, bypass(analyses, move, older_only=True))
        )
        if finding is None:
            left.append(move)
        else:
            registers.add_with_merges([move], reported)
            yield finding
    # Of two registers that could each do for the other, only one is redundant.
    for move in left:
        finding = _coalesced(analyses, registers, move) or _bypassed(
            move, bypass(analyses, move, older_only=False)
        )
        if finding is not None and reported.isdisjoint(finding.needs):
            registers.add_with_merges([move], reported)
            yield finding


def _idle_copy(copy: Instr) -> Finding:
    result, source = copy.results[0], copy.args[0]
    how = "a cast to its own type" if copy.op is ops.BITCAST else "a step of zero bytes"
    return Finding(
        copy,
        f"`{result.name}` is `{source.name}` by another name: {how} changes nothing",
        f"Use `{source.name}`",
        lambda editor: editor.replace(copy, source),
    )


def _idle_steps(analyses: Analyses) -> Iterator[Finding]:
    """Where registers are reassigned, the source may be gone by the time of a use."""
    for copy in analyses.reachable:
        is_step = copy.op is ops.OFFSET and is_copy(copy) and copy not in analyses.explained
        if is_step and (plan := reuse(analyses, copy, copy.args[0])):
            message = f"`{copy.results[0].name}` is `{copy.args[0].name}`: a step of zero"
            title = f"Use `{copy.args[0].name}`"
            yield Finding(copy, message + " changes nothing", title).fixed_by(plan)


def _dead(move: Instr) -> Finding | None:
    result = move.results[0]
    if result.users or result.pinned:
        return None
    message = f"nothing reads the value that this puts in `{result.name}`"
    return Finding(move, message, "Delete the move", deletion(move))


def _repeated(analyses: Analyses, registers: RegisterView, move: Instr) -> Finding | None:
    result, numbering = move.results[0], analyses.numbering
    held = registers.value_in(result.name, move)
    if result.pinned or not isinstance(held, Var):
        return None
    if numbering.of(held) is not numbering.of(move.args[0]) or not registers.is_surely_set(held):
        return None
    needs = [held.definition]
    related = [
        Witness(write, f"`{result.name}` gets the value here")
        for write in islice(definitions_behind(needs), MAX_TRACED)
        if isinstance(write, Instr) and not write.implicit and write is not move
    ]
    message, title = f"`{result.name}` already holds this value", "Delete the move"
    return Finding(move, message, title, deletion(move), related, needs=needs, is_no_op=True)


def _bypassed(move: Instr, reuse: Reuse | None) -> Finding | None:
    if reuse is None:
        return None
    result, equal = move.results[0], reuse.value
    return Finding(
        move,
        f"what reads `{result.name}` can use `{equal.name}` instead, without this move",
        f"Use `{equal.name}` and delete the move",
        related=[Witness(user, f"reads `{result.name}`") for user in result.users],
    ).fixed_by(reuse)


def _coalesced(analyses: Analyses, registers: RegisterView, move: Instr) -> Finding | None:
    """Let the instruction that computes the source write the destination."""
    result, source, dialect = move.results[0], move.args[0], analyses.function.dialect
    if not isinstance(source, Var) or dialect.accumulator in (result.name, source.name):
        return None
    maker = source.definition
    if move.fixed:
        return None
    if maker.block is not move.block or maker.implicit or maker.op is ops.ENTRY:
        return None
    # A write to a local may not come any earlier.
    if not 0 < move.index - maker.index <= (1 if result.pinned else MAX_DISTANCE):
        return None
    between = move.block.instrs[0 if maker.op is ops.PHI else maker.index + 1 : move.index]
    if not maker.can_rename_result() or any(_names(instr, result.name) for instr in between):
        return None
    for user in source.users:
        for position, arg in enumerate(user.args):
            if arg is not source or user is move:
                continue
            at = user.read_at(position)
            if user.implicit or not can_write(dialect, user, position, result):
                return None
            if at not in between and not registers.holds(result, at):
                return None
    reads = [Read(user, result.name) for user in source.users if user is not move]

    def fix(editor: Editor) -> None:
        source.name = result.name
        editor.delete(move)

    return Finding(
        move,
        f"`{source.name}` only carries a value to `{result.name}`, which could be written at once",
        f"Write `{result.name}` directly",
        fix,
        [Witness(maker, f"`{source.name}` is computed here")],
        changes=[maker, *(Read(instr, result.name) for instr in between)],
        needs=[maker, *reads],
    )


def _names(instr: Instr, register: str) -> bool:
    values = (*instr.args, *instr.results)
    return any(isinstance(value, Var) and value.name == register for value in values)


RULE: Final[Rule] = Rule(
    "redundant-move", Level.WARNING, redundant_moves, fades=True, needs_op=DERIVES
)
