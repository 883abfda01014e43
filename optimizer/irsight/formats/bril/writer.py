"""Print instructions. Whatever a statement shares with its old text keeps its spelling."""

from collections.abc import Iterator
from typing import Final

from ...ir import ops
from ...ir.code import Block, Instr
from ...ir.text import TextEdit, apply_edits
from ...ir.types import CHAR
from ...ir.values import Const, Value
from ..writer import Writer
from .lowering import operands
from .syntax import Statement
from .vocabulary import MEANINGS, SHADOW, literal, type_name

_OPCODES: Final = {
    (meaning.op, meaning.detail, CHAR in (meaning.operands or ())): opcode
    for opcode, meaning in MEANINGS.items()
}


class BrilWriter(Writer):
    def label(self, block: Block) -> str:
        if block.start >= 0:
            return self.function.text[block.start : block.end]
        return _label(block) + ":"

    def named_blocks(self, instr: Instr) -> Iterator[Block]:
        if instr.op is ops.ASSUME:
            yield instr.blocks[1]
        elif instr.op in ops.PLAIN_JUMPS:
            yield from instr.blocks

    def statement(self, instr: Instr) -> str:
        old: Statement | None = instr.syntax
        opcode, labels = _opcode(instr), [*map(_label, self.named_blocks(instr))]
        words = [] if opcode in ("get", "undef") else [arg.name for arg in instr.args]
        if old is None:
            return _target(instr) + _operation(opcode, words, labels)
        # A copy leaves the comments inside the statement to its original.
        text = self.function.text[old.start : old.end] if instr.start >= 0 else "".join(old.parts)
        if opcode == "phi":
            return text
        form, names = old.form, {}
        if form.target:
            names[form.target] = instr.results[0].name
        edits = []
        if opcode != old.opcode or len(words) != len(operands(old)):
            rest = _operation(opcode, words, labels)
            edits.append(TextEdit(old.span(form.opcode).start - old.start, len(text), rest))
        elif opcode != "const" or not _spells(old, instr.args[0]):
            names.update(zip((*operands(old), *form.labels), (*words, *labels), strict=True))
        for place, name in names.items():
            if name != old.name(place):
                start, end = old.span(place)
                edits.append(TextEdit(start - old.start, end - old.start, name))
        return apply_edits(text, edits) if edits else text


def _label(block: Block) -> str:
    """A block that a fix has named has no dot yet."""
    return "." + block.name.removeprefix(".")


def _opcode(instr: Instr) -> str:
    if instr.op is ops.MOVE:
        source = instr.args[0]
        if isinstance(source, Const):
            return "undef" if source.name == "undef" else "const"
        if instr.results[0].name.startswith(SHADOW):
            return "set"
        return "get" if source.name.startswith(SHADOW) else "id"
    if instr.syntax is not None and not instr.rewritten:
        return str(instr.syntax.opcode)
    return _OPCODES[instr.op, instr.detail, any(arg.type is CHAR for arg in instr.args[:1])]


def _spells(const: Statement, value: Value) -> bool:
    return literal(const.parts[const.form.words[0]], value.type) is value


def _target(instr: Instr) -> str:
    return "".join(f"{result.name}: {type_name(result.type)} = " for result in instr.results)


def _operation(opcode: str, words: list[str], labels: list[str]) -> str:
    return " ".join([opcode, *words, *labels]) + ";"
