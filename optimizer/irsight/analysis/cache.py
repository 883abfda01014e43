"""The analyses of one function, each made when it is first asked for."""

from ..ir.code import Block, Function, Instr
from ..ir.lazy import Lazy, lazy
from ..ir.ops import Op
from .aliases import Aliases
from .dominators import Dominators
from .holders import Holders
from .liveness import Liveness
from .loops import Loops
from .marking import Marks
from .numbering import Numbering, number_values
from .ssa import RegisterView


class Analyses(Lazy):
    """They hold until the function is edited."""

    def __init__(
        self, function: Function, *, optimistic: bool = True, dominators: Dominators | None = None
    ) -> None:
        super().__init__()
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

    @lazy
    def reachable(self) -> list[Instr]:
        """The instructions that control can reach, in reverse postorder."""
        return [instr for block in self.dominators.order for instr in block.instrs]

    @lazy
    def operations(self) -> set[Op]:
        return {instr.op for instr in self.reachable}

    @lazy
    def sequence(self) -> dict[Instr, int]:
        """The place of each instruction in `reachable`, which edits do not disturb."""
        return dict(zip(self.reachable, range(len(self.reachable)), strict=True))

    @lazy
    def loops(self) -> Loops:
        return Loops(self.dominators)

    @lazy
    def liveness(self) -> Liveness:
        return Liveness(self.dominators)

    @property
    def numbering(self) -> Numbering:
        return self._numbered[0]

    @property
    def aliases(self) -> Aliases:
        """Knows which addresses are equal, at the price of numbering the function."""
        return self._numbered[1]

    @lazy
    def holders(self) -> Holders:
        return Holders(self.numbering, self.registers)

    @lazy
    def marks(self) -> Marks:
        return Marks(self)

    @lazy
    def plain_aliases(self) -> Aliases:
        """Takes each value as it is written."""
        return Aliases(self.function, self.dominators, {})

    @lazy
    def _numbered(self) -> tuple[Numbering, Aliases]:
        return number_values(
            self.function, self.dominators, self.explained, optimistic=self.optimistic
        )
