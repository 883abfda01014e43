"""The induction variables of a loop whose blocks form one chain, and its trip count."""

from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Block, Instr, comparison_of, defined_by
from ..ir.types import INTEGER
from ..ir.values import Value, Var
from .cache import Analyses
from .loops import Loop
from .ranges import constant_step

MAX_ADDITIONS: Final = 32
"""How many constant steps may lie between a value and its induction variable."""

_UPWARDS: Final = (predicates.LT, predicates.LE, predicates.ULT, predicates.ULE)
_DOWNWARDS: Final = (predicates.GT, predicates.GE, predicates.UGT, predicates.UGE)


class Counter(NamedTuple):
    """A value that is `phi + offset`, and so grows by `step` on each iteration."""

    phi: Var
    offset: int
    step: int
    may_wrap: bool
    """Whether its signed value may wrap around in a program that does nothing undefined."""


class Trip(NamedTuple):
    """The loop goes on while `predicate` holds of `tested`, a counter, and `limit`."""

    test: Instr
    exit: Block
    predicate: int
    tested: Value
    limit: Value
    compared_at: Instr
    counter: Counter


class Induction:
    def __init__(self, loop: Loop, analyses: Analyses) -> None:
        self._loop = loop
        self._numbering = analyses.numbering
        self._dynamic = analyses.function.dialect.dynamic

    def counter(self, value: Value) -> Counter | None:
        phi, offset, may_wrap = self._origin(value)
        made = defined_by(phi, ops.PHI)
        if made is None or made.block is not self._loop.header or len(self._loop.latches) != 1:
            return None
        again, step, step_may_wrap = self._origin(made.incoming(self._loop.latches[0]))
        if again is not phi or step == 0:
            return None
        return Counter(made.results[0], offset, step, may_wrap or step_may_wrap)

    def trip(self) -> Trip | None:
        """None unless there is one exit, which compares a counter with something fixed."""
        loop = self._loop
        if len(loop.exits) != 1 or (test := loop.exits[0][0].terminator).op is not ops.BRANCH:
            return None
        exit_ = loop.exits[0][1]
        compare = comparison_of(test)
        if compare is None:
            return None
        predicate = (
            predicates.negated(compare.detail) if test.blocks[0] is exit_ else compare.detail
        )
        tested, limit = compare.args
        if loop.varies(limit):
            predicate, tested, limit = predicates.swapped(predicate), limit, tested
        counter = self.counter(tested)
        if (
            counter is None
            or loop.varies(limit)
            or not (self._dynamic or tested.type.kind == INTEGER)
        ):
            return None
        closes_in = predicate in (_UPWARDS if counter.step > 0 else _DOWNWARDS)
        if not closes_in and not (predicate == predicates.NE and abs(counter.step) == 1):
            return None
        return Trip(test, exit_, predicate, tested, limit, compare, counter)

    def _origin(self, value: Value) -> tuple[Value, int, bool]:
        """Undo constant steps: where they began, their sum, and whether one of them may wrap."""
        total, may_wrap = 0, False
        for _ in range(MAX_ADDITIONS):
            if not isinstance(value, Var) or not self._loop.varies(value):
                break
            made = value.definition
            if made.op is ops.MOVE:
                value = made.args[0]
            elif made.op is ops.OFFSET and made.detail.portable and not any(made.detail.scales):
                if made.detail.offset is None:
                    break
                value, total = made.args[0], total + made.detail.offset
            elif (step := constant_step(value, self._numbering)) is not None:
                may_wrap |= 0 < value.type.bits < 64 and "nsw" not in made.flags
                value, total = step[0], total + step[1]
            else:
                break
        return value, total, may_wrap
