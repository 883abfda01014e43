"""Whether an instruction may run where it might not have."""

from ..ir import ops
from ..ir.code import Instr, defined_by, through_moves
from ..ir.details import ELEMENTS, RAW
from ..ir.effects import FAULTS
from ..ir.kinds import needed_kinds
from ..ir.values import Const, Value, Var, int_of
from .cache import Analyses
from .slots import size_of


def cannot_fault(instr: Instr, analyses: Analyses) -> bool:
    registers = analyses.registers
    if registers is not None and not all(map(registers.is_surely_set, instr.args)):
        return False
    if instr.op is ops.LOAD:
        return _is_readable(instr, analyses)
    if analyses.function.dialect.dynamic and not _has_right_kinds(instr):
        return False
    if instr.op in ops.DIVISIONS:
        return (
            int_of(through_moves(instr.args[1])) not in (None, 0, -1)
            and instr.args[1].type.bits > 1
        )
    return not instr.effects & FAULTS


def _has_right_kinds(instr: Instr) -> bool:
    needed = [needed_kinds(instr, position) for position in range(len(instr.args))]
    if any(len(kinds) > 1 for kinds in needed) and len({arg.type for arg in instr.args}) > 1:
        return False
    return all(
        not kinds or arg.type in kinds for kinds, arg in zip(needed, instr.args, strict=True)
    )


def _is_readable(load: Instr, analyses: Analyses) -> bool:
    place = analyses.plain_aliases.target(load)
    base = place.base
    if place.space != RAW:
        is_object = _readable_part(base)[0] > 0 or defined_by(base, ops.NEW) is not None
        return place.space != ELEMENTS and is_object
    if place.terms or place.offset is None or place.size is None or not place.portable:
        return False
    extent, align = _readable_part(base)
    is_aligned = align % load.detail.align == 0 and place.offset % load.detail.align == 0
    return is_aligned and 0 <= place.offset <= extent - place.size


def _readable_part(base: Value) -> tuple[int, int]:
    """Its size and alignment."""
    if isinstance(base, Var) and base.definition.op is ops.SLOT:
        return size_of(base.definition) or 0, base.definition.detail.align
    region = base.region if isinstance(base, Const | Var) else None
    return (region.extent, region.align) if region else (0, 1)
