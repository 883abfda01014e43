"""Where a value is at hand: the dominating equals of SSA text, or the registers that hold it.

The registers that hold one number at a point are what V8 calls an equivalence set. Asking the SSA
view for them, rather than tracking them, carries the sets across blocks and into handlers.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from ..ir import ops
from ..ir.code import Instr
from ..ir.lazy import Lazy, lazy
from ..ir.values import Const, Value, Var
from .numbering import Numbering
from .ssa import RegisterView

MAX_REGISTERS: Final = 12
"""How many of the first registers that ever held a value, and of the latest, are tried."""


class Holders(Lazy):
    def __init__(self, numbering: Numbering, registers: RegisterView | None) -> None:
        super().__init__()
        self._numbering = numbering
        self._registers = registers

    def earlier_equal(self, result: Var) -> Var | None:
        """A value that is at hand where `result` is defined, and can stand in for it."""
        if self._registers is None:
            return self._dominating_equals.get(result)
        at = result.definition
        if at.op is ops.PHI:
            at = at.block.first_after_phis()
        return next((h for h in self.of(result, at) if self.is_older(h, result)), None)

    def of(self, value: Value, at: Instr) -> Iterator[Var]:
        """The registers that hold `value` just before `at`, the longest holder first."""
        assert self._registers is not None
        numbers, value_in = self._numbering.numbers, self._registers.value_in
        number = numbers.get(value, value)
        names = self._names.get(number)
        if names is None:
            tried = [value.name] if isinstance(value, Var) else []
        elif len(names) <= 2 * MAX_REGISTERS:
            tried = list(names)
        else:
            tried = [*islice(names, MAX_REGISTERS), *self._recent_names(value)]
        shadow = self._numbering.function.dialect.shadow
        for name in tried:
            if shadow and name.startswith(shadow):
                continue
            held = value_in(name, at)
            if isinstance(held, Var) and numbers.get(held, held) is number:
                yield held

    def is_older(self, holder: Var, other: Var) -> bool:
        """For two values of one number."""
        return self._places.get(holder, 0) < self._places.get(other, 0)

    def _recent_names(self, value: Value) -> list[str]:
        place = self._places.get(value, 0)
        members = self._members[self._numbering.of(value)]
        return [member.name for member in members[max(place - MAX_REGISTERS, 0) : place + 1]]

    @lazy
    def _members(self) -> dict[Value, list[Var]]:
        """The values of each number that several share, in reverse postorder."""
        members: dict[Value, list[Var]] = {}
        for value, number in self._numbering.numbers.items():
            assert isinstance(value, Var)
            if number not in members:
                members[number] = [number] if isinstance(number, Var) else []
            members[number].append(value)
        return members

    @lazy
    def _names(self) -> dict[Value, dict[str, None]]:
        classes = self._members.items()
        return {number: {member.name: None for member in members} for number, members in classes}

    @lazy
    def _places(self) -> dict[Value, int]:
        return {v: place for members in self._members.values() for place, v in enumerate(members)}

    @lazy
    def _dominating_equals(self) -> dict[Var, Var]:
        """In preorder, a value that does not dominate one member dominates no later one."""
        dominators, inexact = self._numbering.dominators, self._numbering.inexact
        found: dict[Var, Var] = {}
        for number, members in self._members.items():
            if isinstance(number, Const):
                continue
            survivor = None
            for member in sorted(members, key=lambda var: dominators.place(var.definition)):
                if survivor is not None and dominators.is_defined_at(survivor, member.definition):
                    if survivor.type is member.type:
                        found[member] = survivor
                elif member not in inexact:
                    survivor = member
        return found
