"""Instructions, blocks and functions."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from . import ops
from .dialect import Dialect
from .ops import Op
from .problems import Problem
from .text import Span
from .values import Value, Var

NO_FLAGS: Final[frozenset[str]] = frozenset()
NOWHERE: Final = -1
ALL_FIXED: Final = -1
"""As `Instr.fixed`: nothing can be renamed."""


class Instr:
    """One operation. The last of a block is its terminator.

    Any instruction may be a terminator: one that can throw to a handler has the targets
    (next, handler), and its results exist only on the first edge.
    """

    __slots__ = (
        "args",
        "block",
        "blocks",
        "deleted",
        "detail",
        "effects",
        "end",
        "fixed",
        "flags",
        "implicit",
        "index",
        "moved",
        "op",
        "result",
        "results",
        "rewritten",
        "start",
        "syntax",
    )
    block: Block

    def __init__(
        self,
        op: Op,
        args: list[Value],
        result: Var | None = None,
        detail: Any = None,
        blocks: Sequence[Block] = (),
    ) -> None:
        self.op = op
        self.args = args
        self.detail = detail
        self.blocks = blocks
        """A terminator's targets, one for each edge, or the blocks a phi's operands come from."""
        self.result = result
        """The only result; None if there are none or several."""
        self.results: Sequence[Var] = ()
        if result is not None:
            self.results = (result,)
            result.definition = self
        self.effects = op.effects
        self.flags = NO_FLAGS
        """Promises that may be dropped at will, such as `nsw`."""
        self.fixed = 0
        """Bit 0: the result cannot be renamed. Bit n + 1: operand n cannot."""
        self.index = NOWHERE
        self.start = NOWHERE
        self.end = NOWHERE
        self.syntax: Any = None
        """What the format remembers of the text. A copy shares it with its original."""
        self.implicit = False
        """Not written: a fall-through, or a merge of one register's values."""
        self.rewritten = False
        """Its text no longer says what it does, and must be printed anew."""
        self.moved = False
        self.deleted = False

    def __repr__(self) -> str:
        return f"<{list(self.results)} = {self.op} {self.args} {list(self.blocks) or ''}>"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_pinned(self) -> bool:
        """Whether the write of some result can be observed."""
        return any(result.pinned for result in self.results)

    def define(self, results: Sequence[Var]) -> None:
        self.results = results
        self.result = results[0] if len(results) == 1 else None
        for result in results:
            result.definition = self

    def link(self) -> None:
        """Become a user of each operand."""
        for arg in self.args:
            if isinstance(arg, Var):
                arg.users[self] = None

    def can_rename_arg(self, position: int) -> bool:
        return not self.fixed >> (position + 1) & 1

    def can_rename_result(self) -> bool:
        return self.result is not None and not self.result.pinned and not self.fixed & 1

    def incoming(self, block: Block) -> Value:
        """The operand of a phi on the edge from `block`."""
        return self.args[self.blocks.index(block)]

    def read_at(self, position: int) -> Instr:
        """Where an operand is read: a phi reads at the end of the block it comes from."""
        return self.blocks[position].instrs[-1] if self.op is ops.PHI else self


class Block:
    __slots__ = (
        "addressed",
        "anchored",
        "attached",
        "end",
        "instrs",
        "merges",
        "name",
        "preds",
        "purpose",
        "start",
    )

    def __init__(self, name: str = "") -> None:
        self.name = name
        """As a jump to it is written; empty if it has no label."""
        self.purpose: tuple[str, ...] = ("block",)
        """The words of the label that it gets if it comes to need one."""
        self.instrs: list[Instr] = []
        self.merges: Sequence[Instr] = ()
        """The implicit phis of the SSA view."""
        self.preds: list[Block] = []
        """One for each edge."""
        self.start = NOWHERE
        self.end = NOWHERE
        """Where its label is written."""
        self.anchored = False
        """Known from outside, or entered in a special way: it cannot be bypassed or merged."""
        self.addressed = False
        """It stays even if nothing reaches it, as when its address is taken."""
        self.attached = False
        """Must directly follow its only predecessor in the text."""

    def __repr__(self) -> str:
        return self.name or "<block>"

    @property
    def terminator(self) -> Instr:
        return self.instrs[-1]

    @property
    def succs(self) -> Sequence[Block]:
        return self.instrs[-1].blocks

    def append(self, instr: Instr) -> None:
        instr.block = self
        instr.index = len(self.instrs)
        self.instrs.append(instr)

    def end_implicitly(self, op: Op, targets: Sequence[Block] = ()) -> None:
        """With a terminator that is not written."""
        self.append(Instr(op, [], None, None, targets))
        self.terminator.implicit = True

    def phis(self) -> list[Instr]:
        """The written phis."""
        found = []
        for instr in self.instrs:
            if instr.deleted:
                continue
            if instr.op is not ops.PHI:
                break
            found.append(instr)
        return found

    def first_after_phis(self) -> Instr:
        return next(i for i in self.instrs if i.op is not ops.PHI and not i.deleted)


class Function:
    """A function as read from `text`, to which all its offsets refer."""

    def __init__(self, name: str, text: str, dialect: Dialect) -> None:
        self.name = name
        self.text = text
        self.dialect = dialect
        self.header = Instr(ops.ENTRY, [])
        """Defines the parameters. It stands before the entry block's first instruction."""
        self.blocks: list[Block] = []
        """In text order. The first is the entry, which has no predecessor."""
        self.other_roots: list[Block] = []
        self.statements: list[Instr | Block] = []
        """The instructions and labels of the text as it was read, in order."""
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        """Hints from the reader, such as why the function is not `advisable`."""
        self.refactorings: tuple[str, ...] = ()
        """The titles of the format's rewrites that optimize nothing, and would change it."""
        self.syntax: Any = None
        self.advisable = True
        """False if it holds something that any change could break."""
        self.reshapable = True
        """False if its blocks and edges must stay as they are."""
        self.reentered = False
        """A call may return twice, so what happens to memory does not follow the flow graph."""
        self.replaceable = False
        """The linker may pick another definition, so callers cannot rely on this one."""

    @property
    def params(self) -> Sequence[Var]:
        return self.header.results

    @property
    def roots(self) -> list[Block]:
        return [self.blocks[0], *self.other_roots]

    def instructions(self) -> Iterator[Instr]:
        for block in self.blocks:
            yield from block.instrs

    def connect(self) -> None:
        """Derive the predecessors, once a reader has given every block its terminator."""
        self.header.block = self.blocks[0]
        for block in self.blocks:
            for target in block.succs:
                target.preds.append(block)

    def release(self) -> None:
        """Cut the cycles of a function that is done with, so that it is freed at once.

        Leaving them to the collector takes a third of the time of a check.
        """
        instrs = [self.header]
        for block in self.blocks:
            instrs += block.merges
            instrs += block.instrs
            block.instrs, block.merges, block.preds = [], (), []
        for instr in instrs:
            instr.args, instr.result, instr.results = [], None, ()


def real_users(var: Var) -> list[Instr]:
    """The users that need the value; debug notes do not."""
    return [user for user in var.users if user.op is not ops.DEBUG]


def is_only_user(instr: Instr, var: Var) -> bool:
    """Of those that need the value. It stops at the second of what may be thousands."""
    return instr in var.users and all(user is instr or user.op is ops.DEBUG for user in var.users)


def defined_by(value: Value, op: Op) -> Instr | None:
    return value.definition if isinstance(value, Var) and value.definition.op is op else None


def allocation_of(value: Value) -> Instr | None:
    if isinstance(value, Var) and value.definition.op in ops.ALLOCATIONS:
        return value.definition
    return None


def comparison_of(branch: Instr) -> Instr | None:
    """The branch itself if it compares two operands, or else the comparison that it reads."""
    return branch if branch.detail is not None else defined_by(branch.args[0], ops.COMPARE)


def through_moves(value: Value) -> Value:
    # Only unreachable code can hold a cycle of moves, and no analysis looks there.
    while isinstance(value, Var) and value.definition.op is ops.MOVE:
        value = value.definition.args[0]
    return value
