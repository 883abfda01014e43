"""What an operand can be: a constant, or one definition of a register."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from .types import ANY, BOOL, I64, INTEGER, REFERENCE, Type

if TYPE_CHECKING:
    from .code import Instr


class Value:
    __slots__ = ("name", "type")
    name: str
    type: Type

    def __repr__(self) -> str:
        return self.name


class Region(NamedTuple):
    """What is known of the memory that a global or an incoming pointer names."""

    distinct: bool = False
    """No pointer that is not derived from this one reaches the same memory."""
    readonly: bool = False
    extent: int = 0
    """Bytes that can be read without a fault."""
    align: int = 1


class Const(Value):
    """A constant. `value` is None for one that we do not compute with, known by its text."""

    __slots__ = ("base", "members", "offset", "region", "value")

    def __init__(self, type_: Type, name: str, value: int | float | None = None) -> None:
        self.type = type_
        self.name = name
        self.value = value
        self.region: Region | None = None
        """Set on the address of a global."""
        self.base: Const | None = None
        """Set on an address inside a global, `offset` bytes in if that is known."""
        self.offset: int | None = 0
        self.members: Callable[[int], Const] | None = None
        """Gives each field or element of an aggregate or vector, if they are known."""


class Var(Value):
    """One definition of a register. Several share a name where registers are reassigned."""

    __slots__ = ("definition", "pinned", "region", "users")
    definition: Instr

    def __init__(self, name: str, type_: Type = ANY) -> None:
        self.name = name
        self.type = type_
        self.users: dict[Instr, None] = {}
        self.pinned = False
        """The write itself can be observed: it is never removed, moved or renamed."""
        self.region: Region | None = None


def wrap(value: int, bits: int) -> int:
    """The canonical form of an integer: signed, except that a boolean is 0 or 1."""
    if bits == 1:
        return value & 1
    half = 1 << (bits - 1)
    return ((value + half) & (2 * half - 1)) - half


@cache
def _number(type_: Type, spelling: str, value: int | float | None) -> Const:
    return Const(type_, spelling, float(spelling) if value is None else value)


def int_const(type_: Type, value: int) -> Const:
    value = wrap(value, type_.bits)
    return _number(type_, ("false", "true")[value] if type_ is BOOL else str(value), value)


def float_const(type_: Type, value: float) -> Const:
    # Keyed by spelling alone: 0.0 equals -0.0, and a NaN does not equal itself.
    return _number(type_, repr(value), None)


@cache
def named_const(type_: Type, name: str) -> Const:
    return Const(type_, name)


def undef(type_: Type) -> Const:
    """What memory holds before it is written."""
    return named_const(type_, "undef")


def poison(type_: Type) -> Const:
    """A stand-in that no execution depends on."""
    return named_const(type_, "poison")


def null(type_: Type) -> Const:
    return named_const(type_, "null")


def int_of(value: Value) -> int | None:
    """The integer that a constant stands for."""
    return value.value if isinstance(value, Const) and isinstance(value.value, int) else None


def is_null(value: Value) -> bool:
    return isinstance(value, Const) and value.name == "null"


def integer_type(value: Value) -> Type:
    """Only the integers of a dynamic language have no type of their own."""
    return value.type if value.type.kind == INTEGER else I64


TRUE: Final = int_const(BOOL, 1)
FALSE: Final = int_const(BOOL, 0)
NULL: Final = null(REFERENCE)
UNSET: Final = Const(ANY, "unset")
"""What a register holds before its first write. It cannot be written as an operand."""
