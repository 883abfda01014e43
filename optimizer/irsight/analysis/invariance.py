"""Which instructions do the same on every iteration of a loop, and where they may go instead.

What cannot fault goes to the landing pad from anywhere in the loop. What can, and any guard, goes
there only if the first iteration is *certain* to reach it. If it is certain only once the loop's
test has passed, it goes behind a copy of that test, and is called *tested*.
"""

from dataclasses import dataclass, field
from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.effects import FRESH, INSPECTS, LEAVES, MUTATES, NEEDED, OBSERVABLE, READS
from ..ir.values import Value, Var
from .aliases import Location
from .cache import Analyses
from .loops import Loop
from .speculation import cannot_fault

MAX_WRITES: Final = 200
"""No load leaves a loop with more instructions that write memory."""
MAX_REPLAYED: Final = 8
"""How many instructions are copied to find a value of the first iteration."""

_STAYS: Final = NEEDED | FRESH


@dataclass(slots=True, eq=False, repr=False)
class Hoist:
    """An instruction, and the loop that it can leave."""

    instr: Instr
    loop: Loop
    is_tested: bool
    is_speculative: bool
    after: list[Hoist] = field(default_factory=list)
    """What must be hoisted first."""


def find_hoists(analyses: Analyses) -> dict[Instr, Hoist]:
    """Each for the outermost loop that it can leave, and after those that it needs."""
    hoists: dict[Instr, Hoist] = {}
    for loop in analyses.loops.all:
        if has_room_for_pad(loop, analyses):
            _Search(loop, analyses, hoists).run()
    return hoists


def has_room_for_pad(loop: Loop, analyses: Analyses) -> bool:
    ways_in = [entry.terminator.op for entry in loop.entries]
    if ways_in == [ops.JUMP]:
        return True
    can_split = analyses.function.reshapable and not loop.header.anchored
    return can_split and all(op in ops.PLAIN_JUMPS for op in ways_in)


class _Search:
    def __init__(self, loop: Loop, analyses: Analyses, hoists: dict[Instr, Hoist]) -> None:
        self._loop = loop
        self._analyses = analyses
        self._hoists = hoists
        self._writes = [i for b in loop.blocks for i in b.instrs if i.effects & MUTATES]
        self._writes.sort(key=lambda write: write.op is ops.STORE)  # A call is likelier to be it.
        self._written: dict[Location, bool] = {}
        self._is_certain = True
        self._is_tested = False
        self._is_quiet = True
        """Nothing that could be observed has happened in this iteration."""
        self._guards: list[Hoist] = []
        """The latest hoisted guard, which everything certain must stay behind."""

    def run(self) -> None:
        """A block is on every path if no other is awaited, and no path has left before it."""
        awaited, is_unbroken = {self._loop.header}, True
        for block in self._loop.blocks:
            awaited.discard(block)
            for instr in block.instrs:
                self._is_certain = is_unbroken and not awaited
                if instr not in self._hoists:
                    self._visit(instr)
                if instr.effects & LEAVES and instr not in self._hoists:
                    is_unbroken = False
                elif instr.op is ops.GUARD:
                    self._guards = [self._hoists[instr]]
            is_unbroken = is_unbroken and self._goes_on_from(block)
            awaited.update(target for target in block.succs if target in self._loop.blocks)

    def _goes_on_from(self, block: Block) -> bool:
        """Whether each edge leads further into this iteration, or is the exit of the loop test."""
        retreats = self._analyses.dominators.retreats
        if block.terminator.op not in ops.PLAIN_JUMPS:
            return False
        strays = [to for to in block.succs if to not in self._loop.blocks or retreats(block, to)]
        if not strays:
            return True
        test = block.terminator
        is_loop_test = (
            test.op is ops.BRANCH and len(strays) == 1 and strays[0] not in self._loop.blocks
        )
        if not (is_loop_test and block is self._loop.header and self._analyses.function.reshapable):
            return False
        self._is_tested = self._replay(test.args) is not None and not block.anchored
        return self._is_tested

    def _visit(self, instr: Instr) -> None:
        hoist = None
        if instr in self._analyses.explained:
            pass  # It is on its way out.
        elif instr.op is ops.GUARD:
            hoist = self._guard(instr)
        elif not instr.effects & _STAYS and instr.result and instr.op is not ops.PHI:
            hoist = self._computation(instr)
        if hoist is not None:
            self._hoists[instr] = hoist
        elif instr.op not in ops.PLAIN_JUMPS and _can_be_observed(instr):
            self._is_quiet = False

    def _computation(self, instr: Instr) -> Hoist | None:
        after = self._inputs(instr.args)
        if after is None or not self._is_movable(instr) or not self._reads_the_same(instr):
            return None
        needs_test = any(hoist.is_tested and hoist.loop is self._loop for hoist in after)
        if cannot_fault(instr, self._analyses):
            return Hoist(instr, self._loop, needs_test, True, after)
        if not self._is_certain or self._is_ignored(self._guards):
            return None
        return Hoist(instr, self._loop, self._is_tested, False, after + self._guards)

    def _guard(self, guard: Instr) -> Hoist | None:
        if not (self._is_certain and self._is_quiet) or self._is_ignored(self._guards):
            return None
        after, replayed = self._inputs(guard.args[:1]), self._replay(guard.args[1:])
        if after is None or replayed is None or not self._is_movable(guard):
            return None
        return Hoist(guard, self._loop, self._is_tested, False, after + replayed + self._guards)

    def _inputs(self, args: list[Value]) -> list[Hoist] | None:
        """The hoists that the operands wait for; None if one varies."""
        after = []
        for arg in args:
            if isinstance(arg, Var):
                if (hoist := self._hoists.get(arg.definition)) is not None:
                    after.append(hoist)
                elif self._loop.varies(arg):
                    return None
        return None if self._is_ignored(after) else after

    def _replay(self, values: list[Value]) -> list[Hoist] | None:
        """Whether the pad can work out what `values` are on the first iteration, and after what."""
        after, copied = [], set()
        pending = values.copy()
        while pending:
            value = pending.pop()
            if not isinstance(value, Var) or value.definition.block not in self._loop.blocks:
                continue
            made = value.definition
            if made in copied or (made.op is ops.PHI and made.block is self._loop.header):
                continue
            if made.op is ops.PHI or made.effects & _STAYS or not made.result or made.fixed:
                return None
            if made.effects & INSPECTS and not self._is_quiet:
                return None
            if (hoist := self._hoists.get(made)) is not None:
                after.append(hoist)
            copied.add(made)
            pending += made.args
        return after if len(copied) <= MAX_REPLAYED and not self._is_ignored(after) else None

    def _is_movable(self, instr: Instr) -> bool:
        accumulator = self._analyses.function.dialect.accumulator
        if instr.fixed or instr.blocks or instr.is_pinned:
            return False
        if accumulator and any(
            value.name == accumulator for value in (*instr.args, *instr.results)
        ):
            return False
        # A move that would only leave another move behind stays.
        return (
            instr.op is not ops.MOVE or self._analyses.registers is None or can_leave_whole(instr)
        )

    def _reads_the_same(self, instr: Instr) -> bool:
        if not instr.effects & INSPECTS or not self._writes:
            return True
        if (
            len(self._writes) > MAX_WRITES
            or instr.effects & READS
            or self._analyses.function.reentered
        ):
            return False
        aliases = self._analyses.aliases
        if instr.op is ops.LOAD:
            return not self._may_write(aliases.target(instr))
        return not any(self._may_write(aliases.object_of(arg)) for arg in instr.args)

    def _may_write(self, place: Location) -> bool:
        if place not in self._written:
            may_write = self._analyses.aliases.may_write
            self._written[place] = any(may_write(write, place) for write in self._writes)
        return self._written[place]

    def _is_ignored(self, hoists: list[Hoist]) -> bool:
        ignored = self._analyses.ignored
        return bool(ignored) and any(hoist.instr in ignored for hoist in hoists)


def can_leave_whole(instr: Instr) -> bool:
    """Whether every use of the result can follow it to a new register."""
    result = instr.results[0]
    return all(
        not user.implicit and user.can_rename_arg(position)
        for user in result.users
        for position, arg in enumerate(user.args)
        if arg is result
    )


def _can_be_observed(instr: Instr) -> bool:
    is_noisy = instr.effects & (MUTATES | LEAVES | OBSERVABLE)
    return bool(is_noisy) or instr.is_pinned
