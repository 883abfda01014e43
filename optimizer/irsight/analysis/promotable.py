"""Whether a piece of raw memory can live in registers: everywhere, or until it escapes."""

from ..ir import ops
from ..ir.code import Instr
from .cache import Analyses
from .escape import DERIVES, captures, follow
from .frontier import Aftermath, find_frontier
from .lifetimes import is_used_properly
from .slots import MAX_SPANNED, Slot, as_cells, as_plain_variable, size_of


def promotable(allocation: Instr, analyses: Analyses) -> Slot | None:
    dialect = analyses.function.dialect
    slot = as_plain_variable(allocation)
    if slot is None:
        # Where constants live in registers, it takes value numbers to see an offset.
        aliases = analyses.plain_aliases if dialect.literals else analyses.aliases
        slot = as_cells(allocation, aliases, analyses.sequence)
    if slot is None and allocation.op is ops.MALLOC and not dialect.reassigns:
        slot = _until_it_escapes(allocation, analyses)
    return None if slot is None or (dialect.must_free and not is_used_properly(slot)) else slot


def _until_it_escapes(allocation: Instr, analyses: Analyses) -> Slot | None:
    """For a block that escapes at one place, and is only loaded and stored before.

    A test for null must stay with the allocation that may fail, so there may be none.
    """
    if size_of(allocation) is None:
        return None
    names = follow(allocation.results[0]).names
    uses = [(user, name) for name in names for user in name.users if user.op not in DERIVES]
    escapes = [user for user, name in uses if user.op is ops.CALL or captures(user, name)]
    if any(escape.op is ops.PHI for escape in escapes):
        return None
    frontier = find_frontier([allocation], Aftermath(escapes, names, analyses))
    if frontier is None or frontier.between or len(frontier.before) != 1:
        return None
    slot = as_cells(allocation, analyses.plain_aliases, analyses.sequence, frontier.beyond)
    if slot is None or slot.null_tests or len(slot.cells) > MAX_SPANNED:
        return None
    types = {cell.offset: cell.type for cell in slot.cells}
    for access, offset, _, _ in slot.touches:
        if access.op not in (ops.LOAD, ops.STORE) or access.detail.type is not types.get(offset):
            return None
    (slot.handover,) = frontier.before
    return None if slot.handover.index == 0 and slot.handover.block.anchored else slot
