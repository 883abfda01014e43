"""Let a value that is at hand take the place of an instruction's result.

In SSA text the uses are renamed. Where registers are reassigned, each use needs a register that
still holds the value there; if one has none, the instruction becomes a move.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ..analysis.cache import Analyses
from ..analysis.ssa import reads_of
from ..ir import ops
from ..ir.code import Instr
from ..ir.dialect import Dialect
from ..ir.editor import Editor
from ..ir.kinds import admits
from ..ir.values import UNSET, Const, Value, Var


class Read(NamedTuple):
    """What a register holds at an instruction: one fix may need it, and another change it."""

    at: Instr
    register: str


class Reuse(NamedTuple):
    value: Value
    """What is written instead, at the first use."""
    fix: Callable[[Editor], None]
    needs: Collection[Instr | Read] = ()
    """The writes and merges that put the value in the registers that will be read."""
    is_no_op: bool = False
    """The register of the result holds the value already."""


def reuse(analyses: Analyses, instr: Instr, value: Value) -> Reuse | None:
    """`value` equals the result. In SSA text it must be defined wherever the result is."""
    result, function = instr.results[0], analyses.function
    if value is UNSET or (instr.blocks and instr.op is not ops.PHI and not function.reshapable):
        return None
    if not function.dialect.dynamic and value.type is not result.type:
        return None
    if analyses.registers is None:
        return Reuse(value, lambda editor: editor.replace(instr, value))
    return bypass(analyses, instr, older_only=True) or _as_move(analyses, instr, value)


def merge_lookalike(analyses: Analyses, instr: Instr, earlier: Instr) -> Reuse | None:
    """Reuse an instruction that differs only in its flags. It keeps those that both have."""
    survivor, numbering = earlier.results[0], analyses.numbering
    if survivor in numbering.inexact or analyses.holders.earlier_equal(instr.results[0]):
        return None
    is_at_hand = analyses.registers is None and analyses.dominators.is_defined_at(survivor, instr)
    plan = reuse(analyses, instr, survivor) if is_at_hand else None
    if plan is None:
        return None

    def fix(editor: Editor) -> None:
        earlier.flags &= instr.flags
        plan.fix(editor)

    return Reuse(survivor, fix, [earlier])


def bypass(analyses: Analyses, instr: Instr, *, older_only: bool) -> Reuse | None:
    """Delete `instr`, and let everything that reads its result read an equal."""
    result = instr.results[0]
    if result.pinned:
        return None
    renamed: list[tuple[Instr, int, Value]] = []
    needs: set[Instr | Read] = set()
    for read in reads_of(result):
        if read is None or (equal := _equal_for(analyses, *read, result, older_only)) is None:
            return None
        renamed.append((*read, equal))
        needs.update((*_definition_of(equal), Read(read[0], equal.name)))

    def fix(editor: Editor) -> None:
        for user, position, equal in renamed:
            if not user.rewritten:  # If another fix has folded it, it reads nothing of ours.
                editor.set_arg(user, position, equal)
        editor.delete(instr)

    return Reuse(renamed[0][2] if renamed else result, fix, needs)


def can_write(dialect: Dialect, user: Instr, position: int, value: Value) -> bool:
    """Whether the text can name `value` as this operand."""
    if not user.can_rename_arg(position) or value is UNSET:
        return False
    if isinstance(value, Const):
        if not dialect.literals:
            return user.op is ops.MOVE and not user.fixed and dialect.can_spell(value)
        return not dialect.dynamic or admits(user, position, value)
    if user.op is ops.MOVE:
        return value.name != user.results[0].name
    return value.name != dialect.accumulator


def _equal_for(
    analyses: Analyses, user: Instr, position: int, result: Var, older_only: bool
) -> Value | None:
    dialect, holders, read = analyses.function.dialect, analyses.holders, user.args[position]
    number = analyses.numbering.of(read)
    if isinstance(number, Const) and can_write(dialect, user, position, number):
        return number
    if not user.can_rename_arg(position):
        return None
    for holder in holders.of(read, user.read_at(position)):
        if holder.name == result.name or not can_write(dialect, user, position, holder):
            continue
        if not older_only or read is not result or holders.is_older(holder, result):
            return holder
    return None


def _as_move(analyses: Analyses, instr: Instr, value: Value) -> Reuse | None:
    result = instr.results[0]
    source = value if isinstance(value, Const) else analyses.holders.earlier_equal(result)
    if isinstance(source, Const) and not analyses.function.dialect.can_spell(source):
        source = None
    if source is None:
        return None
    needs = _definition_of(source)
    if isinstance(source, Var) and source.name == result.name and not result.pinned:
        return Reuse(source, lambda editor: editor.delete(instr), needs, is_no_op=True)
    after_phis = instr.block.first_after_phis()

    def fix(editor: Editor) -> None:
        if instr.op is ops.PHI:
            editor.move(instr, before=after_phis)
            instr.blocks = ()
        editor.become(instr, ops.MOVE, [source])

    return Reuse(source, fix, [*needs, after_phis] if instr.op is ops.PHI else needs)


def _definition_of(value: Value) -> list[Instr]:
    return [value.definition] if isinstance(value, Var) else []
