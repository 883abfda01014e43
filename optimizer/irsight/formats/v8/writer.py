"""Write changed and removed moves, and changed operands, back into a listing.

Nothing is renumbered: an offset is a label from then on. The bytes of a changed line would be
stale, so they become `..`. A removed move hands its source position to the next instruction. Its
line stays, as a bare label, if something jumps there or the position has nowhere else to go.
"""

import re
from collections.abc import Iterator
from typing import Final

from ...ir.code import Function, Instr
from ...ir.text import TextEdit, apply_edits, narrowed
from .bytecode import ACCUMULATOR
from .listing import Line, Listing
from .opcodes import SIGNATURES
from .reader import Source

_SHORT_STAR: Final = re.compile(r"\bStar\d")
_WIDTHS: Final = {1: "", 2: ".Wide", 4: ".ExtraWide"}
# The registers that every version can encode in one byte, and in two.
_NARROW_REGISTERS: Final = 122
_WIDE_REGISTERS: Final = 32_762


class Writer:
    """The common writer places whole statements, but here a label and bytes share their line."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._text = function.text
        self._listing: Listing = function.syntax
        self._has_short_stars = self._listing.is_printed or bool(_SHORT_STAR.search(self._text))
        self._written = [s for s in function.statements if isinstance(s, Instr)]
        # Without any address, the program's output would be taken for code. So one must stay.
        printed = [instr for instr in self._written if instr.syntax.line.parts["address"]]
        is_erased = printed and all(instr.deleted for instr in printed)
        self._last_printed: Line | None = printed[-1].syntax.line if is_erased else None
        # A line without an offset is in the `try` of the last line that has one, so that must stay.
        self._bounds_a_try = bool(self._listing.handlers) and any(
            line.offset is None for line in self._listing.lines
        )

    def edits(self) -> list[TextEdit]:
        written = self._written.copy()
        staying = [instr for instr in written if not instr.deleted]
        if staying != [instr for instr in self._function.instructions() if not instr.implicit]:
            raise ValueError("a listing cannot take a new or a moved instruction")
        edits: list[TextEdit] = []
        heir: Line | None = None  # The next instruction that stays, if it can take a position.
        for line in reversed(self._listing.lines):
            position = line.parts["position"]
            instr = written.pop() if line.bytecode else None
            if instr is not None and not instr.deleted:
                edits += self._update(instr)
                heir = line
            elif instr is not None:
                if position and heir:
                    edits.append(self._handover(line, heir))
                edits.append(self._removal(instr, keep_position=bool(position and not heir)))
            if position or line.label in self._listing.targets:
                heir = None
        return edits

    def _update(self, instr: Instr) -> Iterator[TextEdit]:
        source: Source = instr.syntax
        code = self._move(instr) if source.bytecode.is_move else self._renamed(instr)
        if code is None:
            return
        parts = source.line.parts
        if parts["bytes"]:
            yield TextEdit(*parts.span("bytes"), "..".ljust(len(parts["bytes"])))
        yield narrowed(self._text[instr.start : instr.end], code, instr.start)

    def _move(self, instr: Instr) -> str | None:
        access = instr.syntax.access
        origin, target = instr.args[0].name, instr.results[0].name
        if (origin, target) == (*access.reads, *access.writes):
            return None
        width = _WIDTHS[max(_scale_for(origin), _scale_for(target))]
        if target == ACCUMULATOR:
            return f"Ldar{width} {origin}"
        if origin != ACCUMULATOR:
            return f"Mov{width} {origin}, {target}"
        short = f"Star{target[1:]}"
        if self._has_short_stars and target[0] == "r" and short in SIGNATURES:
            return short
        return f"Star{width} {target}"

    def _renamed(self, instr: Instr) -> str | None:
        _, bytecode, access = instr.syntax
        code, scale = self._text[instr.start : instr.end], bytecode.scale
        edits = []
        operands = zip(instr.args, access.reads, access.spans, strict=False)
        for position, (arg, name, span) in enumerate(operands):
            # What sees the whole frame has other operands than its bytecode.
            if arg.name != name and instr.can_rename_arg(position):
                is_range = "-" in code[span.start : span.end]
                operand = f"{arg.name}-{arg.name}" if is_range else arg.name
                edits.append(TextEdit(span.start, span.end, operand))
                scale = max(scale, _scale_for(arg.name))
        if scale > bytecode.scale:
            start = len(bytecode.opcode)
            edits.append(TextEdit(start, start + len(_WIDTHS[bytecode.scale]), _WIDTHS[scale]))
        return apply_edits(code, edits) if edits else None

    def _handover(self, line: Line, heir: Line) -> TextEdit:
        """The position takes the place of as much of the heir's indentation as it needs."""
        position = self._text[line.parts.start() : line.parts.end("position")] + " "
        indentation = len(heir.parts[0]) - len(heir.parts[0].lstrip())
        start = heir.parts.start()
        return TextEdit(start, start + min(indentation, len(position)), position)

    def _removal(self, instr: Instr, *, keep_position: bool) -> TextEdit:
        text, line = self._text, instr.syntax.line
        parts = line.parts
        start, end = parts.start(), parts.end("code")
        comment = text[instr.end : end] if text[instr.end : end].strip() else ""
        margin = text[start : parts.start("bytes" if parts["bytes"] else "code")]
        if keep_position or self._is_needed(line):
            if parts["position"] and not keep_position:
                width = parts.end("position") - start
                margin = " " * width + margin[width:]
            return narrowed(text[start:end], margin.rstrip() + comment, start)
        if comment:
            indentation = len(margin) - len(margin.lstrip())
            return TextEdit(start + indentation, end - len(comment.lstrip()), "")
        return TextEdit(start, parts.end(), "")

    def _is_needed(self, line: Line) -> bool:
        """Whether its label must stay."""
        if line.label is None:
            return False
        is_named = line.offset is None or line.label in self._listing.targets
        return is_named or self._bounds_a_try or line is self._last_printed


def _scale_for(register: str) -> int:
    number = int(register[1:]) if register[1:].isdigit() else 0
    return 1 if number < _NARROW_REGISTERS else 2 if number < _WIDE_REGISTERS else 4
