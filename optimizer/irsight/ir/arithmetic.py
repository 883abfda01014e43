"""Exact arithmetic for each integer width and float type, for the interpreter and for folding."""

import math
import struct
from collections.abc import Callable
from typing import Final

from . import ops
from .ops import Op
from .types import F32, Type
from .values import wrap


def unsigned(value: int, bits: int) -> int:
    return value & ((1 << bits) - 1)


def signed(value: int, bits: int) -> int:
    return -value if bits == 1 else value


def _quotient(a: int, b: int) -> int:
    """Rounds toward zero, where Python's `//` rounds down."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


INTEGER_OPS: Final[dict[Op, Callable[[int, int, int], int]]] = {
    ops.ADD: lambda a, b, _: a + b,
    ops.SUB: lambda a, b, _: a - b,
    ops.MUL: lambda a, b, _: a * b,
    ops.SDIV: lambda a, b, _: _quotient(a, b),
    ops.SREM: lambda a, b, _: a - b * _quotient(a, b),
    ops.UDIV: lambda a, b, bits: unsigned(a, bits) // unsigned(b, bits),
    ops.UREM: lambda a, b, bits: unsigned(a, bits) % unsigned(b, bits),
    ops.AND: lambda a, b, _: a & b,
    ops.OR: lambda a, b, _: a | b,
    ops.XOR: lambda a, b, _: a ^ b,
    ops.SHL: lambda a, b, bits: a << b % bits,
    ops.LSHR: lambda a, b, bits: unsigned(a, bits) >> b % bits,
    ops.ASHR: lambda a, b, bits: a >> b % bits,
}


def integer_result(op: Op, a: int, b: int, bits: int) -> int:
    """Wraps around, and takes shift counts modulo the width. A zero divisor raises."""
    return wrap(INTEGER_OPS[op](a, b, bits), bits)


def _float_quotient(a: float, b: float) -> float:
    if b != 0:
        return a / b
    return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)


FLOAT_OPS: Final[dict[Op, Callable[[float, float], float]]] = {
    ops.FADD: lambda a, b: a + b,
    ops.FSUB: lambda a, b: a - b,
    ops.FMUL: lambda a, b: a * b,
    ops.FDIV: _float_quotient,
    ops.FREM: lambda a, b: math.nan if b == 0 or math.isinf(a) else math.fmod(a, b),
}


def float_result(op: Op, a: float, b: float, type_: Type) -> float:
    # A double has over twice the digits of a float, so rounding twice equals rounding once.
    return rounded(FLOAT_OPS[op](a, b), type_)


def rounded(value: float, type_: Type) -> float:
    if type_ is not F32:
        return value
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


def integer_to_float(value: int, type_: Type) -> float:
    """Rounds once, to nearest even; going through a double would round twice."""
    digits, limit = (24, 128) if type_ is F32 else (53, 1024)
    magnitude = abs(value)
    if (excess := magnitude.bit_length() - digits) > 0:
        kept, rest = divmod(magnitude, 1 << excess)
        half = 1 << (excess - 1)
        magnitude = (kept + (rest > half or (rest == half and kept & 1))) << excess
    result = math.inf if magnitude.bit_length() > limit else float(magnitude)
    return -result if value < 0 else result


def float_to_bits(value: float, type_: Type) -> int:
    packed = struct.pack("<f" if type_ is F32 else "<d", value)
    return int.from_bytes(packed, "little", signed=True)


def bits_to_float(bits: int, type_: Type) -> float:
    packed = unsigned(bits, type_.bits).to_bytes(type_.bits // 8, "little")
    return float(struct.unpack("<f" if type_ is F32 else "<d", packed)[0])
