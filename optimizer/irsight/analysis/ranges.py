"""Prove inequalities between integers on demand, in the manner of the ABCD algorithm.

A goal is `a + slack <= b`, in unbounded arithmetic on the signed values. It is reduced to goals
about what a dominating test compared `a` or `b` with, or about what they were computed from. A goal
about a phi is proved for each incoming edge, and may assume itself round a loop: that is induction
over the iterations, and needs the other side to be the same in all of them.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Block, Instr, defined_by
from ..ir.types import I64, INTEGER
from ..ir.values import Value, Var, int_const, int_of, integer_type
from .numbering import Numbering

MAX_GOALS: Final = 300
MAX_DEPTH: Final = 10
MAX_LENGTH: Final = 1 << 60
"""No array is longer."""


class Point(NamedTuple):
    """Just before `at`, or on the edge from it to `towards`."""

    at: Instr
    towards: Block | None = None


class Ranges:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._type = I64
        self._budget = 0
        self._assumed: dict[tuple[Value, Value], int] = {}

    def is_true(self, condition: Value, at: Instr) -> bool:
        condition = self._numbering.of(condition)
        both = defined_by(condition, ops.AND)
        tests = [
            defined_by(self._numbering.of(c), ops.COMPARE)
            for c in (both.args if both else [condition])
        ]
        return all(test and self.holds(test.detail, *test.args, at=at) for test in tests)

    def holds(self, predicate: int, a: Value, b: Value, *, at: Instr) -> bool:
        if predicate in (predicates.GT, predicates.GE, predicates.UGT, predicates.UGE):
            predicate, a, b = predicates.swapped(predicate), b, a
        self._type, self._budget = integer_type(a), MAX_GOALS
        if predicate in (predicates.EQ, predicates.NE) or self._type.bits == 1:
            return False
        point = Point(at)
        is_unsigned = predicate in (predicates.ULT, predicates.ULE)
        if is_unsigned and not self._at_most(int_const(self._type, 0), 0, a, point, 0):
            return False
        return self._at_most(a, 0 if predicate & predicates.EQ else 1, b, point, 0)

    def is_never_negative(self, value: Value, at: Instr) -> bool:
        return self.holds(predicates.GE, value, int_const(integer_type(value), 0), at=at)

    def _at_most(self, a: Value, slack: int, b: Value, point: Point, depth: int) -> bool:
        a, b = self._numbering.of(a), self._numbering.of(b)
        if self._bounds(a)[1] + slack <= self._bounds(b)[0]:
            return True
        if a is b:
            return slack <= 0
        if (a, b) in self._assumed:
            return slack <= self._assumed[a, b]
        self._budget -= 1
        if self._budget < 0 or depth > MAX_DEPTH:
            return False
        depth += 1
        return (
            any(
                self._at_most(above, slack + gap, b, point, depth)
                for above, gap in self._neighbours(a, predicates.LE, point, depth)
            )
            or any(
                self._at_most(a, slack + gap, below, point, depth)
                for below, gap in self._neighbours(b, predicates.GE, point, depth)
            )
            or self._by_induction(a, slack, b, a, depth)
            or self._by_induction(a, slack, b, b, depth)
        )

    def _neighbours(
        self, value: Value, side: int, point: Point, depth: int
    ) -> Iterator[tuple[Value, int]]:
        """Pairs such that `value <= other + gap`, or for the side GE, `value >= other - gap`."""
        zero, sign = int_const(self._type, 0), 1 if side == predicates.LE else -1
        for predicate, other in self._relations(value, point):
            if predicates.implies(predicate, side):
                yield other, 0 if predicate & predicates.EQ else -1
            elif predicate == predicates.ULT and self._at_most(zero, 0, other, point, depth):
                yield (other, -1) if side == predicates.LE else (zero, 0)
        if (step := constant_step(value, self._numbering)) is not None:
            source, addend = step
            # Wrapping the other way only makes the inequality truer.
            if addend * sign >= 0 or self._cannot_wrap(source, addend, point, depth):
                yield source, addend * sign

    def _cannot_wrap(self, value: Value, addend: int, point: Point, depth: int) -> bool:
        limit = 1 << self._type.bits - 1
        if addend > 0:
            return self._at_most(value, addend, int_const(self._type, limit - 1), point, depth)
        return self._at_most(int_const(self._type, -limit), -addend, value, point, depth)

    def _by_induction(self, a: Value, slack: int, b: Value, joined: Value, depth: int) -> bool:
        phi, other = defined_by(joined, ops.PHI), b if joined is a else a
        dominators = self._numbering.dominators
        if phi is None or phi.block not in dominators.rank or not phi.block.preds:
            return False
        if isinstance(other, Var):
            home = other.definition.block
            if home is phi.block or not dominators.dominates(home, phi.block):
                return False
        self._assumed[a, b] = slack
        proved = all(
            self._at_most(
                *((arg, slack, b) if joined is a else (a, slack, arg)),
                Point(source.terminator, phi.block),
                depth,
            )
            for source, arg in zip(phi.blocks, phi.args, strict=True)
            if source in self._numbering.reached
        )
        del self._assumed[a, b]
        return proved

    def _relations(self, value: Value, point: Point) -> Iterator[tuple[int, Value]]:
        conditions, (at, towards) = self._numbering.conditions, point
        if not isinstance(value, Var):
            return
        if towards is not None and at.blocks.count(towards) == 1:
            for predicate, a, b in conditions.along(at, at.blocks.index(towards)):
                if a is value or b is value:
                    yield (predicate, b) if a is value else (predicates.swapped(predicate), a)
        for fact in conditions.about(value, at):
            yield fact.predicate, fact.other

    def _bounds(self, value: Value) -> tuple[int, int]:
        """What the operation that made a value allows, whatever its operands."""
        if (constant := int_of(value)) is not None:
            return constant, constant
        limit = 1 << self._type.bits - 1
        if isinstance(value, Var):
            made = value.definition
            if made.op is ops.LENGTH:
                return 0, MAX_LENGTH
            if made.op is ops.ZEXT and made.args[0].type.kind == INTEGER:
                return 0, (1 << made.args[0].type.bits) - 1
            for arg in made.args if made.op is ops.AND else ():
                if (mask := int_of(self._numbering.of(arg))) is not None and mask >= 0:
                    return 0, mask
        return -limit, limit - 1


def constant_step(value: Value, numbering: Numbering) -> tuple[Value, int] | None:
    """The number and the constant whose sum `value` is."""
    if not isinstance(value, Var) or value.definition.op not in (ops.ADD, ops.SUB):
        return None
    made = value.definition
    a, b = (numbering.of(arg) for arg in made.args)
    if (addend := int_of(b)) is not None:
        return a, addend if made.op is ops.ADD else -addend
    addend = int_of(a) if made.op is ops.ADD else None
    return None if addend is None else (b, addend)
