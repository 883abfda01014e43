"""Write removed instructions and sink tags back into a dump.

Nothing is renumbered, since LuaJIT leaves gaps too. Machine code and the registers of other lines
stay as they were printed.
"""

from collections.abc import Iterator
from typing import Final

from ...ir import ops
from ...ir.code import Function, Instr
from ...ir.effects import DEFERRED
from ...ir.text import TextEdit, narrowed
from .lowering import object_at

_MARGIN: Final = len(" }+ ")
_REGISTER_COLUMN: Final = len(" {sink")
_MAX_DISTANCE: Final = 255
"""A sunk store names its allocation only if that is fewer references away than this."""


def edits(function: Function) -> Iterator[TextEdit]:
    if any(i.rewritten or (i.start < 0 and not i.implicit) for i in function.instructions()):
        raise ValueError("a dump cannot take a new or a changed instruction")
    for instr in function.statements:
        if not isinstance(instr, Instr):
            continue
        if instr.deleted:
            yield _removal(function.text, instr)
        elif instr.effects & DEFERRED and instr.syntax.parts["flag"] != "}":
            yield _tag(function.text, instr)


def _removal(text: str, instr: Instr) -> TextEdit:
    parts = instr.syntax.parts
    if comment := text[instr.end : parts.end("code")].lstrip():
        return TextEdit(instr.start, parts.end("code") - len(comment), "")
    return TextEdit(parts.start(), parts.end(), "")


def _tag(text: str, instr: Instr) -> TextEdit:
    parts = instr.syntax.parts
    start, end = parts.end("reference"), parts.start("code")
    has_registers = parts["register"] or end - start >= _MARGIN + _REGISTER_COLUMN
    register = f" {{{_owner(instr)}" if has_registers else ""
    return narrowed(text[start:end], f" {register}}}{parts['carried']:1} ", start)


def _owner(instr: Instr) -> str:
    if instr.op is not ops.STORE:
        return "sink"
    allocation = object_at(instr.args[1]).name
    distance = int(instr.syntax.parts["reference"]) - int(allocation)
    return allocation if distance < _MAX_DISTANCE else "sink"
