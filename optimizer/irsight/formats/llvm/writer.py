"""Write an edited function, keeping the spelling of all that has not changed."""

from collections.abc import Mapping
from itertools import pairwise

from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.editor import Editor
from ...ir.text import Span, TextEdit, apply_edits
from ...ir.values import Const, Value, Var
from ..base import Format
from ..writer import Writer
from .constants import spelling
from .debug import value_expression
from .lexical import BLANKS, canonical, is_numbered
from .numbering import Names, consecutive, numbered, with_gaps
from .printer import Printer
from .source import Source, Written, targets
from .structure import leads_block
from .types import Types


class LlvmWriter(Writer):
    spaces_blocks = True

    def __init__(
        self,
        format_: Format,
        function: Function,
        types: Types,
        metadata: Mapping[str, str],
        names: Names | None = None,
    ) -> None:
        """Without `names`, the numbering stays consecutive if it was, and else as it is."""
        super().__init__(format_, function)
        self._types, self._metadata = types, metadata
        self._source: Source = function.syntax
        self._editor = Editor(function)
        self._bodies = {block: self._ordered(block) for block in function.blocks}
        if names is None:
            locals_ = numbered(function, self._bodies)
            is_consecutive = self._source.is_consecutive
            names = consecutive(locals_) if is_consecutive else with_gaps(locals_, self._editor)
        self._names = names

    def edits(self) -> list[TextEdit]:
        parameters = zip(self.function.params, self._source.parameters, strict=True)
        renamed = [(self._names[p], span) for p, span in parameters if p in self._names]
        header = [TextEdit(*span, " " * (span.start == span.end) + name) for name, span in renamed]
        return header + super().edits()

    def body(self, block: Block) -> list[Instr]:
        return self._bodies[block]

    def has_label(self, block: Block) -> bool:
        return block.start >= 0 or not is_numbered(self._name(block))

    def label(self, block: Block) -> str:
        if block.start >= 0 and block not in self._names:
            return self.function.text[block.start : block.end]
        return self._name(block)[1:] + ":"

    def statement(self, instr: Instr) -> str:
        written = None if instr.syntax is None else Written(*instr.syntax)
        if written is None or instr.rewritten or self._has_other_shape(instr, written):
            return self._printed(instr, written)
        text = self.function.text[written.start : written.end]
        edits = self._result_edits(instr, written)
        if instr.op is ops.PHI and len(instr.args) != len(written.template.args):
            first, last = (written.span(written.template.marks[m]).end for m in ("type", "last"))
            edits.append(TextEdit(first, last, f" {self._printer().entries(instr)}".rstrip()))
        else:
            edits += self._operand_edits(instr, written)
        for flag in written.template.flags - instr.flags:
            edits.append(_without(written, written.template.flag_spans[flag]))
        if instr.op is ops.DEBUG and instr.detail is not written.template.detail:
            edits += self._note_edits(instr, written) or ()
        return apply_edits(text, edits) if edits else text

    def _name(self, local: Value | Block) -> str:
        if isinstance(local, Const):
            return spelling(local)
        assert isinstance(local, Var | Block)
        return self._names.get(local, local.name)

    def _printer(self) -> Printer:
        return Printer(self._types, self._editor, self._name)

    def _ordered(self, block: Block) -> list[Instr]:
        """A pad stays right after the phis, and a note that cannot be written is left out."""
        body = [i for i in block.instrs if i.op is not ops.DEBUG or self._can_be_written(i)]
        if block.anchored and (pad := next(filter(leads_block, body), None)):
            if pad.blocks:  # A `catchswitch` shares its block with phis alone.
                return [instr for instr in body if instr.op is not ops.DEBUG]
            others = [instr for instr in body if instr.op is not ops.PHI and instr is not pad]
            return [*(instr for instr in body if instr.op is ops.PHI), pad, *others]
        if self.function.problems or all(
            a.op is ops.PHI or b.op is not ops.PHI for a, b in pairwise(body)
        ):
            return body
        return sorted(body, key=lambda instr: instr.op is not ops.PHI)

    def _can_be_written(self, note: Instr) -> bool:
        written = Written(*note.syntax)
        return note.detail is written.template.detail or self._note_edits(note, written) is not None

    def _note_edits(self, note: Instr, written: Written) -> list[TextEdit] | None:
        """From a declaration to a value."""
        if note.detail.declares or "name" not in written.template.marks:
            return []
        name, variable, expression = (
            written.span(written.template.marks[mark])
            for mark in ("name", "variable", "expression")
        )
        code = "".join(written.parts)
        old = (code[slice(*variable)], code[slice(*expression)])
        new = value_expression(self._metadata, *old, note.detail.fragment)
        if new is None:
            return None
        return [TextEdit(name.end - len("declare"), name.end, "value"), TextEdit(*expression, new)]

    @staticmethod
    def _has_other_shape(instr: Instr, written: Written) -> bool:
        template = written.template
        is_jump = instr.op in ops.PLAIN_JUMPS
        return is_jump and (len(instr.blocks), len(instr.args)) != (
            len(template.labels),
            len(template.args),
        )

    def _printed(self, instr: Instr, written: Written | None) -> str:
        near = instr if instr.start >= 0 else self.function.header
        text = (self._newline(near) + self._indentation(near)).join(self._printer().lines(instr))
        if written is None:
            return text
        template, code = written.template, "".join(written.parts)
        kept = [template.marks["!dbg"]] if "!dbg" in template.marks else []
        if instr.op in ops.PLAIN_JUMPS:
            kept += [
                span for flag, span in template.flag_spans.items() if flag.startswith("!llvm.loop ")
            ]
        return ", ".join([text, *(code[slice(*written.span(span))] for span in kept)])

    def _result_edits(self, instr: Instr, written: Written) -> list[TextEdit]:
        if instr.result is None:
            return []
        name = self._names.get(instr.result, instr.result.name)
        if not written.template.is_named:
            return [] if is_numbered(name) else [TextEdit(0, 0, f"{name} = ")]
        old = written.parts[1]
        return [] if name == old or name == canonical(old) else [TextEdit(0, len(old), name)]

    def _operand_edits(self, instr: Instr, written: Written) -> list[TextEdit]:
        template, parts = written.template, written.parts
        holes = {position: hole for position, hole, _ in template.locals}
        edits = []
        for position, (arg, old) in enumerate(zip(instr.args, template.args, strict=True)):
            if position not in holes and arg is old:
                continue
            name = self._name(arg)
            is_alike = position in holes and name in (was := parts[holes[position]], canonical(was))
            # After renumbering, a note's new value can have the name that its old one had.
            if is_alike and (instr.op is not ops.DEBUG or arg.type is old.type):
                continue
            text = f"{arg.type} {name}" if instr.op is ops.DEBUG else name
            edits.append(TextEdit(*written.span(template.operand_spans[position]), text))
        for block, hole in zip(targets(instr, template), template.labels, strict=True):
            if (name := self._name(block)) not in (parts[hole], canonical(parts[hole])):
                edits.append(TextEdit(*written.hole(hole), name))
        return edits


def _without(written: Written, flag: Span) -> TextEdit:
    """A word goes with the blanks before it, and an attachment with its comma too."""
    start, end = written.span(flag)
    before = "".join(written.parts)[:start].rstrip(BLANKS)
    return TextEdit(len(before.removesuffix(",")), end, "")
