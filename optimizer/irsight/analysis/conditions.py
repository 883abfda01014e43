"""What the branches and guards that dominate an instruction say about its operands."""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Block, Instr
from ..ir.types import BOOL
from ..ir.values import FALSE, NULL, TRUE, Const, Value, Var
from .dominators import Dominators

MAX_FACTS: Final = 24
"""How many of the latest facts about one value a query looks at."""
MAX_CLAUSES: Final = 16
"""How many parts of one condition are taken apart."""


class Fact(NamedTuple):
    """A value stands in relation `predicate` to `other`, from `index` in `block` on."""

    predicate: int
    other: Value
    block: Block
    position: int
    witness: Instr


class Conditions:
    """All values here are value numbers."""

    def __init__(self, dominators: Dominators, numbers: Mapping[Value, Value]) -> None:
        self._dominators = dominators
        self._numbers = numbers
        self.facts: dict[Value, list[Fact]] = {}

    def about(self, value: Value, at: Instr) -> Iterator[Fact]:
        for fact in self.facts.get(value, [])[: -MAX_FACTS - 1 : -1]:
            if fact.block is at.block:
                if fact.position < at.index:
                    yield fact
            elif self._dominators.dominates(fact.block, at.block):
                yield fact

    def constant(self, value: Value, at: Instr) -> Fact | None:
        """A fact that `value` equals a constant which may be written in its place."""
        for fact in self.about(value, at):
            other = fact.other
            # Equal floats may differ in sign, and equal addresses in what they may access.
            is_exact = other is NULL or (isinstance(other, Const) and isinstance(other.value, int))
            if fact.predicate == predicates.EQ and is_exact:
                return fact
        return None

    def decide(self, predicate: int, a: Value, b: Value, at: Instr) -> tuple[bool, Instr] | None:
        """The outcome of a comparison, and the branch or guard that settles it."""
        if isinstance(a, Const):
            predicate, a, b = predicates.swapped(predicate), b, a
        possible = predicates.ALWAYS
        for fact in self.about(a, at):
            if fact.other is b:
                possible &= fact.predicate
                if not possible & predicate or predicates.implies(possible, predicate):
                    return bool(possible & predicate), fact.witness
        return None

    def learn_from_guard(self, guard: Instr) -> None:
        self._assume(guard.args[0], True, guard.block, guard.index, guard)

    def learn_from_branch(self, branch: Instr) -> None:
        for position, target in enumerate(branch.blocks):
            if not self._dominators.is_only_way_in(branch.block, target):
                continue
            if branch.op is ops.SWITCH:
                if position:
                    subject, case = branch.args[0], branch.args[position]
                    self._relate(predicates.EQ, subject, case, target, -1, branch)
            elif branch.detail is None:
                self._assume(branch.args[0], not position, target, -1, branch)
            else:
                predicate = predicates.negated(branch.detail) if position else branch.detail
                self._relate(predicate, branch.args[0], branch.args[1], target, -1, branch)

    def _assume(self, condition: Value, holds: bool, block: Block, at: int, by: Instr) -> None:
        clauses = [(condition, holds)]
        for clause, value in clauses:
            clause = self._numbers.get(clause, clause)
            if not isinstance(clause, Var) or len(clauses) > MAX_CLAUSES:
                continue
            self._relate(predicates.EQ, clause, TRUE if value else FALSE, block, at, by)
            made = clause.definition
            if made.op is ops.COMPARE:
                predicate = made.detail if value else predicates.negated(made.detail)
                self._relate(predicate, made.args[0], made.args[1], block, at, by)
            elif (negated := negation_of(made)) is not None:
                clauses.append((negated, not value))
            elif made.op is (ops.AND if value else ops.OR):
                clauses += [(arg, value) for arg in made.args]

    def _relate(self, predicate: int, a: Value, b: Value, block: Block, at: int, by: Instr) -> None:
        a, b = self._numbers.get(a, a), self._numbers.get(b, b)
        if isinstance(a, Var):
            self.facts.setdefault(a, []).append(Fact(predicate, b, block, at, by))
        if isinstance(b, Var):
            fact = Fact(predicates.swapped(predicate), a, block, at, by)
            self.facts.setdefault(b, []).append(fact)


def negation_of(instr: Instr) -> Value | None:
    """The boolean that `instr` negates."""
    if instr.op is ops.NOT:
        return instr.args[0]
    if instr.op is ops.XOR and instr.args[1] is TRUE and instr.args[0].type is BOOL:
        return instr.args[0]
    return None
