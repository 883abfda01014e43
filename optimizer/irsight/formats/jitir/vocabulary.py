"""The words of JIT IR, and what they are in the core IR."""

import re
from functools import cache, lru_cache
from typing import Any, Final, NamedTuple

from ...ir import ops, predicates
from ...ir.details import ELEMENTS, Access
from ...ir.dialect import Dialect
from ...ir.ops import Op
from ...ir.types import ANY, BOOL, F64, I64, REFERENCE, Type
from ...ir.values import FALSE, NULL, TRUE, Const, Region, float_const, int_const

ACC: Final = "acc"
ELEMENT: Final = Access(ELEMENTS)
GLOBAL: Final = Access("$")
DIALECT: Final = Dialect(
    reassigns=True,
    falls_through=True,
    fused_branches=True,
    dynamic=True,
    accumulator=ACC,
    bulk=ELEMENT,
    sigil="%",
)

MAX_RANGE: Final = 1024
"""Registers in one range."""

NAME: Final = re.compile(r"\w+", re.ASCII)
_INTEGER: Final = re.compile(r"(-?)0*([0-9]{1,20})")
_FLOAT: Final = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?[eE][+-]?[0-9]+|[0-9]+\.[0-9]+|inf)|nan")
NAMED_LITERALS: Final = {"true": TRUE, "false": FALSE, "null": NULL}


class Meaning(NamedTuple):
    op: Op
    result: Type = ANY
    detail: Any = None


TESTS: Final = {
    "eq": predicates.EQ,
    "ne": predicates.NE,
    "lt": predicates.LT,
    "le": predicates.LE,
    "gt": predicates.GT,
    "ge": predicates.GE,
    "ult": predicates.ULT,
    "ule": predicates.ULE,
    "ugt": predicates.UGT,
    "uge": predicates.UGE,
}
BINARY: Final = {
    "add": Meaning(ops.ADD, I64),
    "sub": Meaning(ops.SUB, I64),
    "mul": Meaning(ops.MUL, I64),
    "div": Meaning(ops.SDIV, I64),
    "rem": Meaning(ops.SREM, I64),
    "and": Meaning(ops.AND),
    "or": Meaning(ops.OR),
    "xor": Meaning(ops.XOR),
    "shl": Meaning(ops.SHL, I64),
    "shr": Meaning(ops.ASHR, I64),
    "fadd": Meaning(ops.FADD, F64),
    "fsub": Meaning(ops.FSUB, F64),
    "fmul": Meaning(ops.FMUL, F64),
    "fdiv": Meaning(ops.FDIV, F64),
    "feq": Meaning(ops.FCOMPARE, BOOL, predicates.FLOAT_EQ),
    "flt": Meaning(ops.FCOMPARE, BOOL, predicates.FLOAT_LT),
    "fle": Meaning(ops.FCOMPARE, BOOL, predicates.FLOAT_LT | predicates.FLOAT_EQ),
    **{name: Meaning(ops.COMPARE, BOOL, predicate) for name, predicate in TESTS.items()},
}
OPERATIONS: Final = {
    **BINARY,
    "mov": Meaning(ops.MOVE),
    "not": Meaning(ops.NOT, BOOL),
    "itof": Meaning(ops.SIGNED_TO_FLOAT, F64, F64),
    "array": Meaning(ops.ARRAY, REFERENCE),
    "len": Meaning(ops.LENGTH, I64),
    "caught": Meaning(ops.CAUGHT),
    "print": Meaning(ops.PRINT),
}
"""What is written as a mnemonic and its operands, and nothing else."""
CONTROL: Final = {
    "jmp": ops.JUMP,
    "br": ops.BRANCH,
    "ret": ops.RETURN,
    "throw": ops.THROW,
    "try": ops.TRY,
    "leave": ops.LEAVE,
    "endfinally": ops.END_FINALLY,
}


@lru_cache(maxsize=4096)
def literal(word: str) -> Const | None:
    if integer := _INTEGER.fullmatch(word):
        value = int(integer[1] + integer[2])
        return int_const(I64, value) if -(1 << 63) <= value < 1 << 64 else None
    return float_const(F64, float(word)) if _FLOAT.fullmatch(word) else NAMED_LITERALS.get(word)


@cache
def global_address(name: str) -> Const:
    address = Const(REFERENCE, name)
    address.region = Region(distinct=True, extent=1)
    return address


def range_members(first: str, last: str) -> list[str]:
    """The registers of `first..last`; none if that is not a range."""
    stem = first.rstrip("0123456789")
    low, high = first[len(stem) :], last.removeprefix(stem)
    if not all(number.isdecimal() and len(number) <= 18 for number in (low, high)):
        return []
    numbers = range(int(low), int(high) + 1)[:MAX_RANGE]
    members = [f"{stem}{number:0{len(low)}}" for number in numbers]
    return members if members[-1:] == [last] else []
