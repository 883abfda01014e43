"""Comparisons, each as the set of outcomes for which it holds.

Negating, swapping and implying are then operations on bits.
"""

from typing import Final

# Two integers are equal, or one is less or greater when signed, and again when unsigned.
EQ: Final = 1
_LESS_BELOW: Final = 2
_LESS_ABOVE: Final = 4
_GREATER_BELOW: Final = 8
_GREATER_ABOVE: Final = 16
ALWAYS: Final = 31

NE: Final = ALWAYS ^ EQ
LT: Final = _LESS_BELOW | _LESS_ABOVE
GT: Final = _GREATER_BELOW | _GREATER_ABOVE
ULT: Final = _LESS_BELOW | _GREATER_BELOW
UGT: Final = _LESS_ABOVE | _GREATER_ABOVE
LE: Final = LT | EQ
GE: Final = GT | EQ
ULE: Final = ULT | EQ
UGE: Final = UGT | EQ

FLOAT_EQ: Final = 1
FLOAT_GT: Final = 2
FLOAT_LT: Final = 4
UNORDERED: Final = 8


def negated(predicate: int) -> int:
    return predicate ^ ALWAYS


def swapped(predicate: int) -> int:
    """The predicate that holds of (b, a) when `predicate` holds of (a, b)."""
    return (
        predicate & EQ
        | (predicate & _LESS_BELOW) << 3
        | (predicate & _LESS_ABOVE) << 1
        | (predicate & _GREATER_BELOW) >> 1
        | (predicate & _GREATER_ABOVE) >> 3
    )


def implies(known: int, predicate: int) -> bool:
    return not known & ~predicate


def integer_outcome(a: int, b: int, bits: int) -> int:
    if a == b:
        return EQ
    if bits == 1:  # Signed, `true` is -1.
        return _LESS_ABOVE if a else _GREATER_BELOW
    if (a < 0) == (b < 0):
        return _LESS_BELOW if a < b else _GREATER_ABOVE
    return _LESS_ABOVE if a < b else _GREATER_BELOW


def float_outcome(a: float, b: float) -> int:
    return FLOAT_EQ if a == b else FLOAT_LT if a < b else FLOAT_GT if a > b else UNORDERED
