"""Match the entries of phis, which name labels, with the edges into their blocks.

The text under one label can be several blocks, since `try` and whatever may throw end one. An edge
goes by the nearest label at or before its source.
"""

from collections.abc import Collection

from ...ir import ops
from ...ir.code import ALL_FIXED, Block, Function, Instr
from ...ir.values import Const, Value, Var
from ..shapes import Extent
from .statements import Line


def nearest_labels(function: Function) -> dict[Block, str]:
    """An entry of the function never goes by the label of the code above it."""
    labels, label = {}, ""
    for block in function.blocks:
        if _is_entered(block):
            label = block.name
        labels[block] = label
    return labels


def stray_blocks(function: Function) -> set[Block]:
    """The code without a label after a terminator, which nothing can reach."""
    strays: set[Block] = set()
    for above, block in zip(function.blocks, function.blocks[1:], strict=False):
        if not _is_entered(block) and (above in strays or not block.attached):
            strays.add(block)
    return strays


def _is_entered(block: Block) -> bool:
    return bool(block.name) or block.instrs[0].op is ops.ENTRY


def is_region_edge(source: Block) -> bool:
    """Whether the edge into a labelled block is one that the source's text does not name."""
    last = source.terminator
    return last.op not in ops.PLAIN_JUMPS and list(last.blocks) != [last.detail]


class PhiBinder:
    def __init__(self, function: Function, unsure: Collection[Block]) -> None:
        """Which edges lead to the `unsure` blocks depends on what may throw."""
        self._function = function
        self._unsure = unsure
        self._labels = nearest_labels(function)
        self._strays: set[Block] = function.syntax

    def bind(self, phi: Instr) -> None:
        """Give it one operand for each edge. Where an entry may be left out, it keeps its value."""
        line: Line = phi.syntax
        entries = self._entries(phi)
        preds = phi.blocks = phi.block.preds.copy()
        chosen: list[tuple[Value, Extent | None]] = []
        missing: dict[str, None] = {}
        for pred in preds:
            label = self._labels[pred]
            chosen.append(entries.get(label) or (Var(phi.results[0].name), None))
            if label not in entries and pred not in self._strays and not is_region_edge(pred):
                missing[label] = None
        phi.args = [value for value, _ in chosen]
        line.places = [place for _, place in chosen]
        is_complete = self._check_labels(phi)
        for label in missing if is_complete else ():
            source = f"`{label}`" if label else "the code without a label that leads here"
            line.complain(None, f"this phi needs an entry for {source}")
        if phi.block.anchored:
            self._function.reshapable = False
        if any(map(is_region_edge, preds)):
            # One entry stands for several edges, so no one of them can change alone.
            phi.fixed = ALL_FIXED

    def _entries(self, phi: Instr) -> dict[str, tuple[Value, Extent]]:
        line: Line = phi.syntax
        entries: dict[str, tuple[Value, Extent]] = {}
        for name, value, place in zip(line.form.names, phi.args, line.form.operands, strict=True):
            label = line.text(name)
            first, _ = entries.setdefault(label, (value, place))
            if first is not value and (isinstance(value, Const) or first.name != value.name):
                line.complain(place, f"this phi has different values for `{label}`")
        return entries

    def _check_labels(self, phi: Instr) -> bool:
        line: Line = phi.syntax
        sources = {self._labels[pred] for pred in phi.blocks}
        extra = [name for name in line.form.names if line.text(name) not in sources]
        for name in extra:
            if phi.block in self._unsure:
                self._function.advisable = False  # No fix would know of the entry's operand.
            else:
                line.complain(name, f"`{line.text(name)}` is not a predecessor of this block")
        return not extra or phi.block in self._unsure
