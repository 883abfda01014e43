"""Print instructions. Whatever a statement shares with its old text keeps its spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Final

from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.details import Item, Shape, Snapshot
from ...ir.editor import Editor
from ...ir.lazy import lazy
from ...ir.values import Const, Value
from ..base import Format
from ..writer import Writer
from .phis import is_region_edge, nearest_labels
from .statements import Line
from .tokens import TOKEN
from .vocabulary import ACC, BINARY, CONTROL, NAME, OPERATIONS, TESTS, literal, range_members

_MNEMONICS: Final[dict[tuple[ops.Op, object], str]] = {
    **{(meaning.op, meaning.detail): name for name, meaning in OPERATIONS.items()},
    **{(op, None): name for name, op in CONTROL.items()},
    **{(ops.BRANCH, predicate): f"br {name}" for name, predicate in TESTS.items()},
    (ops.TRY, False): "try catch",
    (ops.TRY, True): "try finally",
}


class JitIrWriter(Writer):
    def __init__(self, format_: Format, function: Function) -> None:
        super().__init__(format_, function)
        self._strays: set[Block] = function.syntax

    def label(self, block: Block) -> str:
        written = self.function.text[block.start : block.end]
        return written if written[:-1].rstrip() == block.name else f"{block.name}:"

    def named_blocks(self, instr: Instr) -> Iterator[Block]:
        if instr.op is ops.PHI:
            for source, arg in zip(instr.blocks, instr.args, strict=True):
                if self._needs_entry(instr, source, arg.name):
                    yield self._heads[source]
        else:
            yield from _targets(instr)

    def statement(self, instr: Instr) -> str:
        line: Line | None = instr.syntax
        text = self._printed(instr, _operands(instr))
        if line is None:
            return text
        return _spaced_like(line.statement, text)

    def _printed(self, instr: Instr, args: list[str]) -> str:
        op, line = instr.op, instr.syntax
        if op is ops.NOTE or op is ops.DEBUGGER or not self.function.advisable:
            return str(line.statement)
        if op is ops.ENTRY:
            return _listed("osr", [result.name for result in instr.results])
        target = instr.result.name if instr.result else ""
        if op is ops.MOVE:
            return _move(target, args[0], line)
        text = self._computation(instr, args)
        opcode = text.partition(" ")[0]
        was_long = line is not None and line.form.kind == "operation" and not instr.rewritten
        if opcode in BINARY and target == args[0] == ACC and not was_long:
            return f"{opcode} {args[1]}"
        return f"{target} = {text}" if target else text

    def _computation(self, instr: Instr, args: list[str]) -> str:
        op, detail = instr.op, instr.detail
        if op is ops.LOAD:
            return f"load {_place(detail.space, args)}"
        if op is ops.STORE:
            return f"store {_place(detail.space, args[1:])}, {args[0]}"
        if op is ops.FILL or op is ops.COPY:
            return _listed(op.name, args)
        if op is ops.NEW:
            braces = instr.syntax is not None and instr.syntax.code.endswith("}")
            return f"new {_object(detail, args, braces=braces)}"
        if op is ops.IS:
            return f"is {args[0]}, {detail}"
        if op is ops.CALL:
            return f"call {detail.callee}({', '.join(_with_ranges(args, instr.syntax))})"
        if op is ops.GUARD:
            return self._guard(detail, args, instr.syntax)
        if op is ops.PHI:
            return _listed(
                "phi", [f"[{label}: {arg}]" for label, arg in self._entries(instr, args)]
            )
        mnemonic = _MNEMONICS.get((op, None if op is ops.LEAVE else detail))
        if mnemonic is None:
            raise ValueError(f"JIT IR has no way to write `{op}`")
        return _listed(mnemonic, [*args, *(block.name for block in _targets(instr))])

    def _guard(self, snapshot: Snapshot, args: list[str], line: Line | None) -> str:
        # A sunk object hides any register of its name from the rest of the line.
        taken = set(args[1:])
        names = {
            sunk.name: "%" + self._editor.fresh_name(sunk.name) if sunk.name in taken else sunk.name
            for sunk in snapshot.objects
        }
        braced = _braced_objects(line)

        def spelt(items: Sequence[Item]) -> list[str]:
            return [names[item] if isinstance(item, str) else args[item] for item in items]

        objects = [
            f"{names[name]} = {_object(shape, spelt(items), braces=name in braced)}"
            for name, shape, items in snapshot.objects
        ]
        text = f"guard {args[0]} else {snapshot.callee}({', '.join(spelt(snapshot.items))})"
        return _listed(f"{text} with", objects) if objects else text

    # Phis

    def _entries(self, phi: Instr, args: list[str]) -> list[tuple[str, str]]:
        """One for each label, in the order they were written."""
        line: Line | None = phi.syntax
        written = line.texts(line.form.names) if line and line.form.kind == "phi" else []
        was_written = set(written)
        values: dict[str, str] = {}
        edges = sorted(zip(phi.blocks, args, strict=True), key=lambda e: e[0] in self._strays)
        for block, arg in edges:
            if self._needs_entry(phi, block, arg) or self._labels[block] in was_written:
                values.setdefault(self._labels[block], arg)
        order = [*written, *(label for label in values if label not in was_written)]
        return [(label, values[label]) for label in order if label in values]

    def _needs_entry(self, phi: Instr, source: Block, operand: str) -> bool:
        if source in self._strays:
            return False
        return not is_region_edge(source) or operand != phi.results[0].name

    @lazy
    def _heads(self) -> dict[Block, Block]:
        """For each block, the one that begins its run of text."""
        heads, head = {}, self.function.blocks[0]
        for block in self.function.blocks:
            head = heads[block] = head if block.attached and not block.name else block
        return heads

    @lazy
    def _labels(self) -> dict[Block, str]:
        """First asked for when every block that needs a label has one."""
        return nearest_labels(self.function)

    @lazy
    def _editor(self) -> Editor:
        return Editor(self.function)


def _targets(instr: Instr) -> Sequence[Block]:
    """The labels that a statement other than a phi names."""
    if instr.op is ops.LEAVE:
        return [instr.detail]
    if instr.op is ops.TRY:
        return instr.blocks[1:]
    return instr.blocks if instr.op in ops.PLAIN_JUMPS else ()


def _operands(instr: Instr) -> list[str]:
    """A literal that is still there keeps its spelling, such as `2e3`."""
    line: Line | None = instr.syntax
    if line is None or not any(isinstance(arg, Const) for arg in instr.args):
        return [arg.name for arg in instr.args]
    written = [line.text(place) for place in line.places]
    spellings: dict[Value | None, str] = {literal(word): word for word in written}
    in_place = chain(written, repeat(""))
    return [
        word if literal(word) is arg else spellings.get(arg, arg.name)
        for arg, word in zip(instr.args, in_place, strict=False)
    ]


def _listed(opening: str, items: Sequence[str]) -> str:
    return f"{opening} {', '.join(items)}" if items else opening


def _move(target: str, source: str, line: Line | None) -> str:
    form = line.form if line else None
    if line and form and form.words == ["mov"]:
        written = line.text(form.target) == ACC, line.text(form.operands[0]) == ACC
        if written == (target == ACC, source == ACC):
            return f"{target} = mov {source}"
    if source == ACC and (target != ACC or (form and form.kind == "star")):
        return f"star {target}"
    return f"ldar {source}" if target == ACC else f"{target} = mov {source}"


def _place(space: str, address: Sequence[str]) -> str:
    if len(address) == 2:
        return f"{address[0]}[{address[1]}]"
    return address[0] if address[0][0] == "$" else address[0] + space


def _object(shape: Shape | None, values: Sequence[str], *, braces: bool) -> str:
    if shape is None:
        return f"[{', '.join(values)}]"
    members = ", ".join(f"{name}: {v}" for name, v in zip(shape.fields, values, strict=True))
    return f"{shape.name} {{{members}}}" if members or braces else shape.name


def _braced_objects(line: Line | None) -> set[str]:
    """The sunk objects that are written with braces around nothing."""
    if line is None or not line.form.sunk:
        return set()
    words = TOKEN.findall(line.code)
    return {words[i - 3] for i in range(3, len(words)) if words[i : i + 2] == ["{", "}"]}


def _with_ranges(args: list[str], line: Line | None) -> list[str]:
    if line is None or not line.form.ranges:
        return args
    items, done = [], 0
    for position in range(len(line.form.operands)):
        ends = line.texts(line.form.ranges.get(position, ()))
        members = range_members(*ends) if ends else []
        passed = args[done : done + (len(members) or 1)]
        items += ["..".join(ends)] if ends and passed == members else passed
        done += len(passed)
    return items + args[done:]


def _spaced_like(old: str, new: str) -> str:
    """`new`, with the spacing of `old` as far as their tokens pair up."""
    if old == new:
        return new
    before, after = [*TOKEN.finditer(old)], [*TOKEN.finditer(new)]
    if [*map(_role, before)] == [*map(_role, after)]:
        pieces: list[str] = []
        done = 0
        for was, now in zip(before, after, strict=True):
            pieces += old[done : was.start()], now[0]
            done = was.end()
        if TOKEN.findall(text := "".join(pieces)) == pieces[1::2]:
            return text
    shared = 0
    while shared < min(len(before), len(after)) and before[shared][0] == after[shared][0]:
        shared += 1
    return old[: before[shared - 1].end()] + new[after[shared - 1].end() :] if shared else new


def _role(token: re.Match[str]) -> str:
    """Any word can take the place of another; punctuation stands only for itself."""
    return "" if NAME.match(token[0][-1]) else token[0]
