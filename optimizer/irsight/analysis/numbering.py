"""Value numbering: which values are equal, which are constant, and which edges are never taken.

The *number* of a value is a constant, or the first value in reverse postorder that is known to
equal it. Two values with one number are equal wherever both definitions dominate.

The pessimistic sweep assumes nothing about what comes around a loop, so each thing it learns is
true at once; it alone consults memory. The optimistic sweeps start by assuming that no back edge
is taken, and repeat, splitting classes, until a sweep confirms the one before. That is what makes
two counters that advance together one value.

Where results can be poison, folding only *refines*: `mul x, 0` gets the number 0 although it is
poison when `x` is. Such a value, and whatever is computed from it, is *inexact*: it may be
replaced by an equal, but may not stand in for one.
"""

from collections.abc import Container
from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Block, Function, Instr
from ..ir.effects import FRESH, INSPECTS, MUTATES, NEEDED, OBSERVABLE
from ..ir.lazy import Lazy, lazy
from ..ir.types import BOOL
from ..ir.values import FALSE, TRUE, Const, Value, Var, int_of
from .aliases import Aliases
from .conditions import Conditions
from .contents import Contents, Source
from .dominators import Dominators
from .escape import DERIVES
from .folding import fold, truth
from .identities import IDENTITIES, compared, is_copy

MAX_SWEEPS: Final = 12
"""If the optimistic sweeps have not settled by then, a less hopeful result stands."""

_UNREPEATABLE: Final = MUTATES | OBSERVABLE | FRESH
_NOT_A_FUNCTION: Final = NEEDED | FRESH | INSPECTS


class Numbering(Lazy):
    """The outcome of one sweep."""

    def __init__(self, function: Function, dominators: Dominators) -> None:
        super().__init__()
        self.function = function
        self.dominators = dominators
        self.numbers: dict[Value, Value] = {}
        """A value that is its own number is left out."""
        self.conditions = Conditions(dominators, self.numbers)
        self.reached: dict[Block, None] = {}
        """The blocks that can run, in reverse postorder."""
        self.taken: dict[Instr, Block] = {}
        """The branches that always go one way."""
        self.passing: set[Instr] = set()
        """The guards that cannot fail."""
        self.folded: dict[Instr, Value] = {}
        """A constant or an input that the instruction simplifies to."""
        self.witnesses: dict[Instr, Instr] = {}
        """The earlier branch or guard that decided a fold, a branch or a guard."""
        self.sources: dict[Instr, list[Source]] = {}
        """For a load, store or reading call: what left a known value in the memory it touches."""
        self.lookalikes: dict[Instr, Instr] = {}
        """An earlier instruction that would be equal but for its flags."""

    def of(self, value: Value) -> Value:
        return self.numbers.get(value, value)

    def flows(self, source: Block, target: Block) -> bool:
        """Whether control can take an edge from a block that the sweep has passed."""
        return source in self.reached and self.taken.get(source.instrs[-1], target) is target

    def agrees_with(self, other: Numbering) -> bool:
        return (self.numbers, self.taken, self.reached) == (
            other.numbers,
            other.taken,
            other.reached,
        )

    def can_stand_in(self, value: Value, other: Value) -> bool:
        return value is other or (self.of(value) is self.of(other) and value not in self.inexact)

    @lazy
    def inexact(self) -> set[Value]:
        if not self.function.dialect.poison:
            return set()
        readers: dict[Value, list[Instr]] = {}
        for load, sources in self.sources.items():
            for source in sources:
                readers.setdefault(source.value, []).append(load)
        pending = [*self.folded, *(load for load in self.sources if _promises_more(load, self))]
        found: set[Value] = set()
        while pending:
            result = pending.pop().result
            if result is not None and result not in found:
                found.add(result)
                pending += [user for user in result.users if not user.effects & _NOT_A_FUNCTION]
                pending += readers.get(result, ())
        return found


def _promises_more(load: Instr, numbering: Numbering) -> bool:
    return any(source.instr.flags != load.flags for source in numbering.sources[load])


def number_values(
    function: Function,
    dominators: Dominators,
    skipped: Container[Instr | Block],
    *,
    optimistic: bool,
) -> tuple[Numbering, Aliases]:
    """`skipped` are loads and stores that are not worth a look, being on their way out."""
    first = Numbering(function, dominators)
    aliases = Aliases(function, dominators, first.numbers)
    contents = (
        None if function.reentered else Contents(dominators, aliases, first.numbers, first.flows)
    )
    _Sweep(first, None, contents, skipped).run()
    if not optimistic or not _has_cyclic_phi(dominators):
        return first, aliases
    # A counted loop seems endless at first sight, so each of a row takes a sweep to get past.
    # Deciding no new branch lets all of them settle together.
    settled = _settled(first, skipped, None) or _settled(first, skipped, first.taken)
    return settled or first, aliases


def _settled(
    first: Numbering, skipped: Container[Instr | Block], decidable: Container[Instr] | None
) -> Numbering | None:
    """What the optimistic sweeps come to; None if they take too long."""
    previous = Numbering(first.function, first.dominators)
    for _ in range(MAX_SWEEPS):
        current = Numbering(first.function, first.dominators)
        current.sources = first.sources
        _Sweep(current, previous, None, skipped, decidable).run()
        if current.agrees_with(first):
            return first
        if current.agrees_with(previous):
            return current
        previous = current
    return None


def _has_cyclic_phi(dominators: Dominators) -> bool:
    return dominators.has_cycle and any(
        (block.merges or block.instrs[0].op is ops.PHI)
        and any(dominators.rank.get(pred, -1) >= rank for pred in block.preds)
        for block, rank in dominators.rank.items()
    )


class _Ways(NamedTuple):
    """The predecessors that control can come from, and the numbers that hold in each."""

    sources: list[Block]
    numbers: list[dict[Value, Value]]


_NO_WAYS: Final = _Ways([], [])


class _Sweep:
    def __init__(
        self,
        outcome: Numbering,
        previous: Numbering | None,
        contents: Contents | None,
        skipped: Container[Instr | Block],
        decidable: Container[Instr] | None = None,
    ) -> None:
        self._outcome = outcome
        self._numbers = outcome.numbers
        self._conditions = outcome.conditions
        self._previous = previous
        """What is assumed of the back edges; None to assume nothing."""
        self._contents = contents
        self._skipped = skipped
        self._decidable = decidable
        """The branches that may be found to go one way; None for all."""
        self._cautious = outcome.function.dialect.poison
        self._table: dict[tuple[object, ...], list[Instr]] = {}

    def run(self) -> None:
        roots = set(self._outcome.function.roots)
        for block in self._outcome.dominators.order:
            if block in roots or self._is_reached(block):
                self._outcome.reached[block] = None
                self._visit(block)

    def _is_reached(self, block: Block) -> bool:
        if not self._outcome.taken:
            return True
        dominates = self._outcome.dominators.dominates
        return any(self._flows(pred, block) and not dominates(block, pred) for pred in block.preds)

    def _flows(self, source: Block, target: Block) -> bool:
        known: Numbering | None = self._outcome
        if source not in self._outcome.dominators.rank:
            return False
        if self._outcome.dominators.retreats(source, target):
            known = self._previous
        if known is None:
            return True
        return known.flows(source, target)

    def _ways_in(self, block: Block) -> _Ways:
        retreats, around = self._outcome.dominators.retreats, self._previous or self._outcome
        sources = [source for source in dict.fromkeys(block.preds) if self._flows(source, block)]
        numbers = [around.numbers if retreats(s, block) else self._numbers for s in sources]
        return _Ways(sources, numbers)

    def _visit(self, block: Block) -> None:
        ways = self._ways_in(block) if block.merges or block.instrs[0].op is ops.PHI else _NO_WAYS
        for merge in block.merges:
            self._phi(merge, ways)
        for instr in block.instrs:
            op = instr.op
            if op is ops.LOAD or op is ops.STORE:
                if instr not in self._skipped:
                    self._access(instr)
            elif op is ops.PHI:
                self._phi(instr, ways)
            elif not instr.effects & _NOT_A_FUNCTION or op in ops.DIVISIONS:
                if instr.result is not None:
                    self._computation(instr, instr.result)
            elif op is ops.BRANCH or op is ops.SWITCH:
                self._branch(instr)
            elif op is ops.GUARD or op is ops.ASSUME:
                if self._condition(instr) is TRUE:
                    self._outcome.passing.add(instr)
                self._conditions.learn_from_guard(instr)
            elif op is ops.CALL:
                self._call(instr)
            elif op is ops.FILL and self._contents is not None:
                self._contents.note_fill(instr)

    def _phi(self, phi: Instr, ways: _Ways) -> None:
        result, args = phi.results[0], phi.args
        if phi.blocks != ways.sources:
            by_source = dict(zip(phi.blocks, args, strict=True))
            args = [by_source[source] for source in ways.sources]
        incoming: list[Value | None] = [*map(dict.get, ways.numbers, args, args, strict=True)]
        if result in args:
            incoming = [None if a is result else n for a, n in zip(args, incoming, strict=True)]
        distinct = {*filter(None, incoming)}
        if len(distinct) == 1 and self._is_made_before(only := distinct.pop(), phi.block):
            self._equate(result, only)
        else:
            self._look_up(phi, result, (phi.block, *incoming))

    def _is_made_before(self, number: Value, block: Block) -> bool:
        """Otherwise it came round a cycle, and will soon stand for the next turn's value."""
        rank = self._outcome.dominators.rank
        return not isinstance(number, Var) or rank[number.definition.block] < rank[block]

    def _computation(self, instr: Instr, result: Var) -> None:
        args, op, detail = instr.args, instr.op, instr.detail
        numbers = [*map(self._numbers.get, args, args, strict=True)]
        if op in DERIVES and is_copy(instr):
            self._equate(result, numbers[0])
            return
        if (
            op is not ops.OFFSET
            and args
            and (value := self._simplified(instr, numbers)) is not None
        ):
            self._outcome.folded[instr] = value
            self._equate(result, self._numbers.get(value, value))
            return
        if (op.commutative or op is ops.COMPARE) and id(numbers[0]) > id(numbers[1]):
            numbers.reverse()
            detail = predicates.swapped(detail) if op is ops.COMPARE else detail
        if op is ops.COMPARE and numbers[0] is numbers[1]:
            detail = min(detail, predicates.swapped(detail))
        self._look_up(instr, result, (op, detail, *numbers))
        if result in self._numbers and (known := self._narrowed(instr, result)) is not result:
            self._outcome.folded[instr] = known
            self._equate(result, known)

    def _simplified(self, instr: Instr, numbers: list[Value]) -> Value | None:
        op, narrowed = instr.op, numbers
        if not self._conditions.constants.keys().isdisjoint(numbers):
            narrowed = [self._narrowed(instr, number) for number in numbers]
        if isinstance(narrowed[0], Const):
            constants = [number for number in narrowed if isinstance(number, Const)]
            is_constant = len(constants) == len(numbers)
            if is_constant and (
                value := fold(op, instr.detail, constants, cautious=self._cautious)
            ):
                return value
        identity = IDENTITIES.get(op)
        if identity is not None and (simple := identity(instr, narrowed)) is not None:
            return simple
        if op is ops.COMPARE and instr.results[0].type is BOOL:
            return self._decided(instr, numbers)
        return None

    def _narrowed(self, at: Instr, value: Value) -> Value:
        """The constant that a dominating test has shown `value` to be, or else `value`."""
        number = self._numbers.get(value, value)
        if number in self._conditions.constants and (fact := self._conditions.constant(number, at)):
            self._outcome.witnesses[at] = fact.witness
            return fact.other
        return value

    def _decided(self, instr: Instr, numbers: list[Value]) -> Const | None:
        decision = self._conditions.decide(instr.detail, numbers[0], numbers[1], instr)
        if decision is None:
            return None
        self._outcome.witnesses[instr] = decision[1]
        return truth(decision[0])

    def _look_up(self, instr: Instr, result: Var, key: tuple[object, ...]) -> None:
        earlier = self._table.get(key)
        if earlier is None:
            self._table[key] = [instr]
            return
        for other in earlier:
            if other.flags == instr.flags:
                self._numbers[result] = other.results[0]
                return
        for other in earlier:
            if self._outcome.dominators.is_defined_at(other.results[0], instr):
                self._outcome.lookalikes[instr] = other
        earlier.append(instr)

    def _equate(self, result: Var, value: Value) -> None:
        number = self._numbers.get(value, value)
        if number is not result:
            self._numbers[result] = number

    def _access(self, instr: Instr) -> None:
        if self._contents is not None:
            self._remember(instr, self._contents.sources(instr))
        self._forward(instr)

    def _call(self, call: Instr) -> None:
        """A call that writes nothing repeats an earlier one, which neither threw nor hung."""
        result = call.result
        if result is None or call.blocks or call.effects & _UNREPEATABLE:
            return
        numbers = [self._numbers.get(arg, arg) for arg in call.args]
        key = (call.detail, *numbers)
        if not call.effects & INSPECTS:
            self._look_up(call, result, key)
            return
        earlier = self._table.setdefault(key, [])
        if earlier and self._contents is not None:
            self._remember(call, self._contents.same_answer(call, earlier[-1]))
        earlier.append(call)
        self._forward(call)

    def _remember(self, instr: Instr, sources: list[Source] | None) -> None:
        if sources is not None:
            self._outcome.sources[instr] = sources

    def _forward(self, instr: Instr) -> None:
        sources = self._outcome.sources.get(instr)
        if sources is None or instr.result is None:
            return
        first = sources[0]
        if all(s.instr.op is not instr.op or s.instr.flags <= instr.flags for s in sources):
            self._equate(instr.result, first.value)
        elif len(sources) == 1:
            self._outcome.lookalikes[instr] = first.instr

    def _condition(self, instr: Instr) -> Value:
        condition, witnesses = instr.args[0], self._outcome.witnesses
        if isinstance(condition, Var) and condition.definition in witnesses:
            witnesses[instr] = witnesses[condition.definition]
        return self._narrowed(instr, self._numbers.get(condition, condition))

    def _branch(self, branch: Instr) -> None:
        may_decide = self._decidable is None or branch in self._decidable
        if may_decide and (position := self._outcome_of(branch)) is not None:
            self._outcome.taken[branch] = branch.blocks[position]
        else:
            self._conditions.learn_from_branch(branch)

    def _outcome_of(self, branch: Instr) -> int | None:
        """Which of its targets a branch goes to."""
        subject = self._condition(branch)
        if branch.op is ops.SWITCH:
            if any(int_of(value) is None for value in (subject, *branch.args[1:])):
                return None
            return branch.args.index(subject, 1) if subject in branch.args[1:] else 0
        condition: Value | None = subject
        if branch.detail is not None:
            numbers = [self._numbers.get(arg, arg) for arg in branch.args]
            a, b = (self._narrowed(branch, number) for number in numbers)
            condition = compared(branch.detail, a, b) or self._decided(branch, numbers)
            if condition is None and isinstance(a, Const) and isinstance(b, Const):
                condition = fold(ops.COMPARE, branch.detail, (a, b), cautious=self._cautious)
        return 0 if condition is TRUE else 1 if condition is FALSE else None
