"""Turn the note that declares a variable's slot into notes of its values."""

import re
from collections.abc import Mapping
from typing import Final

MAX_TYPE_CHAIN: Final = 100
"""How many typedefs and qualifiers are followed to find a variable's size."""

_EMPTY: Final = re.compile(r"!DIExpression\s*\(\s*\)")
_SIZE: Final = re.compile(r"[(,]\s*size:\s*(\d{1,20})")
_TYPE: Final = re.compile(r"[(,]\s*(?:type|baseType):\s*(!\d+)")


def value_expression(
    metadata: Mapping[str, str], variable: str, expression: str, fragment: tuple[int, int] | None
) -> str | None:
    """None if no expression would be both valid and true, so that the note is better left out."""
    if not _EMPTY.fullmatch(metadata.get(expression, expression).strip()):
        return None
    if fragment is None:
        return expression
    offset, size, whole = fragment[0] * 8, fragment[1] * 8, _size_of(metadata, variable)
    if size == whole and offset == 0:
        return expression
    if size == 0 or offset < 0 or (whole is not None and offset + size > whole):
        return None
    return f"!DIExpression(DW_OP_LLVM_fragment, {offset}, {size})"


def _size_of(metadata: Mapping[str, str], node: str) -> int | None:
    for _ in range(MAX_TYPE_CHAIN):
        text = re.sub(r'"[^"]*"', "", metadata.get(node, node))
        if (size := _SIZE.search(text)) and int(size[1]):
            return int(size[1])
        if (inner := _TYPE.search(text)) is None:
            break
        node = inner[1]
    return None
