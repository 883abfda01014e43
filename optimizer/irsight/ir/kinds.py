"""Which kind of value an operand must have, in a dynamic dialect.

A register of the wrong kind is a fault only if the instruction runs, but a literal of the wrong
kind is invalid wherever it stands. So a fix asks `admits` before it puts a constant in an operand.
"""

from typing import Final

from . import ops, predicates
from .code import Instr
from .ops import Op
from .types import ANY, BOOL, F64, I64, REFERENCE, Type
from .values import Const

_BITWISE: Final = (ops.AND, ops.OR, ops.XOR)
_OPERANDS: Final[dict[Op, tuple[Type, ...]]] = {
    **dict.fromkeys((ops.ADD, ops.SUB, ops.MUL, ops.SDIV, ops.SREM, ops.SHL, ops.ASHR), (I64, I64)),
    **dict.fromkeys((ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FCOMPARE), (F64, F64)),
    ops.NOT: (BOOL,),
    ops.GUARD: (BOOL,),
    ops.BRANCH: (BOOL,),
    ops.SIGNED_TO_FLOAT: (I64,),
    ops.ARRAY: (I64,),
    ops.LENGTH: (REFERENCE,),
    ops.LOAD: (REFERENCE, I64),
    ops.STORE: (ANY, REFERENCE, I64),
    ops.FILL: (REFERENCE, I64, I64),
    ops.COPY: (REFERENCE, I64, REFERENCE, I64, I64),
}


def needed_kinds(instr: Instr, position: int) -> tuple[Type, ...]:
    """Empty if any value will do. REFERENCE stands for an object or array, and not for null."""
    op = instr.op
    if op in _BITWISE:
        return I64, BOOL
    if op is ops.COMPARE or (op is ops.BRANCH and instr.detail is not None):
        return () if instr.detail in (predicates.EQ, predicates.NE) else (I64,)
    kinds = _OPERANDS.get(op, ())
    return (kinds[position],) if position < len(kinds) and kinds[position] is not ANY else ()


def admits(instr: Instr, position: int, constant: Const) -> bool:
    kinds = needed_kinds(instr, position)
    if REFERENCE in kinds:
        return constant.region is not None
    return not kinds or constant.type in kinds
