"""The analyses of one function, each made when it is first asked for."""

from __future__ import annotations

from functools import cached_property

from ..ir.code import Block, Function, Instr
from .aliases import Aliases
from .dominators import Dominators
from .holders import Holders
from .liveness import Liveness
from .loops import Loops
from .marking import Marks
from .numbering import Numbering, number_values
from .ssa import RegisterView


class Analyses:
    """They hold until the function is edited."""

    def __init__(
        self, function: Function, *, optimistic: bool = True, dominators: Dominators | None = None
    ) -> None:
        self.function = function
        self.optimistic = optimistic
        self.dominators = dominators or Dominators(function)
        self.registers = (
            RegisterView(function, self.dominators) if function.dialect.reassigns else None
        )
        """None if the text is SSA already. Binding changes operands, so it happens only once."""
        self.explained: set[Instr | Block] = set()
        """What the findings of earlier rules account for."""
        self.ignored: set[Instr] = set()
        """What a comment keeps from the current rule. No fix may take one of them along."""

    @cached_property
    def reachable(self) -> list[Instr]:
        """The instructions that control can reach, in reverse postorder."""
        return [instr for block in self.dominators.order for instr in block.instrs]

    @cached_property
    def sequence(self) -> dict[Instr, int]:
        """The place of each instruction in `reachable`, which edits do not disturb."""
        return dict(zip(self.reachable, range(len(self.reachable)), strict=True))

    @cached_property
    def loops(self) -> Loops:
        return Loops(self.dominators)

    @cached_property
    def liveness(self) -> Liveness:
        return Liveness(self.dominators)

    @property
    def numbering(self) -> Numbering:
        return self._numbered[0]

    @property
    def aliases(self) -> Aliases:
        """Knows which addresses are equal, at the price of numbering the function."""
        return self._numbered[1]

    @cached_property
    def holders(self) -> Holders:
        return Holders(self.numbering, self.registers)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self)

    @cached_property
    def plain_aliases(self) -> Aliases:
        """Takes each value as it is written."""
        return Aliases(self.function, self.dominators, {})

    @cached_property
    def _numbered(self) -> tuple[Numbering, Aliases]:
        return number_values(
            self.function, self.dominators, self.explained, optimistic=self.optimistic
        )
