"""How Bril reads its arguments, prints its values, and divides by zero."""

import math
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Final, NoReturn

from ..ir.types import ANY, BOOL, CHAR, F64, I64
from ..ir.values import Const, Var
from .conventions import Conventions
from .values import Datum, FaultError, Pointer, Undefined

_WANTED: Final = {
    I64: (int, "an integer"),
    BOOL: (bool, "`true` or `false`"),
    F64: (float, "a number"),
    CHAR: (str, "one character"),
}


class BrilConventions(Conventions):
    def constant(self, const: Const) -> Datum:
        if const.name == "undef":
            return Undefined()
        return chr(int(const.value or 0)) if const.type is CHAR else super().constant(const)

    def argument(self, text: str, parameter: Var) -> Datum:
        if parameter.type is ANY:
            return super().argument(text, parameter)
        if parameter.type not in _WANTED:
            raise ValueError(f"`{parameter.name}` is a `{parameter.type}`, which cannot be given")
        kind, wanted = _WANTED[parameter.type]
        try:
            value = kind(text) if kind in (float, str) else super().argument(text, parameter)
        except ValueError:
            value = None
        if type(value) is not kind or (kind is str and len(text) != 1):
            raise ValueError(f"`{parameter.name}` needs {wanted}, not `{text}`")
        return value

    def show(self, value: Datum) -> str:
        if isinstance(value, Undefined):
            raise FaultError("an undefined value cannot be printed")
        if isinstance(value, float):
            return _shown_float(value)
        if isinstance(value, Pointer):
            return "pointer"
        return value if isinstance(value, str) else super().show(value)

    def divide_by_zero(self) -> NoReturn:
        raise FaultError("division by zero")


def _shown_float(value: float) -> str:
    """As JavaScript would, which rounds a tie away from zero."""
    exact = Decimal(value)
    if not exact.is_finite():
        return str(exact)
    is_extreme = value != 0 and abs(math.log10(abs(value))) >= 10
    with localcontext(rounding=ROUND_HALF_UP):
        return format(exact, ".17e" if is_extreme else ".17f")
