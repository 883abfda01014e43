"""Where a managed object is needed as such, so that it can live in registers everywhere else.

Objects that nothing but guards need are built in their exits, and so are objects that point at each
other and at worst reach guards. One that escapes is built at its frontier.
"""

from dataclasses import dataclass, field
from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.details import field_space
from ..ir.values import Var
from .cache import Analyses
from .frontier import Aftermath, Frontier, find_frontier
from .webs import Member, Web, are_told_apart, confusion, lone_web, web_of

MAX_LINKED: Final = 8
MAX_NESTED: Final = 32
"""Nested objects sink one by one, each in a round of its own."""


@dataclass(slots=True, eq=False, repr=False)
class Link:
    """The one instruction that puts an object of the group into a member of another."""

    maker: Instr
    holder: Var
    member: Member
    held: Var
    seen_by: set[Instr] = field(default_factory=set)
    """The guards at which it has been made."""


@dataclass(slots=True, eq=False, repr=False)
class Sinking:
    """A plan for one web, or for several that are linked."""

    webs: list[Web]
    """Without what lies beyond the frontier, which stays as it is."""
    links: list[Link] = field(default_factory=list)
    frontier: Frontier | None = None


def plan_sinking(allocation: Instr, analyses: Analyses) -> Sinking | None:
    plan = _plan(allocation, analyses)
    if plan is None or (plan.frontier and any(map(_is_deeply_nested, plan.frontier.before))):
        return None
    exits = [guard for web in plan.webs for guard in web.exits]
    return plan if all(len(guard.detail.objects) < MAX_NESTED for guard in exits) else None


def _is_deeply_nested(escape: Instr) -> bool:
    """Whether it makes an object that goes into another, and that into the next, and so on."""
    maker: Instr | None = escape
    for _ in range(MAX_NESTED):
        if maker is None or maker.op is not ops.NEW:
            return False
        maker = next(iter(maker.results[0].users), None)
    return True


def _plan(allocation: Instr, analyses: Analyses) -> Sinking | None:
    web = web_of(allocation, analyses)
    if web is not None and not web.escapes and not confusion(web, analyses):
        return Sinking([web])
    if web is not None and not web.copies:
        return _linked(web, analyses) or _partial(web, allocation, analyses)
    plan = _partial(web, allocation, analyses) if web is not None else None
    if plan is None and (web := lone_web(allocation, analyses)) is not None:
        plan = _partial(web, allocation, analyses)
    return plan


def _partial(web: Web, allocation: Instr, analyses: Analyses) -> Sinking | None:
    after = Aftermath(web.escapes, web.names, analyses)
    frontier = None if allocation in after else find_frontier(web.allocations, after)
    if frontier is None or not all(_can_hold_code(*edge, analyses) for edge in frontier.between):
        return None
    assert analyses.registers is not None
    for live in (*frontier.before.values(), *frontier.between.values()):
        if not are_told_apart(live, analyses) or not all(
            map(analyses.registers.is_surely_set, live)
        ):
            return None
    virtual = web.without(after)
    return None if confusion(virtual, analyses) else Sinking([virtual], frontier=frontier)


def _can_hold_code(source: Block, target: Block, analyses: Analyses) -> bool:
    if source.terminator.op is ops.JUMP:
        return True
    is_plain = source.terminator.op is ops.BRANCH and not target.anchored
    return is_plain and analyses.function.reshapable


def _linked(web: Web, analyses: Analyses) -> Sinking | None:
    """Only for cycles: otherwise the outermost object can go first, and then the next."""
    webs = {web.names[0]: web}
    links: list[Link] = []
    pending = [web]
    for held in pending:
        for escape in held.escapes:
            found = _links_made_by(escape, held.names[0])
            holder = found[0].holder if found else None
            if holder is None or holder.definition.op is not ops.NEW:
                return None
            if holder not in webs:
                other = web_of(holder.definition, analyses)
                if other is None or other.copies or len(webs) == MAX_LINKED:
                    return None
                webs[holder] = other
                pending.append(other)
            links += found
    if all(link.holder is not web.names[0] for link in links):
        return None
    guards = {guard for member in webs.values() for guard in member.exits}
    if len({(link.holder, link.member) for link in links}) < len(links):
        return None
    for link in links:
        accesses = webs[link.holder].accesses
        if any(member == link.member and a is not link.maker for a, member in accesses.items()):
            return None
        after = Aftermath([link.maker], list(webs), analyses)
        link.seen_by = {g for g in guards if analyses.dominators.precedes(link.maker, g)}
        if any(guard in after for guard in guards - link.seen_by):
            return None
    return Sinking(list(webs.values()), links)


def _links_made_by(escape: Instr, held: Var) -> list[Link]:
    if escape.op is ops.NEW:
        fields = (
            f for f, arg in zip(escape.detail.fields, escape.args, strict=True) if arg is held
        )
        return [Link(escape, escape.results[0], field_space(name), held) for name in fields]
    if escape.op is ops.STORE and len(escape.args) == 2 and escape.args[0] is held:
        holder = escape.args[1]
        return [Link(escape, holder, escape.detail.space, held)] if isinstance(holder, Var) else []
    return []
