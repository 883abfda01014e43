"""What the branches and guards that dominate an instruction say about its operands."""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Block, Instr
from ..ir.types import BOOL
from ..ir.values import FALSE, NULL, TRUE, Const, Value, Var, int_of
from .dominators import Dominators

MAX_FACTS: Final = 24
"""How many of the latest facts about one value a query looks at."""
MAX_CLAUSES: Final = 16
"""How many parts of one condition are taken apart."""

type Relation = tuple[int, Value, Value]
"""A predicate, and the two values of which it holds."""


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
        self.constants: dict[Value, list[Fact]] = {}
        """The facts that a value equals a constant which may be written in its place."""

    def about(self, value: Value, at: Instr) -> Iterator[Fact]:
        return self._in_force(self.facts.get(value, []), at)

    def constant(self, value: Value, at: Instr) -> Fact | None:
        return next(self._in_force(self.constants.get(value, []), at), None)

    def decide(self, predicate: int, a: Value, b: Value, at: Instr) -> tuple[bool, Instr] | None:
        """The outcome of a comparison, and the branch or guard that settles it."""
        if isinstance(a, Const):
            predicate, a, b = predicates.swapped(predicate), b, a
        if a not in self.facts:
            return None
        possible = predicates.ALWAYS
        for fact in self.about(a, at):
            if fact.other is b:
                possible &= fact.predicate
                if not possible & predicate or predicates.implies(possible, predicate):
                    return bool(possible & predicate), fact.witness
        return None

    def learn_from_guard(self, guard: Instr) -> None:
        self._record(self._implied(guard.args[0], True), guard.block, guard.index, guard)

    def learn_from_branch(self, branch: Instr) -> None:
        for position, target in enumerate(branch.blocks):
            if self._dominators.is_only_way_in(branch.block, target):
                self._record(self.along(branch, position), target, -1, branch)

    def along(self, branch: Instr, position: int) -> list[Relation]:
        """What holds on one edge of a terminator."""
        if branch.op is ops.SWITCH and position:
            return [self._relation(predicates.EQ, branch.args[0], branch.args[position])]
        if branch.op is not ops.BRANCH:
            return []
        if branch.detail is None:
            return self._implied(branch.args[0], not position)
        predicate = predicates.negated(branch.detail) if position else branch.detail
        return [self._relation(predicate, *branch.args)]

    def _in_force(self, facts: list[Fact], at: Instr) -> Iterator[Fact]:
        for fact in facts[: -MAX_FACTS - 1 : -1]:
            if fact.block is at.block:
                if fact.position < at.index:
                    yield fact
            elif self._dominators.dominates(fact.block, at.block):
                yield fact

    def _implied(self, condition: Value, holds: bool) -> list[Relation]:
        relations: list[Relation] = []
        clauses = [(condition, holds)]
        for clause, value in clauses:
            clause = self._numbers.get(clause, clause)
            if not isinstance(clause, Var) or len(clauses) > MAX_CLAUSES:
                continue
            made = clause.definition
            # A comparison that is made again is decided by what is known of its operands.
            if made.op is not ops.COMPARE or len(clause.users) > 1 or clause is not condition:
                relations.append((predicates.EQ, clause, TRUE if value else FALSE))
            if made.op is ops.COMPARE:
                predicate = made.detail if value else predicates.negated(made.detail)
                relations.append(self._relation(predicate, *made.args))
            elif (negated := negation_of(made)) is not None:
                clauses.append((negated, not value))
            elif made.op is (ops.AND if value else ops.OR):
                clauses += [(arg, value) for arg in made.args]
        return relations

    def _relation(self, predicate: int, a: Value, b: Value) -> Relation:
        return predicate, self._numbers.get(a, a), self._numbers.get(b, b)

    def _record(self, relations: list[Relation], block: Block, at: int, by: Instr) -> None:
        for predicate, a, b in relations:
            if isinstance(a, Var):
                self._note(a, Fact(predicate, b, block, at, by))
            if isinstance(b, Var):
                self._note(b, Fact(predicates.swapped(predicate), a, block, at, by))

    def _note(self, value: Var, fact: Fact) -> None:
        self.facts.setdefault(value, []).append(fact)
        # Equal floats may differ in sign, and equal addresses in what they may access.
        if fact.predicate == predicates.EQ and (
            fact.other is NULL or int_of(fact.other) is not None
        ):
            self.constants.setdefault(value, []).append(fact)


def negation_of(instr: Instr) -> Value | None:
    """The boolean that `instr` negates."""
    if instr.op is ops.NOT:
        return instr.args[0]
    if instr.op is ops.XOR and instr.args[1] is TRUE and instr.args[0].type is BOOL:
        return instr.args[0]
    return None
