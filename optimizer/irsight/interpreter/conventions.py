"""What the IR leaves to each language."""

import re
from typing import Final, NoReturn

from ..ir.types import BOOL
from ..ir.values import Const, Var, wrap
from .values import Array, Datum, Object, ThrowError

_NAMED: Final = {"true": True, "false": False, "null": None}
_INTEGER: Final = re.compile(r"[+-]?[0-9]+")


class Conventions:
    """Those of a dynamic language. One that differs overrides what it must."""

    def constant(self, const: Const) -> Datum:
        return bool(const.value) if const.type is BOOL else const.value

    def argument(self, text: str, parameter: Var) -> Datum:
        """The value of a command-line argument. Raises `ValueError`, which says why it has none."""
        if text in _NAMED:
            return _NAMED[text]
        try:
            number = int(text) if _INTEGER.fullmatch(text) else float(text)
        except ValueError:
            raise ValueError(f"`{text}` is not a number, `true`, `false` or `null`") from None
        if isinstance(number, float):
            return number
        if not -(1 << 63) <= number < 1 << 64:
            raise ValueError(f"`{text}` does not fit in 64 bits")
        return wrap(number, 64)

    def show(self, value: Datum) -> str:
        if isinstance(value, Object):
            return value.shape
        if isinstance(value, Array):
            return "array"
        return "null" if value is None else repr(value).lower()

    def divide_by_zero(self) -> NoReturn:
        raise ThrowError(0)
