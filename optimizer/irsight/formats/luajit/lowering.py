"""What one instruction is in the IR, and which memory it touches.

A table is one object, whatever its array and hash parts, and a key is a step from its start. Two
places are the same only if their keys are one value, or constants that print in full and alike. An
array index and a hash key may always be the same, and so may any two upvalues.
"""

import re
from functools import lru_cache
from typing import Any, Final, NamedTuple

from ...ir import ops
from ...ir.code import defined_by
from ...ir.details import ELEMENTS, RAW, Access, Shape, Step, field_space
from ...ir.effects import DEMANDS, EVERYTHING, FRESH
from ...ir.ops import Op
from ...ir.types import ANY, I64, OTHER, Type
from ...ir.values import Const, Value, Var
from .opcodes import OPCODES, TYPES
from .syntax import NUMBER, REMEMBERED_LINES, Code, Operand

TYPE_NAMED: Final = {name: Type(OTHER, name) for name in TYPES}
BASE: Final = "0000"
"""The reference of the stack frame, which no line defines."""

_SIZES: Final = {
    **dict.fromkeys(("i8", "u8"), 1),
    **dict.fromkeys(("i16", "u16"), 2),
    **dict.fromkeys(("int", "u32", "p32", "flt"), 4),
    **dict.fromkeys(("i64", "u64", "p64", "num"), 8),
}
# A narrow store cuts its value, so a load does not give back the same one.
_TRUNCATED: Final = {name: Type(OTHER, name) for name, size in _SIZES.items() if size < 4}
_SPACES: Final = {"A": ELEMENTS, "H": ELEMENTS, "U": "upvalues"}
"""By the first letter of a load or store."""
_PARTS: Final = ("tab.array", "tab.node")
_SETTABLE: Final = ("tab.meta", "tab.nomm", "udata.meta", "udata.udtype")
_UNTOUCHED: Final = ("tab.asize", "tab.hmask", "str.", "func.", "thread.", "cdata.ctypeid")
"""No store in a trace writes these fields. Any that is in neither list counts as C memory."""
_KEYED: Final = Step(0, (1,))
_PRINTED_IN_FULL: Final = re.compile(r'[\[{]0x[0-9a-f]+[\]}]|"[^\\]*"|nil|true|false|NULL')
_MAX_DIGITS: Final = 21


class Meaning(NamedTuple):
    op: Op
    effects: int
    detail: Any = None
    counts: bool = False
    """Its numeric constants are integers. Others are rounded to 14 digits."""


def meaning_of(code: Code) -> Meaning:
    steps = code.opcode.name == "ADD" and code.operands[1].kind == NUMBER
    return _meaning(code.opcode.name, code.type, code.mode, steps)


def mode_of(value: Value) -> str:
    """As its instruction is written."""
    return value.definition.syntax.code.mode if isinstance(value, Var) else ""


def object_at(address: Value) -> Value:
    while step := defined_by(address, ops.OFFSET):
        address = step.args[0]
    return address


def constant(operand: Operand, *, counts: bool) -> Const:
    """The same object only for what is surely the same value."""
    is_integer = counts and operand.kind == NUMBER and len(operand.text) <= _MAX_DIGITS
    return _known_constant(operand.text, is_integer) or Const(ANY, operand.text)


@lru_cache(REMEMBERED_LINES)
def _known_constant(text: str, is_integer: bool) -> Const | None:
    if is_integer:
        return Const(I64, text, int(text))
    return Const(ANY, text) if _PRINTED_IN_FULL.fullmatch(text) else None


@lru_cache(REMEMBERED_LINES)
def _meaning(name: str, type_: str, mode: str, adds_constant: bool) -> Meaning:
    _, _, op, effects, _ = OPCODES[name]
    if adds_constant and type_ in ("p32", "p64"):
        return Meaning(ops.OFFSET, effects, _KEYED, counts=True)
    if name == "FLOAD" and mode in _PARTS:
        return Meaning(ops.OFFSET, FRESH, Step(0))
    if name == "FLOAD" and mode.startswith(_UNTOUCHED):
        return Meaning(ops.PURE, FRESH)
    if name == "FLOAD":
        return Meaning(op, effects | DEMANDS * (mode == "tab.meta"), field_access(mode, type_))
    if name == "FREF":
        return Meaning(op, effects, Step(0))
    if op is ops.OFFSET:
        return Meaning(op, effects, _KEYED, counts=name == "AREF")
    if name == "XLOAD" and "V" in mode:
        return Meaning(ops.BARRIER, effects | EVERYTHING)
    if op is ops.LOAD or op is ops.STORE:
        return Meaning(op, effects, _access(name, type_), counts=type_ not in ("num", "flt"))
    if op is ops.NEW:
        fields = ("type", "value") if name == "CNEWI" else ()
        return Meaning(op, effects, Shape(name, fields, prefilled=True))
    if name == "CONV" and mode == "num.int":
        return Meaning(ops.SIGNED_TO_FLOAT, effects, TYPE_NAMED[type_])
    # Before there was `ALEN`, this call stood for it.
    return Meaning(op, effects | DEMANDS * (mode == "lj_tab_len"))


def _access(name: str, type_: str) -> Access:
    if name[0] in _SPACES:
        return Access(_SPACES[name[0]], TYPE_NAMED[type_])
    is_cut = name == "XSTORE" and type_ in _TRUNCATED
    return Access(RAW, (_TRUNCATED if is_cut else TYPE_NAMED)[type_], _SIZES.get(type_))


def field_access(field: str, type_: str) -> Access:
    if field in _SETTABLE:
        return Access(field_space(field), TYPE_NAMED[type_])
    return Access(RAW, TYPE_NAMED[type_], None)
