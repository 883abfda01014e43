"""What a call of a function defined in the same file can do.

Sound because a summary is the union of the effects of every reachable instruction, less those on
memory that nobody else can see. A cycle may never end, so it counts as halting. Functions that
call each other, and those that the linker may replace, get no summary.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

from ..ir import ops
from ..ir.code import Function, Instr
from ..ir.effects import (
    ANY_ACCESS,
    CAPTURES,
    EVERYTHING,
    EXITS,
    FAULTS,
    FRESH,
    HALTS,
    LOADS,
    OBSERVABLE,
    STORES,
    on_escaped,
    through_operands,
)
from ..ir.values import Const, Value, Var
from .aliases import Aliases
from .dominators import Dominators
from .escape import follow

_CONTROL: Final = ops.PLAIN_JUMPS | {
    ops.ENTRY,
    ops.RETURN,
    ops.THROW,
    ops.UNREACHABLE,
    ops.TRY,
    ops.LEAVE,
    ops.END_FINALLY,
    ops.NOTE,
}
"""Observable inside the function, but not by its caller."""


class Summary(NamedTuple):
    effects: int
    access: tuple[int, ...]
    """For each parameter, as in `Call.access`."""


type Summaries = Mapping[str, Summary]


def apply_summaries(function: Function, summaries: Summaries) -> None:
    for instr in function.instructions():
        if instr.op is not ops.CALL or (summary := summaries.get(instr.detail.callee)) is None:
            continue
        known = instr.detail.access
        access = tuple(a & b for a, b in zip(known, summary.access, strict=False))
        instr.detail = instr.detail._replace(access=access + known[len(access) :])
        effects = summary.effects
        if len(known) > len(access):  # Variable arguments are read through what has escaped.
            effects |= through_operands(effects)
        instr.effects &= effects


def summarize(function: Function, dominators: Dominators, aliases: Aliases) -> Summary | None:
    if function.replaceable or function.reentered or not function.advisable:
        return None
    effects = FAULTS | (HALTS if dominators.has_cycle else 0)
    access: dict[Value, int] = {p: CAPTURES if _is_captured(p) else 0 for p in function.params}
    for block in dominators.order:
        for instr in block.instrs:
            if instr.effects & EXITS:
                return Summary(EVERYTHING, (ANY_ACCESS,) * len(access))
            effects |= _own_effects(instr)
            for pointer, how in _accesses(instr) if instr.effects & (LOADS | STORES) else ():
                base = aliases.address(pointer).base
                if base in access:
                    access[base] |= how
                    effects |= how
                elif not _is_invisible(base, how):
                    effects |= on_escaped(how)
    # Once captured, even by a phi, a parameter may be behind any pointer of unknown origin.
    indirect = through_operands(effects)
    uses = tuple(use | indirect if use & CAPTURES else use for use in access.values())
    for use in uses:
        effects |= use & ~CAPTURES
    return Summary(effects, uses)


def _is_captured(parameter: Var) -> bool:
    return bool(follow(parameter).captures)


def _own_effects(instr: Instr) -> int:
    effects = instr.effects & ~(LOADS | STORES)
    if instr.op in _CONTROL:
        return effects & ~(OBSERVABLE | FRESH)
    return effects & ~FRESH if instr.op is ops.SLOT else effects


def _accesses(instr: Instr) -> list[tuple[Value, int]]:
    op, args, how = instr.op, instr.args, instr.effects & (LOADS | STORES)
    if op is ops.STORE:
        return [(args[1], STORES)]
    if op is ops.COPY:
        return [(args[0], STORES), (args[2], LOADS)]
    if op is ops.CALL:
        return [
            (a, use & how) for a, use in zip(args, instr.detail.access, strict=True) if use & how
        ]
    if op in (ops.LOAD, ops.FILL, ops.FREE, ops.LIFETIME):
        return [(args[0], how)]
    return [(arg, how) for arg in args]


def _is_invisible(base: Value, how: int) -> bool:
    """Whether the access concerns nothing that the caller could have touched before the call."""
    if isinstance(base, Const):
        return how == LOADS and base.region is not None and base.region.readonly
    return isinstance(base, Var) and base.definition.op is ops.SLOT
