"""The registers through which one managed object, or several that meet in phis, is known.

A *web* is closed under moves and phis. Its objects can live in registers for as long as every use
is one that the registers can answer, and no store can be seen through a second name.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from operator import attrgetter
from typing import Final

from ..ir import ops, predicates
from ..ir.code import Instr, through_moves
from ..ir.details import ELEMENTS, field_space
from ..ir.values import UNSET, Value, Var, int_of
from .aliases import MAY, MUST, NO, Alias
from .cache import Analyses

MAX_NAMES: Final = 64
MAX_ELEMENTS: Final = 8
"""A longer array stays in memory."""

type Member = str | int
"""The space of a field, or the index of an element."""


@dataclass(slots=True, eq=False, repr=False)
class Web:
    """Its names, and their uses by kind."""

    allocations: list[Instr] = field(default_factory=list)
    names: list[Var] = field(default_factory=list)
    copies: list[Instr] = field(default_factory=list)
    """Moves and phis, the implicit ones too."""
    accesses: dict[Instr, Member] = field(default_factory=dict)
    questions: dict[Instr, None] = field(default_factory=dict)
    """What asks for the length, the shape or the identity."""
    exits: dict[Instr, None] = field(default_factory=dict)
    """The guards whose snapshot holds it."""
    escapes: dict[Instr, None] = field(default_factory=dict)
    """What needs the real object."""
    length: int | None = None
    """Set for arrays."""

    def without(self, instrs: Container[Instr]) -> Web:
        return replace(
            self,
            allocations=[made for made in self.allocations if made not in instrs],
            copies=[copy for copy in self.copies if copy not in instrs],
            accesses={a: member for a, member in self.accesses.items() if a not in instrs},
            questions={question: None for question in self.questions if question not in instrs},
            exits={guard: None for guard in self.exits if guard not in instrs},
        )


def web_of(allocation: Instr, analyses: Analyses) -> Web | None:
    """None if its registers may also hold something else, or are visible to a debugger."""
    web = Web(names=[allocation.results[0]], length=_length(allocation))
    if allocation.op is ops.ARRAY and web.length is None:
        return None
    for name in web.names:
        made = name.definition
        if made.op is allocation.op and _kind(made) == _kind(allocation):
            web.allocations.append(made)
        elif made.op is ops.MOVE or made.op is ops.PHI:
            web.copies.append(made)
        else:
            return None
        sources = made.args if made.op in (ops.MOVE, ops.PHI) else []
        copies = filter(lambda user: user.op in (ops.MOVE, ops.PHI), name.users)
        for other in chain(sources, map(attrgetter("result"), copies)):
            if not isinstance(other, Var):
                if other is not UNSET:
                    return None
            elif other not in web.names:
                web.names.append(other)
                if len(web.names) > MAX_NAMES:
                    return None
        if name.pinned:
            return None
    for name in web.names:
        for user in name.users:
            if user.op not in (ops.MOVE, ops.PHI):
                _classify(web, user, analyses)
    return web


def lone_web(allocation: Instr, analyses: Analyses) -> Web | None:
    """The object under its first name only: to be copied or merged is then to escape."""
    name = allocation.results[0]
    web = Web([allocation], [name], length=_length(allocation))
    if name.pinned or (allocation.op is ops.ARRAY and web.length is None):
        return None
    for user in name.users:
        if user.op is ops.PHI:
            edges = (place for place, arg in enumerate(user.args) if arg is name)
            web.escapes.update(dict.fromkeys(map(user.read_at, edges)))
        else:
            _classify(web, user, analyses)
    return web


def identity(a: Value, b: Value, analyses: Analyses) -> Alias:
    """Whether two names of one web, both at hand, are the same object."""
    a, b = through_moves(a), through_moves(b)
    if a is b:
        return MUST
    assert isinstance(a, Var) and isinstance(b, Var)
    if analyses.dominators.precedes(b.definition, a.definition):
        a, b = b, a
    is_newer = b.definition.op is not ops.PHI and analyses.dominators.precedes(
        a.definition, b.definition
    )
    return NO if is_newer else MAY


def other_names(web: Web, store: Instr, analyses: Analyses) -> dict[Var, Alias]:
    """The other names that are still needed after a store, and may see it."""
    base, is_defined_at = store.args[1], analyses.dominators.is_defined_at
    return {
        name: alias
        for name in web.names
        if name is not base
        and is_defined_at(name, store)
        and analyses.liveness.is_live_after(name, store)
        and (alias := identity(name, base, analyses)) is not NO
    }


def confusion(web: Web, analyses: Analyses) -> Instr | None:
    """A use whose outcome depends on whether two names are one object, where that is not known."""
    for access in web.accesses:
        if access.op is ops.STORE and MAY in other_names(web, access, analyses).values():
            return access
    for user in (*web.questions, *web.exits):
        if not are_told_apart([arg for arg in user.args if arg in web.names], analyses):
            return user
    return None


def are_told_apart(names: Sequence[Value], analyses: Analyses) -> bool:
    """Whether it is known which of them are one object."""
    return all(identity(a, b, analyses) is not MAY for a, b in combinations(names, 2))


def first_values(allocation: Instr) -> dict[Member, Value]:
    fields = allocation.detail.fields if allocation.op is ops.NEW else ()
    return dict(zip(map(field_space, fields), allocation.args, strict=False))


def _classify(web: Web, user: Instr, analyses: Analyses) -> None:
    op = user.op
    if op is ops.LOAD or (op is ops.STORE and user.args[0] not in web.names):
        base, *index = user.args[op is ops.STORE :]
        member = _member(web, user, index, analyses) if base in web.names else None
        if member is not None:
            web.accesses[user] = member
            return
    is_identity = op in (ops.COMPARE, ops.BRANCH) and user.detail in (predicates.EQ, predicates.NE)
    if is_identity or op is ops.IS or (op is ops.LENGTH and web.length is not None):
        web.questions[user] = None
    elif op is ops.GUARD and user.args[0] not in web.names:
        web.exits[user] = None
    else:
        web.escapes[user] = None


def _member(web: Web, access: Instr, index: list[Value], analyses: Analyses) -> Member | None:
    space: str = access.detail.space
    if web.length is None:
        return None if space == ELEMENTS else space
    position = int_of(analyses.numbering.of(index[0])) if index else None
    return position if position is not None and 0 <= position < web.length else None


def _length(allocation: Instr) -> int | None:
    length = int_of(through_moves(allocation.args[0])) if allocation.op is ops.ARRAY else None
    return length if length is not None and 0 <= length <= MAX_ELEMENTS else None


def _kind(allocation: Instr) -> str | int | None:
    return allocation.detail.name if allocation.op is ops.NEW else _length(allocation)
