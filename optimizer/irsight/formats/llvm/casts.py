"""Which conversions LLVM allows."""

from typing import Final

from ...ir.types import ANY, FLOAT, INTEGER, POINTER, VECTOR, Type
from .types import Types, is_scalable, lane

_RULES: Final = {
    "trunc": (INTEGER, INTEGER, -1),
    "zext": (INTEGER, INTEGER, 1),
    "sext": (INTEGER, INTEGER, 1),
    "fptrunc": (FLOAT, FLOAT, -1),
    "fpext": (FLOAT, FLOAT, 1),
    "fptosi": (FLOAT, INTEGER, 0),
    "fptoui": (FLOAT, INTEGER, 0),
    "sitofp": (INTEGER, FLOAT, 0),
    "uitofp": (INTEGER, FLOAT, 0),
    "ptrtoint": (POINTER, INTEGER, 0),
    "ptrtoaddr": (POINTER, INTEGER, 0),
    "inttoptr": (INTEGER, POINTER, 0),
    "addrspacecast": (POINTER, POINTER, 0),
}
"""The kinds of the operand and the result, and whether the result is wider or narrower."""


def cast_fault(types: Types, opcode: str, source: Type, target: Type) -> str | None:
    if ANY in (source, target) or _is_allowed(types, opcode, source, target):
        return None
    return f"`{opcode}` cannot convert `{source}` to `{target}`"


def _is_allowed(types: Types, opcode: str, source: Type, target: Type) -> bool:
    a, b = lane(source), lane(target)
    if opcode != "bitcast":
        kind_a, kind_b, growth = _RULES[opcode]
        grows = not growth or (b.bits - a.bits) * growth > 0
        return (a.kind, b.kind) == (kind_a, kind_b) and grows and _lanes(source) == _lanes(target)
    if source.is_aggregate or target.is_aggregate:
        return False
    counts = max(source.count, 1), max(target.count, 1)
    if POINTER in (a.kind, b.kind):
        return types.spaces.get(a) == types.spaces.get(b) and counts[0] == counts[1]
    return not (a.bits and b.bits) or a.bits * counts[0] == b.bits * counts[1]


def _lanes(type_: Type) -> tuple[int, bool] | None:
    return (type_.count, is_scalable(type_)) if type_.kind == VECTOR else None
