"""Turn an edited function into the fewest changes to its text.

The statements that are still in their old order stay where they are, and change only where they
must. The rest are cut out and written after the last statement that stays. A comment stays when its
statement goes, and travels with one that moves.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Final

from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.editor import Editor
from ..ir.lazy import Lazy
from ..ir.sequences import in_both_orders
from ..ir.text import LINE_END, TextEdit, line_start
from .base import Format

type Statement = Instr | Block
_BLANKS: Final = re.compile(r"[^\S\r\n]*")


class Writer(Lazy, ABC):
    """A format says how one statement reads; this places it."""

    spaces_blocks = False
    """Whether a new label has an empty line above it."""

    def __init__(self, format_: Format, function: Function) -> None:
        super().__init__()
        self.function = function
        self._format = format_
        self._text = function.text
        self._line_tail = re.compile(
            rf"[^\S\r\n]*({re.escape(format_.line_comment)}[^\r\n]*)?(\r\n?|\n|\Z)"
        )

    @abstractmethod
    def statement(self, instr: Instr) -> str:
        """How `instr` reads now. Unless it is new or `rewritten`, its old spelling is kept."""

    @abstractmethod
    def label(self, block: Block) -> str:
        """The label of a block that has a name."""

    def named_blocks(self, instr: Instr) -> Iterator[Block]:
        """The blocks whose labels the text of `instr` holds."""
        yield from instr.blocks

    def has_label(self, block: Block) -> bool:
        return bool(block.name)

    def body(self, block: Block) -> list[Instr]:
        """The instructions of a block, in the order in which they are to be written."""
        return block.instrs

    def edits(self) -> list[TextEdit]:
        layout = self._layout()
        old = {statement: index for index, statement in enumerate(self.function.statements)}
        unmoved = (s for s in layout if s in old and not (isinstance(s, Instr) and s.moved))
        staying = set(in_both_orders({statement: old[statement] for statement in unmoved}))
        edits: list[TextEdit] = []
        anchor: Statement = self.function.header
        arriving: list[Statement] = []
        for statement in layout:
            if statement not in staying:
                arriving.append(statement)
                continue
            if arriving:
                edits.append(self._insertion(anchor, arriving))
            anchor, arriving = statement, []
            edits += self._update(statement)
        if arriving:
            edits.append(self._insertion(anchor, arriving))
        written = set(layout)
        edits += [self._removal(s, moves=s in written) for s in old if s not in staying]
        return edits

    def _layout(self) -> list[Statement]:
        blocks = self.function.blocks
        bodies = [
            [i for i in self.body(block) if not i.implicit or self._must_be_written(i, following)]
            for block, following in zip(blocks, [*blocks[1:], None], strict=True)
        ]
        if not all(block.name for block in blocks):
            editor = Editor(self.function)
            for instr in (instr for body in bodies for instr in body if instr.blocks):
                for target in self.named_blocks(instr):
                    target.name = target.name or editor.fresh_name(*target.purpose)
        layout: list[Statement] = []
        for block, body in zip(blocks, bodies, strict=True):
            layout += [block, *body] if self.has_label(block) else body
        return layout

    @staticmethod
    def _must_be_written(implicit: Instr, following: Block | None) -> bool:
        if implicit.op is ops.JUMP:
            return implicit.blocks[0] is not following
        return implicit.op is ops.RETURN and following is not None

    def _rendered(self, statement: Statement) -> str:
        return self.label(statement) if isinstance(statement, Block) else self.statement(statement)

    def _update(self, statement: Statement) -> list[TextEdit]:
        old, new = self._text[statement.start : statement.end], self._rendered(statement)
        if old == new:
            return []
        return [TextEdit(statement.start, statement.end, self._lost_comments(statement, new) + new)]

    def _insertion(self, anchor: Statement, statements: list[Statement]) -> TextEdit:
        newline = self._newline(anchor)
        lines = []
        for statement in statements:
            text = self._rendered(statement)
            if statement.start >= 0:
                text = self._lost_comments(statement, text) + text + self._trailer(statement)
            if isinstance(statement, Block):
                is_spaced = self.spaces_blocks and statement is not self.function.blocks[0]
                lines += ["", text] if is_spaced else [text]
            else:
                lines.append(self._indentation(anchor) + text)
        text = "".join(newline + line for line in lines)
        if tail := self._line_tail.match(self._text, anchor.end):
            return TextEdit(tail.start(2), tail.start(2), text)
        return TextEdit(anchor.end, anchor.end, text + newline)

    def _removal(self, statement: Statement, *, moves: bool) -> TextEdit:
        text, start, end = self._text, statement.start, statement.end
        kept = "" if moves else self._lost_comments(statement, "")
        tail = self._line_tail.match(text, end)
        if tail is None:
            return TextEdit(start, _blanks_end(text, end), kept)
        if tail[1] and not moves:
            return TextEdit(start, tail.start(1), kept)
        first = line_start(text, start)
        if kept or _blanks_end(text, first) < start:
            return TextEdit(start, tail.start(2), kept.rstrip())
        return TextEdit(first, tail.end(), "")

    def _lost_comments(self, statement: Statement, new: str) -> str:
        """The comments inside a statement, each on a line, unless its `new` text has them."""
        spans = self._format.comments(self._text, statement.start, statement.end)
        comments = [self._text[start:end] for start, end in spans]
        if not comments:
            return ""
        for start, end in self._format.comments(new):
            if new[start:end] in comments:
                comments.remove(new[start:end])
        line_break = self._newline(statement) + self._indentation(statement)
        return "".join(comment + line_break for comment in comments)

    def _trailer(self, statement: Statement) -> str:
        """The comment after a statement, with the space before it."""
        tail = self._line_tail.match(self._text, statement.end)
        return self._text[statement.end : tail.end(1)] if tail and tail[1] else ""

    def _newline(self, near: Statement) -> str:
        found = LINE_END.search(self._text, near.end) or LINE_END.search(self._text)
        return found[0] if found else "\n"

    def _indentation(self, near: Statement) -> str:
        if isinstance(near, Block) or near is self.function.header:
            near = next((s for s in self.function.statements if isinstance(s, Instr)), near)
        first = line_start(self._text, near.start)
        starts_line = _blanks_end(self._text, first) == near.start
        return self._text[first : near.start] if starts_line and near.start else "  "


def _blanks_end(text: str, offset: int) -> int:
    blanks = _BLANKS.match(text, offset)
    assert blanks is not None
    return blanks.end()
