"""What a fix needs outside its function: declarations, and new numbers in `blockaddress`."""

import re
from collections.abc import Collection, Mapping
from typing import Final

from ...ir.text import LINE_END, TextEdit, apply_edits
from .lexical import BLOCK_ADDRESS, canonical, masked

_POINTER: Final = r"\.p(\d+)(i8)?"
_BULK: Final = re.compile(rf"@llvm\.mem(?:set|cpy){_POINTER}(?:{_POINTER})?\.(i\d+)")
_DEBUG_VALUE: Final = "@llvm.dbg.value"


def with_declarations(text: str, names: Collection[str]) -> str:
    """A function's text, followed by a declaration of each intrinsic that the writer may call."""
    line_end = LINE_END.search(text)
    newline = line_end[0] if line_end else "\n"
    lines = [f"declare void {name}({p})" for name in sorted(names) if (p := _parameters(name))]
    if not lines:
        return text
    gap = newline if text.endswith(("\n", "\r")) else newline * 2
    return text + gap + newline.join(lines) + newline


def _parameters(name: str) -> str | None:
    if name == _DEBUG_VALUE:
        return "metadata, metadata, metadata"
    if (bulk := _BULK.fullmatch(name)) is None:
        return None
    second = "i8" if bulk[3] is None else _pointer(bulk[3], bulk[4])
    return f"{_pointer(bulk[1], bulk[2])}, {second}, {bulk[5]}, i1"


def _pointer(space: str, pointee: str | None) -> str:
    suffix = "" if space == "0" else f" addrspace({space})"
    return f"{pointee}{suffix}*" if pointee else f"ptr{suffix}"


def with_block_addresses(text: str, labels: Mapping[tuple[str, str], str]) -> str:
    """`labels` has the new label for a function and an old label."""
    if "blockaddress" not in text:
        return text
    code, skeleton = masked(text)
    edits = []
    for found in BLOCK_ADDRESS.finditer(skeleton):
        function, label = (canonical(code[slice(*found.span(group))]) for group in (1, 2))
        if (function, label) in labels:
            edits.append(TextEdit(*found.span(2), labels[function, label]))
    return apply_edits(text, edits)
