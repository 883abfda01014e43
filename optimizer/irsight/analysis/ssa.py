"""The SSA view of a function whose registers are reassigned.

A reader gives each operand the name of its register. The view binds it to the definition that it
reads, adding an implicit phi, a *merge*, where different definitions meet. Names stay as they are.

A merge that nothing reads is kept too, without becoming a user of its operands: it says what the
register holds there, which is how an equality between registers survives a join.
"""

from bisect import bisect_left
from collections.abc import Container, Hashable, Iterable, Iterator
from typing import Final

from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.lazy import Lazy, lazy
from ..ir.types import ANY, BOOL, I64, Type
from ..ir.values import UNSET, Const, Value, Var
from .dominators import Dominators, Writes

MAX_MERGED: Final = 64
"""How many merges a value is followed through, to the instructions that read it."""
MAX_OPERANDS: Final = 1000
"""A longer instruction is not searched for each of its operands."""

_KEEP_THEIR_KIND: Final = (ops.MOVE, ops.PHI, ops.AND, ops.OR, ops.XOR)


class _Register:
    def __init__(self) -> None:
        self.definitions: list[Var] = []
        self.written: dict[Block, list[tuple[int, Var]]] = {}
        self.merged: dict[Block, Var] = {}
        self.writes: Writes | None = None


class RegisterView(Lazy):
    def __init__(self, function: Function, dominators: Dominators) -> None:
        super().__init__()
        self._function = function
        self._dominators = dominators
        self._registers: dict[str, _Register] = {}
        self._merges: list[Instr] = []
        self._collect_definitions()
        for name, register in self._registers.items():
            if len(register.definitions) > 1:
                self._place_merges(name, register)
        self._bind_operands()
        self._link_merges()
        self._pin_registers_read_unset()
        if function.dialect.dynamic:
            self._infer_kinds()

    def value_in(self, name: str, at: Instr) -> Value:
        """What the register holds just before `at`; UNSET if that is not one known value."""
        register = self._registers.get(name)
        if register is None:
            return UNSET
        if register.writes is None:
            only = register.definitions[0]
            return only if self._dominators.is_defined_at(only, at) else UNSET
        block = at.block
        written = register.written.get(block)
        if written and (position := bisect_left(written, (at.index,))):
            return written[position - 1][1]
        if block in register.merged:
            return register.merged[block]
        site = register.writes.above(block)
        if site is None:
            return UNSET
        return register.written[site][-1][1] if site in register.written else register.merged[site]

    def holds(self, value: Value, at: Instr) -> bool:
        """Whether the name of `value` still stands for it just before `at`."""
        return not isinstance(value, Var) or self.value_in(value.name, at) is value

    def is_written_once(self, var: Var) -> bool:
        return self._registers[var.name].definitions == [var]

    def is_surely_set(self, value: Value) -> bool:
        return (value.definition if isinstance(value, Var) else value) not in self._maybe_unset

    def add_with_merges(self, writes: Iterable[Hashable], found: set[Hashable]) -> None:
        """Add `writes` to `found`, and each merge that what they write may reach."""
        pending = list(writes)
        while pending:
            if (write := pending.pop()) not in found:
                found.add(write)
                pending += self._merges_of.get(write, ())

    @lazy
    def _merges_of(self) -> dict[Hashable, list[Instr]]:
        """By definition, or by UNSET, the merges that have it as an operand."""
        merges: dict[Hashable, list[Instr]] = {}
        for merge in self._merges:
            for arg in merge.args:
                merges.setdefault(arg.definition if isinstance(arg, Var) else arg, []).append(merge)
        return merges

    @lazy
    def _maybe_unset(self) -> set[Hashable]:
        found: set[Hashable] = set()
        self.add_with_merges([UNSET], found)
        return found

    def _collect_definitions(self) -> None:
        for instr in [self._function.header, *self._function.instructions()]:
            block, index = instr.block, instr.index
            if block not in self._dominators.rank:
                continue
            if instr.blocks and instr.op is not ops.PHI:
                block, index = instr.blocks[0], -1
            for result in instr.results:
                register = self._registers.get(result.name)
                if register is None:
                    register = self._registers[result.name] = _Register()
                register.definitions.append(result)
                written = register.written.setdefault(block, [])
                if written and written[-1][0] == index:
                    written.pop()
                written.append((index, result))

    def _place_merges(self, name: str, register: _Register) -> None:
        register.writes = Writes(self._dominators, register.written)
        type_ = ANY if self._function.dialect.dynamic else register.definitions[0].type
        for join in register.writes.joins:
            register.merged[join] = Var(name, type_)
        rank = self._dominators.rank
        for join, result in register.merged.items():
            preds = [*filter(rank.__contains__, join.preds)]
            merge = Instr(ops.PHI, self._values_after(name, preds), result, None, preds)
            merge.block, merge.implicit = join, True
            join.merges = [*join.merges, merge]
            self._merges.append(merge)

    def _values_after(self, name: str, blocks: list[Block]) -> list[Value]:
        """The blocks that throw to one handler form a chain, and few of them write the register."""
        register, parent = self._registers[name], self._dominators.parent
        values: list[Value] = []
        previous = None
        for block in blocks:
            is_site = block in register.written or block in register.merged
            inherits = values and not is_site and parent[block] is previous
            values.append(values[-1] if inherits else self.value_in(name, block.instrs[-1]))
            previous = block
        return values

    def _bind_operands(self) -> None:
        """Operands in unreachable code, and those that no write reaches, get a stand-in."""
        self._read_unset: set[str] = set()
        rank = self._dominators.rank
        for instr in self._function.instructions():
            for position, arg in enumerate(instr.args):
                if not isinstance(arg, Var):
                    continue
                at = instr.read_at(position)
                value = self._read(arg.name, at) if at.block in rank else UNSET
                instr.args[position] = self._stand_in(arg) if value is UNSET else value
            instr.link()

    def _read(self, name: str, at: Instr) -> Value:
        value = self.value_in(name, at)
        register = self._registers.get(name)
        if value is UNSET and register is not None and register.writes is None:
            self._place_merges(name, register)
            return self.value_in(name, at)
        return value

    def _stand_in(self, operand: Var) -> Var:
        self._read_unset.add(operand.name)
        stand_in = Var(operand.name, operand.type)
        merge = Instr(ops.PHI, [UNSET], stand_in, None, self._function.blocks[:1])
        merge.block, merge.implicit = self._function.blocks[0], True
        self._merges.append(merge)
        return stand_in

    def _link_merges(self) -> None:
        pending = [merge for merge in self._merges if merge.results[0].users]
        linked = set(pending)
        while pending:
            merge = pending.pop()
            merge.link()
            for arg in merge.args:
                if (
                    isinstance(arg, Var)
                    and arg.definition.implicit
                    and arg.definition not in linked
                ):
                    linked.add(arg.definition)
                    pending.append(arg.definition)

    def _pin_registers_read_unset(self) -> None:
        """Deleting the last write of a register that is still named would leave it undefined."""
        for name in self._read_unset & self._registers.keys():
            for definition in self._registers[name].definitions:
                definition.pinned = True

    def _infer_kinds(self) -> None:
        """Assume that each copy has the kind of its first known source, until another differs."""
        rank = self._dominators.rank
        written = [i for i in self._function.instructions() if i.block in rank]
        copies = [i for i in [*written, *self._merges] if i.op in _KEEP_THEIR_KIND]
        kinds: dict[Value, Type | None] = {copy.results[0]: None for copy in copies}
        readers: dict[Value, list[Instr]] = {}
        for copy in copies:
            for arg in copy.args:
                if not isinstance(arg, Const):
                    readers.setdefault(arg, []).append(copy)
        pending = copies[::-1]
        while pending:
            copy = pending.pop()
            seen = {kinds.get(arg, arg.type) for arg in copy.args} - {None}
            if copy.op not in (ops.MOVE, ops.PHI) and not seen <= {BOOL} and not seen <= {I64}:
                seen = {ANY}
            kind = ANY if len(seen) > 1 else next(iter(seen), None)
            if kind is not kinds[copy.results[0]]:
                kinds[copy.results[0]] = kind
                pending += readers.get(copy.results[0], ())
        for value, kind in kinds.items():
            value.type = kind or ANY


def definitions_behind(
    starts: Iterable[Hashable], known: Container[Hashable] = ()
) -> Iterator[Hashable]:
    """Each start, and whatever feeds one that is a merge, nearest first; not beyond `known`."""
    found = list(starts)
    seen = set(found)
    for current in found:
        if current in known:
            continue
        yield current
        if isinstance(current, Instr) and current.implicit and current.op is ops.PHI:
            for arg in current.args:
                if isinstance(arg, Var) and arg.definition not in seen:
                    seen.add(arg.definition)
                    found.append(arg.definition)


def reads_of(written: Var) -> Iterator[tuple[Instr, int] | None]:
    """Each written operand that may read `written`, also through merges; None if too many."""
    values, seen = [written], {written}
    for value in values:
        for user in value.users:
            if user.op is not ops.PHI or not user.implicit:
                if len(user.args) > MAX_OPERANDS:
                    yield None
                for place, arg in enumerate(user.args):
                    if arg is value:
                        yield user, place
            elif user.results[0] not in seen:
                seen.update(user.results)
                values += user.results
                if len(values) > MAX_MERGED:
                    yield None
