"""Space the operands as V8 does. The margin and the tables are left as they are."""

import re
from collections.abc import Iterator
from typing import Final

from ...ir.text import TextEdit
from .listing import Listing

_GAPS: Final = re.compile(
    r"""
      \[\d+:(?:"|0x).* | "[^"]*"
    | (?P<gap>\s*+,\s*+|\s++)
    """,
    re.VERBOSE | re.DOTALL,
)


def tidy(text: str) -> Iterator[TextEdit]:
    for parts, _, _, bytecode in Listing(text).lines:
        start = parts.start("code")
        for gap in _GAPS.finditer(text, start, start + bytecode.length) if bytecode else ():
            spaced = gap[0].strip() + " "
            if gap["gap"] and gap[0] != spaced:
                yield TextEdit(*gap.span(), spaced)
