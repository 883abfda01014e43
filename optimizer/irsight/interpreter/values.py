"""What a running program computes with, and the two ways in which an instruction can fail."""

from typing import Any, Final

from ..ir.values import Const

type Datum = Any
"""An `int`, `float`, `bool`, a `str` of one character, `None` for null, or a class below."""
type Key = str | Const
type Registers = dict[Key, Datum]
"""Also holds the function's constants, so that reading any operand is one look-up."""


class Object:
    __slots__ = ("fields", "shape")

    def __init__(self, shape: str, fields: dict[str, Datum]) -> None:
        self.shape = shape
        self.fields = fields
        """By the name of their space in the IR."""


class Array:
    __slots__ = ("items",)

    def __init__(self, items: list[Datum]) -> None:
        self.items = items


class Allocation:
    """An element that is not yet written is None. Freed memory has no elements."""

    __slots__ = ("items",)

    def __init__(self, items: list[Datum]) -> None:
        self.items = items


class Pointer:
    __slots__ = ("allocation", "offset")

    def __init__(self, allocation: Allocation, offset: int) -> None:
        self.allocation = allocation
        self.offset = offset


class Undefined:
    """It may only be copied."""


class FaultError(Exception):
    """The program did what it must not. No handler can catch this."""


class ThrowError(Exception):
    def __init__(self, value: Datum) -> None:
        self.value = value


_KINDS: Final = {
    int: "an integer",
    float: "a float",
    bool: "a boolean",
    type(None): "null",
    Object: "an object",
    Array: "an array",
    str: "a character",
    Pointer: "a pointer",
    Undefined: "an undefined value",
}


def wrong_kind(needed: type, *operands: Datum) -> FaultError:
    """Blames the first of `operands` that is not of the `needed` kind."""
    found = next(kind for kind in map(type, operands) if kind is not needed)
    return FaultError(f"expected {_KINDS[needed]}, found {_KINDS[found]}")
