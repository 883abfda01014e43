"""Mark backwards every address that must exist, as LuaJIT does, and remember why.

An instruction that needs a real address marks its operand. A mark spreads to whatever that operand
was copied from, and from an object to whatever is stored in it. The reasons form a chain from each
marked allocation to the instruction that forces it.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from ..ir import ops
from ..ir.code import Instr
from ..ir.details import ELEMENTS
from ..ir.values import Const, Value, Var, int_of
from .cache import Analyses
from .escape import DERIVES

_PASSES_ON: Final = DERIVES | {ops.PHI, ops.SELECT}
_ANSWERED_BY_REGISTERS: Final = frozenset(
    {ops.FREE, ops.LIFETIME, ops.LENGTH, ops.IS, ops.DEBUG, ops.GUARD, ops.COMPARE, ops.BRANCH}
)
_FORCED_BY: Final = {
    ops.RETURN: "it is returned",
    ops.THROW: "it is thrown",
    ops.PRINT: "it is printed",
    ops.DEBUGGER: "a debugger can see it",
    ops.BARRIER: "it is accessed as volatile or atomic",
    ops.FILL: "it is filled in bulk",
    ops.COPY: "it is copied in bulk",
}


class Mark(NamedTuple):
    at: Instr
    reason: str
    then: Var | None = None
    """The marked value that the chain goes on with; None if `at` is what forces it."""


class Marks:
    def __init__(self, analyses: Analyses) -> None:
        self._aliases = analyses.plain_aliases
        self._numbering = analyses.numbering
        self._marks: dict[Var, Mark] = {}
        self._stored_in: dict[Value, list[tuple[Instr, Value]]] = {}
        self._pending: list[Var] = []
        for instr in analyses.reachable:
            self._seed(instr)
        for value in self._pending:  # First in, first out: the chains are the shortest.
            self._spread(value)

    def chain(self, value: Var) -> list[Mark]:
        """Empty if nothing needs the value."""
        chain = []
        link: Var | None = value
        while link is not None and (mark := self._marks.get(link)) is not None:
            chain.append(mark)
            link = mark.then
        return chain

    def _mark(self, value: Value, at: Instr, reason: str, then: Var | None = None) -> None:
        if isinstance(value, Var) and value not in self._marks:
            self._marks[value] = Mark(at, reason, then)
            self._pending.append(value)

    def _seed(self, instr: Instr) -> None:
        op, args = instr.op, instr.args
        for result in instr.results:
            if result.pinned:
                self._mark(result, instr, "it is put in a local, which a debugger can see")
        if op is ops.LOAD or op is ops.STORE:
            self._seed_access(instr)
        elif op is ops.NEW:
            self._stored_in.setdefault(instr.results[0], []).extend((instr, arg) for arg in args)
        elif op not in _PASSES_ON and op not in _ANSWERED_BY_REGISTERS:
            reason = _FORCED_BY.get(op, "an instruction uses its address as a value")
            if op is ops.CALL:
                reason = (
                    f"it is passed to `{instr.detail.callee}`"
                    if instr.detail.callee
                    else "it is passed to a call"
                )
            for arg in args:
                self._mark(arg, instr, reason)

    def _seed_access(self, access: Instr) -> None:
        pointer, *index = access.args[access.op is ops.STORE :]
        place = self._aliases.target(access)
        is_variable = bool(place.terms) or place.offset is None
        if access.detail.space == ELEMENTS and index:
            is_variable = int_of(self._numbering.of(index[0])) is None
        if is_variable:
            self._mark(pointer, access, "it is indexed by a value that is not constant")
        if access.op is not ops.STORE:
            return
        if isinstance(place.base, Var) and place.base.definition.op in ops.ALLOCATIONS:
            self._stored_in.setdefault(place.base, []).append((access, access.args[0]))
        elif isinstance(place.base, Const):
            self._mark(access.args[0], access, f"it is stored in the global `{place.base.name}`")
        else:
            self._mark(
                access.args[0],
                access,
                f"it is stored through `{pointer.name}`, which others may reach",
            )

    def _spread(self, value: Var) -> None:
        made = value.definition
        if made.op in _PASSES_ON:
            for source in made.args[:1] if made.op in DERIVES else made.args:
                self._mark(source, made, f"it goes on as `{value.name}`", value)
        for store, stored in self._stored_in.get(value, ()):
            self._mark(stored, store, f"it is stored in `{value.name}`", value)
        for store, stored in self._stores_read_by(made):
            self._mark(stored, store, f"it is stored here, and loaded as `{value.name}`", value)

    def _stores_read_by(self, load: Instr) -> Iterator[tuple[Instr, Value]]:
        if load.op is ops.LOAD:
            yield from self._stored_in.pop(self._aliases.target(load).base, ())
