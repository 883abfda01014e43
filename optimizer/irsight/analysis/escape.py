"""Where the address of an object goes."""

from dataclasses import dataclass, field
from typing import Final

from ..ir import ops
from ..ir.code import Instr
from ..ir.effects import CAPTURES
from ..ir.values import Var, is_null

DERIVES: Final = frozenset({ops.MOVE, ops.OFFSET, ops.BITCAST})
"""The result points into the same object as the first operand."""
_KEEP_NOTHING: Final = frozenset(
    {
        ops.LOAD,
        ops.COPY,
        ops.FREE,
        ops.LIFETIME,
        ops.LENGTH,
        ops.IS,
        ops.DEBUG,
        ops.GUARD,
        ops.PRINT,
    }
)


@dataclass(slots=True, eq=False, repr=False)
class Trail:
    """The names of an object's address, and the instructions that take it out of our sight.

    A phi or select counts as one of those: what comes out of it is a pointer of unknown origin.
    """

    names: list[Var]
    """The object itself, then each address derived from it, after the one it comes from."""
    captures: list[tuple[Instr, Var]] = field(default_factory=list)


def follow(origin: Var) -> Trail:
    trail = Trail([origin])
    for name in trail.names:
        if name.pinned:
            trail.captures.append((name.definition, name))
        for user in name.users:
            if user.op in DERIVES and user.args[0] is name:
                if user.result is not origin:
                    trail.names += user.results
            elif captures(user, name):
                trail.captures.append((user, name))
    return trail


def captures(user: Instr, address: Var) -> bool:
    """Whether, once `user` has run, the object may be reached by other means."""
    op = user.op
    if op in _KEEP_NOTHING:
        return False
    if op is ops.STORE:
        return user.args[0] is address
    if op is ops.FILL:
        return user.args[3] is address
    if op is ops.CALL:
        pairs = zip(user.args, user.detail.access, strict=True)
        return any(arg is address and access & CAPTURES for arg, access in pairs)
    if op is ops.COMPARE or op is ops.BRANCH:
        # A raw address can be guessed bit by bit from comparisons; a reference cannot.
        is_raw = address.type.size is not None
        return is_raw and not any(map(is_null, user.args))
    return True
