"""Replace a slot of raw memory by one variable for each of its cells."""

from ..analysis.cache import Analyses
from ..analysis.contents import initial_value
from ..analysis.folding import repeated_byte, truth
from ..analysis.slots import Cell, Slot, Touch, size_of
from ..ir import ops, predicates
from ..ir.code import Block, Instr, real_users
from ..ir.details import RAW, Access, DebugNote, Step
from ..ir.editor import Editor
from ..ir.types import I8, Type
from ..ir.values import Value, poison
from .variables import Register, SsaVariable


def promote(editor: Editor, analyses: Analyses, slot: Slot) -> None:
    _Promotion(editor, analyses, slot).run()


class _Promotion:
    def __init__(self, editor: Editor, analyses: Analyses, slot: Slot) -> None:
        self._editor = editor
        self._analyses = analyses
        self._slot = slot
        self._name = slot.allocation.results[0].name.removesuffix(".addr")
        self._variables: dict[Cell, Register | SsaVariable] = {}

    def run(self) -> None:
        editor, slot, sequence = self._editor, self._slot, self._analyses.sequence
        touches = [touch for touch in slot.touches if touch.instr in sequence]
        if slot.handover is not None:
            touches.append(Touch(slot.handover, 0, size_of(slot.allocation) or 0, writes=False))
        touches.sort(key=lambda touch: sequence[touch.instr])
        self._make_variables(touches)
        handed: dict[Cell, Value] = {}
        for touch in touches:
            if touch.instr is slot.handover:
                handed = {cell: self._read(cell, cell.type, touch.instr) for cell in slot.cells}
            elif touch.writes:
                self._write(touch)
            elif touch.instr.op is ops.COPY:
                self._copy_out(touch)
            else:
                self._load(touch)
        for cell, variable in self._variables.items():
            for phi in variable.finish():
                self._describe(cell, phi.results[0], _first_ordinary(phi.block))
        for test in slot.null_tests:
            editor.replace(test, truth(test.detail == predicates.NE))
        leftovers = [touch.instr for touch in slot.touches if touch.instr.op is not ops.MOVE]
        for instr in (*leftovers, *slot.notes, *slot.markers):
            editor.delete(instr)
        for instr in reversed(slot.derived):
            if slot.handover is None or not real_users(instr.results[0]):
                editor.delete(instr)
        if slot.handover is None:
            editor.delete(slot.allocation)
        else:
            self._hand_over(slot.handover, handed)

    def _make_variables(self, touches: list[Touch]) -> None:
        """Only for the cells that are read."""
        editor, slot, allocation = self._editor, self._slot, self._slot.allocation
        writers = {
            cell: [allocation.block] for t in touches if not t.writes for cell in slot.cells_of(t)
        }
        for touch in touches:
            for cell in slot.cells_of(touch) if touch.writes else ():
                if cell in writers:
                    writers[cell].append(touch.instr.block)
        for cell, blocks in writers.items():
            name = (self._name, str(cell.offset)) if len(slot.cells) > 1 else (self._name,)
            if self._analyses.registers is not None:
                self._variables[cell] = Register(editor, cell.type, *name)
                continue
            variable = SsaVariable(editor, self._analyses.dominators, blocks, cell.type, *name)
            first = initial_value(allocation, RAW, cell.type)
            assert first is not None
            variable.write(allocation, first)
            self._variables[cell] = variable

    def _write(self, touch: Touch) -> None:
        instr = touch.instr
        for cell in self._slot.cells_of(touch):
            variable = self._variables.get(cell)
            # What nothing reads is worked out for a debugger only if that costs nothing.
            is_free = instr.op is ops.STORE and instr.detail.type is cell.type
            value = self._written(touch, cell) if variable or is_free else poison(cell.type)
            if value is not None:
                self._describe(cell, value, instr)
                if variable is not None:
                    variable.write(instr, value)

    def _written(self, touch: Touch, cell: Cell) -> Value | None:
        """None if the cell lies in the padding of a stored aggregate."""
        instr, inside = touch.instr, cell.offset - touch.offset
        if instr.op is ops.FILL:
            return instr.args[3] if cell.type is I8 else repeated_byte(instr.args[3], cell.type)
        if instr.op is ops.COPY:
            address = self._displaced(instr.args[2], inside, instr)
            return self._compute(ops.LOAD, [address], cell.type, instr, _unaligned(cell))
        value, stored = instr.args[0], instr.detail.type
        if stored.is_aggregate and stored is not cell.type:
            for offset, leaf, path in stored.leaves():
                if offset == inside:
                    member = self._compute(ops.EXTRACT, [value], leaf, instr, path)
                    return self._cast(member, leaf, cell.type, instr)
            return None
        return self._cast(value, stored, cell.type, instr)

    def _load(self, touch: Touch) -> None:
        load, loaded = touch.instr, touch.instr.detail.type
        cells = {cell.offset - touch.offset: cell for cell in self._slot.cells_of(touch)}
        if not loaded.is_aggregate or (0 in cells and cells[0].type is loaded):
            value = self._read(cells[0], loaded, load)
        else:
            value = poison(loaded)
            for offset, leaf, path in loaded.leaves():
                member = self._read(cells[offset], leaf, load)
                value = self._compute(ops.INSERT, [value, member], loaded, load, path)
        if self._analyses.registers is None:
            self._editor.replace(load, value)
        else:
            self._editor.become(load, ops.MOVE, [value])

    def _hand_over(self, escape: Instr, values: dict[Cell, Value]) -> None:
        """Allocate just before the escape, and store the cells that have been written."""
        editor, slot = self._editor, self._slot
        for instr in (slot.allocation, *slot.derived):
            if not instr.deleted:
                editor.move(instr, before=escape)
        stores = {touch.offset: touch.instr for touch in slot.touches if touch.writes}
        for cell, value in values.items():
            if (store := stores.get(cell.offset)) is not None:
                address = self._displaced(slot.allocation.results[0], cell.offset, escape)
                editor.insert(Instr(ops.STORE, [value, address], None, store.detail), before=escape)

    def _copy_out(self, touch: Touch) -> None:
        copy = touch.instr
        for cell in self._slot.cells_of(touch):
            address = self._displaced(copy.args[0], cell.offset - touch.offset, copy)
            args = [self._read(cell, cell.type, copy), address]
            self._editor.insert(Instr(ops.STORE, args, None, _unaligned(cell)), before=copy)

    def _read(self, cell: Cell, type_: Type, at: Instr) -> Value:
        return self._cast(self._variables[cell].read(at), cell.type, type_, at)

    def _cast(self, value: Value, source: Type, target: Type, at: Instr) -> Value:
        return (
            value if source is target else self._compute(ops.BITCAST, [value], target, at, target)
        )

    def _displaced(self, pointer: Value, offset: int, at: Instr) -> Value:
        return (
            self._compute(ops.OFFSET, [pointer], pointer.type, at, Step(offset))
            if offset
            else pointer
        )

    def _compute(
        self, op: ops.Op, args: list[Value], type_: Type, at: Instr, detail: object
    ) -> Value:
        result = self._editor.fresh(type_, self._name, op.name)
        return self._editor.compute(op, args, result, before=at, detail=detail)

    def _describe(self, cell: Cell, value: Value, before: Instr | None) -> None:
        """Tell a debugger where the variable is now."""
        is_whole = (
            cell.size == self._slot.allocation.detail.size
            or cell.type is self._slot.allocation.detail.type
        )
        for declaration in self._slot.notes:
            if before is not None:
                note = self._editor.clone(declaration, [value], None)
                note.detail = DebugNote(False, None if is_whole else (cell.offset, cell.size))
                self._editor.insert(note, before=before)


def _unaligned(cell: Cell) -> Access:
    return Access(RAW, cell.type, cell.size)


def _first_ordinary(block: Block) -> Instr | None:
    """A handler may begin with something that must come first, so it gets no notes."""
    return None if block.anchored else block.first_after_phis()
