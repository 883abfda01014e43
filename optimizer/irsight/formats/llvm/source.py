"""What the reader leaves in `syntax`, so that the text can be found again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...ir import ops
from ...ir.code import Block, Instr
from ...ir.text import Span
from ..shapes import Extent, Parts
from .meaning import FRAGILE
from .templates import Template


class Written(NamedTuple):
    """Where an instruction, or the one that it is a copy of, is written."""

    template: Template
    parts: Parts
    start: int
    end: int

    def span(self, in_template: Span) -> Span:
        """Counted from the start of the statement."""
        return self.template.locate(in_template, self.parts)

    def hole(self, index: int) -> Span:
        return Extent(index, 0, index, 0).span(self.parts)

    def in_function(self, span: Span) -> Span:
        return Span(self.start + span.start, self.start + span.end)


@dataclass(slots=True, eq=False, repr=False)
class Source:
    """Of a function."""

    parameters: list[Span] = field(default_factory=list)
    """The name of each; empty and after the parameter, if it has none."""
    is_consecutive: bool = True
    """No number is skipped, as LLVM before 18 demands."""
    is_whole: bool = True
    """Every statement could be read, so its blocks and their numbers are known."""


def operand_span(instr: Instr, position: int) -> Span:
    if instr.syntax is None:
        return instr.span
    written = Written(*instr.syntax)
    return written.in_function(written.span(written.template.operand_spans[position]))


def targets(instr: Instr, template: Template) -> Sequence[Block]:
    """The blocks that the text names. Those of a `callbr` are on the implicit step after it."""
    is_split = template.labels and not instr.blocks and instr.op is not ops.PHI
    return instr.block.succs if is_split and template.traits & FRAGILE else instr.blocks
