"""The result of an operation on constants."""

import math
import sys
from collections.abc import Sequence
from typing import Any, Final

from ..ir import arithmetic, ops, predicates
from ..ir.ops import Op
from ..ir.types import F32, F64, INTEGER, POINTER, Type
from ..ir.values import FALSE, TRUE, Const, Value, float_const, int_const, int_of, null

_SMALLEST_NORMAL: Final = {F32: 2.0**-126, F64: sys.float_info.min}
_SHIFTS: Final = (ops.SHL, ops.LSHR, ops.ASHR)


def fold(op: Op, detail: Any, args: Sequence[Const], *, cautious: bool) -> Const | None:
    """`cautious` declines whatever is undefined, or depends on the target, in a machine IR."""
    result = _fold(op, detail, args, cautious)
    if cautious and result is not None and any(map(_varies_by_target, (result, *args))):
        return None
    return result


def truth(holds: object) -> Const:
    return TRUE if holds else FALSE


def repeated_byte(byte: Value, type_: Type) -> Const | None:
    """The value of `type_` all of whose bytes are `byte`."""
    value = int_of(byte)
    if value is None or type_.size is None:
        return None
    if type_.kind == POINTER:
        return null(type_) if value == 0 else None
    bits = int.from_bytes(bytes([value & 0xFF]) * min(type_.size, 16))
    if type_.kind == INTEGER and type_.size <= 16 and (value == 0 or type_.bits % 8 == 0):
        return int_const(type_, bits)
    if type_ in (F32, F64) and not math.isnan(number := arithmetic.bits_to_float(bits, type_)):
        return float_const(type_, number)
    return None


def _fold(op: Op, detail: Any, args: Sequence[Const], cautious: bool) -> Const | None:
    type_, a = args[0].type, args[0].value
    if len(args) == 1:
        if isinstance(a, int):
            return _from_integer(op, a, type_, detail)
        return None if a is None else _from_float(op, a, type_, detail)
    b = args[1].value
    if len(args) != 2 or args[1].type is not type_:
        return None
    if isinstance(a, int) and isinstance(b, int):
        if op is ops.COMPARE:
            return truth(detail & predicates.integer_outcome(a, b, type_.bits))
        if op not in arithmetic.INTEGER_OPS or (op in ops.DIVISIONS and b == 0):
            return None
        if cautious and _is_undefined(op, a, b, type_.bits):
            return None
        return int_const(type_, arithmetic.integer_result(op, a, b, type_.bits))
    if isinstance(a, float) and isinstance(b, float):
        if op is ops.FCOMPARE:
            return truth(detail & predicates.float_outcome(a, b))
        if op in arithmetic.FLOAT_OPS:
            return float_const(type_, arithmetic.float_result(op, a, b, type_))
    return None


def _from_integer(op: Op, value: int, source: Type, target: Any) -> Const | None:
    if op is ops.NOT:
        return truth(not value) if source.bits == 1 else None
    if op is ops.ZEXT or op is ops.UNSIGNED_TO_FLOAT:
        value = arithmetic.unsigned(value, source.bits)
    else:
        value = arithmetic.signed(value, source.bits)
    if op in (ops.TRUNC, ops.ZEXT, ops.SEXT):
        return int_const(target, value)
    if target not in (F32, F64):
        return None
    if op in (ops.SIGNED_TO_FLOAT, ops.UNSIGNED_TO_FLOAT):
        return float_const(target, arithmetic.integer_to_float(value, target))
    if op is ops.BITCAST and not math.isnan(number := arithmetic.bits_to_float(value, target)):
        return float_const(target, number)
    return None


def _from_float(op: Op, value: float, source: Type, target: Any) -> Const | None:
    if op is ops.FNEG:
        return float_const(source, -value)
    if op is ops.RESIZE_FLOAT and target in (F32, F64):
        return float_const(target, arithmetic.rounded(value, target))
    if op is ops.BITCAST and target.kind == INTEGER and not math.isnan(value):
        return int_const(target, arithmetic.float_to_bits(value, source))
    if op in (ops.FLOAT_TO_SIGNED, ops.FLOAT_TO_UNSIGNED) and math.isfinite(value):
        lowest = -(1 << (target.bits - 1)) if op is ops.FLOAT_TO_SIGNED else 0
        if 0 <= int(value) - lowest < 1 << target.bits:
            return int_const(target, int(value))
    return None


def _is_undefined(op: Op, a: int, b: int, bits: int) -> bool:
    if op in _SHIFTS:
        return arithmetic.unsigned(b, bits) >= bits
    overflows = arithmetic.signed(b, bits) == -1 and arithmetic.signed(a, bits) == -(1 << bits - 1)
    return overflows and op in (ops.SDIV, ops.SREM)


def _varies_by_target(const: Const) -> bool:
    """The bits of a NaN are not fixed, and a target may flush subnormal numbers to zero."""
    value = const.value
    if not isinstance(value, float):
        return False
    return math.isnan(value) or 0 < abs(value) < _SMALLEST_NORMAL[const.type]
