"""What LLVM knows of its intrinsics, whether or not the file declares it."""

import re
from collections.abc import Sequence
from typing import Final

from .attributes import Attributes

_RETURNS: Final = {"nounwind": "", "willreturn": ""}
_PURE: Final = {**_RETURNS, "memory": "none", "speculatable": ""}
_HIDDEN: Final = {**_RETURNS, "memory": "inaccessiblemem: readwrite"}

_KNOWN: Final[Sequence[tuple[str, Attributes]]] = (
    (
        r"f?abs|[su](min|max|cmp)|(min|max)(num|imum|imumnum)|fma|fmuladd|sqrt|sin|cos|tan|powi?"
        r"|(exp|log)(2|10)?|floor|ceil|trunc|l*rint|nearbyint|l*round|roundeven|copysign|ldexp|frexp"
        r"|bswap|bitreverse|ctpop|ct[lt]z|fsh[lr]|[su](add|sub|mul)\.with\.overflow|is\.fpclass"
        r"|[su](add|sub|shl)\.sat|fpto[su]i\.sat|vector\.reduce|ptrmask",
        _PURE,
    ),
    (r"expect|donothing", {**_RETURNS, "memory": "none"}),
    (r"assume|sideeffect|experimental\.noalias\.scope\.decl", _HIDDEN),
)


def implied_attributes(name: str) -> Attributes:
    if name.startswith("@llvm."):
        for pattern, attributes in _KNOWN:
            if re.match(rf"@llvm\.(?:{pattern})(?:\.|$)", name):
                return attributes
    return {}
