"""The types, literals and opcodes of Bril, and what they are in the core IR."""

import math
import re
from functools import cache, lru_cache
from typing import Any, Final, NamedTuple

from ...ir import ops, predicates
from ...ir.details import Step
from ...ir.dialect import Dialect
from ...ir.ops import Op
from ...ir.types import ANY, BOOL, CHAR, F64, I64, OTHER, POINTER, Type
from ...ir.values import FALSE, TRUE, Const, float_const, int_const, null

SHADOW: Final = "shadow "
"""Before a variable's name, it names what `set` writes and `get` reads."""

PRIMITIVES: Final = {"int": I64, "bool": BOOL, "float": F64, "char": CHAR, "any": ANY}
_TYPE_NAMES: Final = {type_: name for name, type_ in PRIMITIVES.items()}
_INTEGER: Final = re.compile(r"([+-]?)0*([0-9]{1,19})")
_FLOAT: Final = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_ESCAPES: Final = dict(zip("0abtnvfr", "\0\a\b\t\n\v\f\r", strict=True))


@cache
def pointer_to(element: Type) -> Type:
    pointer = Type(POINTER, f"ptr<{type_name(element)}>")
    pointer.fields = ((0, element),)
    return pointer


@cache
def struct_named(name: str) -> Type:
    return Type(OTHER, name)


def pointee(type_: Type) -> Type:
    return type_.fields[0][1] if type_.fields else ANY


def innermost(type_: Type) -> Type:
    while type_.fields:
        type_ = pointee(type_)
    return type_


def type_name(type_: Type) -> str:
    return _TYPE_NAMES.get(type_, type_.text)


@lru_cache(maxsize=4096)
def literal(word: str, wanted: Type = ANY) -> Const | None:
    """`wanted` matters only where the spelling leaves the type open, as in a float written `4`."""
    if word in ("true", "false"):
        return TRUE if word == "true" else FALSE
    if word[0] == "'":
        return _character(_ESCAPES[word[2]] if len(word) == 4 else word[1])
    if word == "nullptr":
        if wanted.kind == POINTER:
            return null(wanted)
        word = "0"
    if wanted is not F64 and word.lstrip("+-").isdecimal():
        digits = _INTEGER.fullmatch(word)
        value = int(digits[1] + digits[2]) if digits else 1 << 63
        return int_const(I64, value) if -(1 << 63) <= value < 1 << 63 else None
    return float_const(F64, float(word)) if _FLOAT.fullmatch(word) else None


@cache
def _character(char: str) -> Const:
    escapes = (f"\\{letter}" for letter, meant in _ESCAPES.items() if meant == char)
    return Const(CHAR, f"'{next(escapes, char)}'", ord(char))


def can_spell(constant: Const) -> bool:
    """The reference interpreter reads every number as a double, so it must fit one exactly."""
    value = constant.value
    return value is not None and math.isfinite(value) and float(value) == value


DIALECT: Final = Dialect(
    reassigns=True,
    literals=False,
    falls_through=True,
    unsigned_tests=False,
    can_spell=can_spell,
    shadow=SHADOW,
    must_free=True,
    counts_statements=True,
)


class Meaning(NamedTuple):
    op: Op
    operands: tuple[Type, ...] | None = ()
    """None if their number varies. ANY where the type depends on the others."""
    result: Type | None = None
    detail: Any = None
    labels: int = 0


_ORDERS: Final = {
    "eq": (predicates.EQ, predicates.FLOAT_EQ),
    "lt": (predicates.LT, predicates.FLOAT_LT),
    "gt": (predicates.GT, predicates.FLOAT_GT),
    "le": (predicates.LE, predicates.FLOAT_LT | predicates.FLOAT_EQ),
    "ge": (predicates.GE, predicates.FLOAT_GT | predicates.FLOAT_EQ),
}
_ARITHMETIC: Final = {
    "add": (ops.ADD, ops.FADD),
    "sub": (ops.SUB, ops.FSUB),
    "mul": (ops.MUL, ops.FMUL),
    "div": (ops.SDIV, ops.FDIV),
}
MEANINGS: Final = {
    **{word: Meaning(op, (I64, I64), I64) for word, (op, _) in _ARITHMETIC.items()},
    **{"f" + word: Meaning(op, (F64, F64), F64) for word, (_, op) in _ARITHMETIC.items()},
    **{w: Meaning(ops.COMPARE, (I64, I64), BOOL, test) for w, (test, _) in _ORDERS.items()},
    **{"c" + w: Meaning(ops.COMPARE, (CHAR, CHAR), BOOL, test) for w, (test, _) in _ORDERS.items()},
    **{"f" + w: Meaning(ops.FCOMPARE, (F64, F64), BOOL, test) for w, (_, test) in _ORDERS.items()},
    "and": Meaning(ops.AND, (BOOL, BOOL), BOOL),
    "or": Meaning(ops.OR, (BOOL, BOOL), BOOL),
    "not": Meaning(ops.NOT, (BOOL,), BOOL),
    "char2int": Meaning(ops.ZEXT, (CHAR,), I64, I64),
    "int2char": Meaning(ops.TRUNC, (I64,), CHAR, CHAR),
    "float2bits": Meaning(ops.BITCAST, (F64,), I64, I64),
    "bits2float": Meaning(ops.BITCAST, (I64,), F64, F64),
    "const": Meaning(ops.MOVE, (ANY,), ANY),
    "id": Meaning(ops.MOVE, (ANY,), ANY),
    "undef": Meaning(ops.MOVE, (), ANY),
    "get": Meaning(ops.MOVE, (), ANY),
    "set": Meaning(ops.MOVE, (ANY, ANY)),
    "phi": Meaning(ops.PHI, None, ANY),
    "alloc": Meaning(ops.MALLOC, (I64,), ANY),
    "free": Meaning(ops.FREE, (ANY,)),
    "load": Meaning(ops.LOAD, (ANY,), ANY),
    "store": Meaning(ops.STORE, (ANY, ANY)),
    "ptradd": Meaning(ops.OFFSET, (ANY, I64), ANY, Step(0, (1,))),
    "getmbr": Meaning(ops.OPAQUE, (ANY, ANY), ANY),
    "isnull": Meaning(ops.OPAQUE, (ANY,), BOOL),
    "call": Meaning(ops.CALL, None, ANY),
    "print": Meaning(ops.PRINT, None),
    "nop": Meaning(ops.NOP),
    "jmp": Meaning(ops.JUMP, labels=1),
    "br": Meaning(ops.BRANCH, (BOOL,), labels=2),
    "ret": Meaning(ops.RETURN, None),
    "speculate": Meaning(ops.SPECULATE),
    "commit": Meaning(ops.COMMIT),
    "guard": Meaning(ops.ASSUME, (BOOL,), labels=1),
}
