"""A new variable that is written and read at given places, in SSA text or in registers."""

from collections.abc import Iterable

from ..analysis.dominators import Dominators, Writes
from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.editor import Editor
from ..ir.types import Type
from ..ir.values import Value, Var, poison, undef


class Register:
    """Where registers are reassigned, a variable is one more of them."""

    def __init__(self, editor: Editor, type_: Type, *name: str) -> None:
        self._editor = editor
        self._register = editor.fresh(type_, *name)

    def write(self, at: Instr, value: Value) -> None:
        self._editor.compute(ops.MOVE, [value], self.read(at), before=at)

    def read(self, at: Instr) -> Var:
        return Var(self._register.name, self._register.type)

    def finish(self) -> list[Instr]:
        return []


class SsaVariable:
    """Must be written and read in reverse postorder. A phi is made only where one is read."""

    def __init__(
        self,
        editor: Editor,
        dominators: Dominators,
        writers: Iterable[Block],
        type_: Type,
        *name: str,
    ) -> None:
        self._editor = editor
        self._dominators = dominators
        self._writes = Writes(dominators, writers)
        self._type = type_
        self._name = name
        self._latest: dict[Block, Value] = {}
        self._phis: dict[Block, Instr] = {}
        self._unfinished: list[Instr] = []

    def write(self, at: Instr, value: Value) -> None:
        self._latest[at.block] = value

    def read(self, at: Instr) -> Value:
        return self._editor.current(self._so_far(at.block))

    def finish(self) -> list[Instr]:
        """Give the phis their operands, and return those that turn out to be needed."""
        editor, rank = self._editor, self._dominators.rank
        for phi in self._unfinished:  # Grows as it goes.
            ends = (self._so_far(p) if p in rank else poison(self._type) for p in phi.blocks)
            editor.set_args(phi, list(ends))
        for phi in reversed(self._unfinished):
            distinct = set(phi.args) - {phi.results[0]}
            if len(distinct) == 1 and all(pred in rank for pred in phi.blocks):
                editor.replace(phi, distinct.pop())
        return [phi for phi in self._unfinished if not phi.deleted]

    def _so_far(self, block: Block) -> Value:
        if block not in self._latest and block not in self._writes.joins:
            site = self._writes.above(block)
            if site is None:
                return undef(self._type)
            block = site
        if block in self._latest:
            return self._latest[block]
        if block not in self._phis:
            phi = self._editor.insert_phi(block, self._editor.fresh(self._type, *self._name))
            self._phis[block] = phi
            self._unfinished.append(phi)
        return self._phis[block].results[0]
