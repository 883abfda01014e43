"""Mark backwards every address that must exist, and remember why.

An instruction that needs a real address marks its operand. A mark spreads to whatever that operand
was copied from, and from an object to whatever is stored in it. The reasons form a chain from each
marked allocation to the instruction that forces it.

Where the dialect has a `Sinker`, its limits decide what needs an address, and the allocations that
stay unmarked are exactly those that the engine sinks.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from ..ir import ops
from ..ir.code import Instr, allocation_of, defined_by
from ..ir.details import ELEMENTS, field_space
from ..ir.effects import DEMANDS, STORES
from ..ir.sinker import Cause
from ..ir.values import Const, Value, Var, int_of
from .aliases import EVERY_SPACE, NO
from .carrying import Obstacle, joins_allocations, obstacles_to_carrying
from .components import connected
from .escape import DERIVES

if TYPE_CHECKING:
    from .cache import Analyses

MAX_CHAIN: Final = 12
"""A longer chain is given by its start and its last link."""
MAX_COMPARED: Final = 64
"""In an object with more stores than this, a load is taken to read all of them."""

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
    def __init__(self, analyses: Analyses, obstacles: Iterable[Obstacle] = ()) -> None:
        """`obstacles` keep objects that do not escape. One that does has a better reason."""
        self._analyses = analyses
        self._aliases = analyses.plain_aliases
        self._sinker = sinker = analyses.function.dialect.sinker
        self._marks: dict[Var, tuple[Instr, str | Cause, Var | None, Var]] = {}
        """Each with the next and the last value of its chain."""
        self._pending: list[Var] = []
        self.writes: dict[Value, list[Instr]] = {}
        """By allocation, the stores that would go with it."""
        self._joins: dict[Value, list[Instr]] = {}
        """Under a `Sinker`: by value, the phis that it can be sunk only together with."""
        self._opened: set[Value] = set()
        """The objects all of whose contents are marked."""
        for instr in analyses.reachable:
            (self._seed_within_limits if sinker else self._seed)(instr)
        self._settle()
        if sinker:
            obstacles = (
                *obstacles,
                *obstacles_to_carrying(analyses.reachable, self.writes, sinker),
            )
        for obstacle in obstacles:
            self._mark(*obstacle)
        self._settle()

    def __contains__(self, value: Value) -> bool:
        return value in self._marks

    def chain(self, value: Var) -> list[Mark]:
        """Empty if nothing needs the value."""
        chain: list[Mark] = []
        link: Var | None = value
        while link is not None and link in self._marks:
            at, why, then, last = self._marks[link]
            if isinstance(why, Cause):
                assert self._sinker is not None
                why = self._sinker.describe(why, at, link)
            chain.append(Mark(at, why, then))
            link = last if then and len(chain) == MAX_CHAIN - 1 else then
        return chain

    def groups(self, unmarked: list[Var]) -> Iterator[list[Instr]]:
        """The allocations that a `Sinker` sinks together, with their phis and their stores."""
        phis = (phi for name in unmarked for phi in self._joins.get(name, ()))
        names = dict.fromkeys([*unmarked, *(phi.results[0] for phi in phis)])
        for group in connected(names, self._joined_to):
            yield [i for name in group for i in (name.definition, *self.writes.get(name, ()))]

    def _joined_to(self, value: Var) -> list[Var]:
        sides = (side for phi in self._joins.get(value, ()) for side in (*phi.results, *phi.args))
        return [side for side in sides if isinstance(side, Var)]

    def _mark(self, value: Value, at: Instr, why: str | Cause, then: Var | None = None) -> None:
        if isinstance(value, Var) and value not in self._marks:
            self._marks[value] = at, why, then, self._marks[then][3] if then else value
            self._pending.append(value)

    def _settle(self) -> None:
        for value in self._pending:  # First in, first out: the chains are the shortest.
            (self._spread_within_limits if self._sinker else self._spread)(value)
        self._pending.clear()

    # What the program itself needs

    def _seed(self, instr: Instr) -> None:
        op = instr.op
        for result in instr.results:
            if result.pinned:
                self._mark(result, instr, "it is put in a local, which a debugger can see")
        if op is ops.LOAD or op is ops.STORE:
            self._seed_access(instr)
        elif op is ops.NEW:
            self.writes.setdefault(instr.results[0], []).append(instr)
        elif op not in _PASSES_ON and op not in _ANSWERED_BY_REGISTERS:
            reason = _FORCED_BY.get(op, "an instruction uses its address as a value")
            if op is ops.CALL:
                callee = instr.detail.callee
                reason = f"it is passed to `{callee}`" if callee else "it is passed to a call"
            for arg in instr.args:
                self._mark(arg, instr, reason)

    def _seed_access(self, access: Instr) -> None:
        pointer, *index = access.args[access.op is ops.STORE :]
        place = self._aliases.target(access)
        is_variable = bool(place.terms) or place.offset is None
        if access.detail.space == ELEMENTS and index:
            is_variable = int_of(self._analyses.numbering.of(index[0])) is None
        if is_variable:
            self._mark(pointer, access, "it is indexed by a value that is not constant")
        if access.op is not ops.STORE:
            return
        if allocation_of(place.base):
            self.writes.setdefault(place.base, []).append(access)
        elif isinstance(place.base, Const):
            self._mark(access.args[0], access, f"it is stored in the global `{place.base.name}`")
        else:
            reason = f"it is stored through `{pointer.name}`, which others may reach"
            self._mark(access.args[0], access, reason)

    def _spread(self, value: Var) -> None:
        made = value.definition
        if made.op in _PASSES_ON:
            for source in made.args[:1] if made.op in DERIVES else made.args:
                self._mark(source, made, f"it goes on as `{value.name}`", value)
        for store in self.writes.get(value, ()):
            for stored in store.args if store.op is ops.NEW else store.args[:1]:
                self._mark(stored, store, f"it is stored in `{value.name}`", value)
        if made.op is ops.LOAD:
            for store, stored in self._read_by(made):
                self._mark(stored, store, f"it is stored here, and loaded as `{value.name}`", value)

    def _read_by(self, load: Instr) -> list[tuple[Instr, Value]]:
        """The stores that it may read, each with its value."""
        place = self._aliases.target(load)
        stores = [] if place.base in self._opened else self.writes.get(place.base, [])
        if len(stores) > MAX_COMPARED:
            self._opened.add(place.base)
            place = self._aliases.object_of(place.base)
        found: list[tuple[Instr, Value]] = []
        for store in stores:
            if store.op is ops.NEW:
                fields = zip(map(field_space, store.detail.fields), store.args, strict=True)
                found += [(store, v) for space, v in fields if place.space in (space, EVERY_SPACE)]
            elif self._aliases.alias(self._aliases.target(store), place) is not NO:
                found.append((store, store.args[0]))
        return found

    # What an engine needs

    def _seed_within_limits(self, instr: Instr) -> None:
        op, args = instr.op, instr.args
        if op is ops.STORE:
            self._mark(args[0], instr, Cause.STORED)
            steps = self._aliases.address(args[1]).terms
            if not self._note_write(instr, args[1]) or any(isinstance(i, Var) for i, _ in steps):
                self._mark(args[1], instr, Cause.INDEXED)
        elif op is ops.NEW:
            for arg in args:
                self._mark(arg, instr, Cause.STORED if instr.detail.fields else Cause.USED)
        elif op is ops.PHI:
            for side in (*instr.results, *args) if joins_allocations(instr) else ():
                self._joins.setdefault(side, []).append(instr)
        elif instr.effects & DEMANDS:
            for arg in args:
                self._mark(arg, instr, Cause.USED)
        elif op is ops.OFFSET and instr.effects & STORES:
            self._note_write(instr, args[0])

    def _note_write(self, write: Instr, address: Value) -> bool:
        """False unless it writes to an allocation that is not a finished box."""
        base = self._aliases.address(address).base
        if phi := defined_by(base, ops.PHI):
            base = phi.args[0]
        allocation = defined_by(base, ops.NEW)
        if allocation is None or allocation.detail.fields:
            return False
        self.writes.setdefault(base, []).append(write)
        return True

    def _spread_within_limits(self, value: Var) -> None:
        made = value.definition
        for phi in self._joins.get(value, ()):
            for side in (*phi.results, *phi.args):
                self._mark(side, phi, Cause.PAIRED, value)
        if made.op is not ops.PHI:  # Any other phi is an obstacle in itself.
            for position, arg in enumerate(made.args):
                if made.op is ops.OFFSET and not position:
                    self._mark(arg, made, Cause.DERIVED, value)
                else:  # The chain ends here: why the result is needed explains nothing more.
                    self._mark(arg, made, Cause.USED)
