"""What one instruction's text means, before its local names are bound."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from ...ir import ops
from ...ir.ops import Op
from ...ir.types import ANY, Type
from .addresses import Operand
from .constants import Constants
from .parser import Node
from .syntax import Parsed
from .types import VOID, lane

FAST_MATH: Final = frozenset({"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"})

# What an instruction implies for its block or function, as bits.
ENDS_BLOCK: Final = 1 << 0
FRAGILE: Final = 1 << 1
"""Any change to the function could break it."""
RIGID: Final = 1 << 2
"""The function's blocks and edges must stay."""
REENTERS: Final = 1 << 3
LEADS_BLOCK: Final = 1 << 4
"""It comes right after the phis."""
UNBOUND: Final = 1 << 5
"""It names locals that are not its operands, so nothing may be renumbered."""
NEEDS_PERSONALITY: Final = 1 << 6
MUST_TAIL: Final = 1 << 7
PASSES_ON: Final = 1 << 8
"""It passes on the variable arguments."""


@dataclass(slots=True, eq=False, repr=False)
class Meaning:
    """What one statement does."""

    opcode: str
    op: Op = ops.OPAQUE
    type: Type = VOID
    detail: Any = None
    effects: int | None = None
    """None for those of the operation."""
    operands: list[Operand] = field(default_factory=list)
    labels: Sequence[Node] = ()
    flags: dict[str, Node] = field(default_factory=dict)
    traits: int = 0
    marks: dict[str, Node] = field(default_factory=dict)
    """The parts that must be found again: `!dbg`, the callee, a debug note's variable and so on."""
    incidental: list[Node] = field(default_factory=list)
    """Metadata whose number changes nothing of the above."""


class Lowering:
    """One instruction on its way to a `Meaning`."""

    def __init__(self, constants: Constants, parsed: Parsed) -> None:
        self.constants = constants
        self.symbols = constants.symbols
        self.types = constants.types
        self.parsed = parsed
        self.node = parsed.root.children[-1]
        self.opcode = parsed.text(self.node.children[0])
        self.meaning = Meaning("call" if self.node.kind == "call" else self.opcode)

    def be(
        self, op: Op, type_: Type = VOID, detail: Any = None, effects: int | None = None
    ) -> None:
        meaning = self.meaning
        meaning.op, meaning.type, meaning.detail, meaning.effects = op, type_, detail, effects

    def written_type(self) -> Type:
        return self.types.read(self.parsed, self.node.one("type"))

    def take(self, node: Node, type_: Type) -> Operand:
        """Add an operand whose type is not written beside it."""
        self.meaning.operands.append(self.constants.value(self.parsed, node, type_))
        return self.meaning.operands[-1]

    def take_typed(self, nodes: Sequence[Node] | None = None) -> list[Operand]:
        """Add operands that are written with their types; by default, all that the node has."""
        nodes = self.node.all("typed") if nodes is None else nodes
        operands = [self.constants.operand(self.parsed, typed) for typed in nodes]
        self.meaning.operands += operands
        return operands

    def take_flags(self, known: Collection[str], words: Sequence[Node] | None = None) -> bool:
        """Whether every word is a known flag."""
        words = self.node.all("WORD") if words is None else words
        flags = {self.parsed.text(word): word for word in words}
        self.meaning.flags.update({flag: flags[flag] for flag in flags if flag in known})
        return all(flag in known for flag in flags)

    def end_block(self) -> None:
        self.meaning.labels = [target.children[1] for target in self.node.all("target")]
        self.meaning.traits |= ENDS_BLOCK

    def expect(self, operand: Operand, type_: Type) -> None:
        if not self.types.agree(operand.type, type_):
            message = f"expected a value of type `{type_}`, found `{operand.type}`"
            raise self.parsed.invalid(operand.node, message)

    def expect_kind(self, operand: Operand, *kinds: str, lanes: bool = False) -> None:
        type_ = lane(operand.type) if lanes else operand.type
        if type_.kind not in kinds and type_ is not ANY:
            message = (
                f"`{self.opcode}` needs {' or '.join(kinds)} values here, not `{operand.type}`"
            )
            raise self.parsed.invalid(operand.node, message)

    def expect_count(self, items: Sequence[object], count: int) -> None:
        if len(items) != count:
            message = f"`{self.opcode}` takes {count} operands, not {len(items)}"
            raise self.parsed.invalid(self.node, message)
