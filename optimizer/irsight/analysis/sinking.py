"""Where a managed object is needed as such, so that it can live in registers everywhere else.

Three cases are known. A web that nothing but guards needs is built in their exits. An object that
escapes on some paths is built where each of those begins to need it. Objects that point at each
other, and at worst reach guards, are built in the exits together.
"""

from dataclasses import dataclass, field
from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.details import field_space
from ..ir.values import Var
from .cache import Analyses
from .webs import Member, Web, confusion, web_of

MAX_LINKED: Final = 8


@dataclass(slots=True)
class Link:
    """The one instruction that puts an object of the group into a member of another."""

    maker: Instr
    holder: Var
    member: Member
    held: Var
    seen_by: set[Instr] = field(default_factory=set)
    """The guards at which it has been made."""


@dataclass(slots=True)
class Sinking:
    webs: list[Web]
    links: list[Link] = field(default_factory=list)
    built_before: list[Instr] = field(default_factory=list)
    built_between: list[tuple[Block, Block]] = field(default_factory=list)
    real: set[Instr] = field(default_factory=set)
    """The uses that come after the object is built, and stay as they are."""


def plan_sinking(web: Web, analyses: Analyses) -> Sinking | None:
    if not web.escapes:
        return None if web.copies and confusion(web, analyses) else Sinking([web])
    return None if web.copies else _linked(web, analyses) or _partial(web, analyses)


class _Aftermath:
    """What can run after one of `starts`, before the object is allocated anew."""

    def __init__(self, starts: list[Instr], allocation: Instr) -> None:
        self._allocation = allocation
        self.first: dict[Block, int] = {}
        self.entered: set[Block] = set()
        for start in starts:
            self.first[start.block] = min(start.index, self.first.get(start.block, start.index))
        pending = [target for block in self.first for target in block.succs]
        while pending:
            block = pending.pop()
            # Whatever names the object in its own block comes after the allocation.
            if block not in self.entered and block is not allocation.block:
                self.entered.add(block)
                pending += block.succs

    def __contains__(self, instr: Instr) -> bool:
        return (
            instr.block in self.entered
            or self.first.get(instr.block, instr.index + 1) <= instr.index
        )


def _partial(web: Web, analyses: Analyses) -> Sinking | None:
    allocation, name = web.allocations[0], web.names[0]
    after = _Aftermath(list(web.escapes), allocation)
    plan = Sinking([web], real={use for use in web.uses if use in after})
    is_ever_spared = False
    blocks = [allocation.block]
    seen = set(blocks)
    for block in blocks:
        if block in after.first:
            plan.built_before.append(block.instrs[after.first[block]])
            continue
        for target in dict.fromkeys(block.succs):
            if target is allocation.block or not analyses.liveness.is_live_in(name, target):
                is_ever_spared = True
            elif target in after.entered:
                plan.built_between.append((block, target))
            elif target not in seen:
                seen.add(target)
                blocks.append(target)
        is_ever_spared |= not block.succs
    can_build = all(_can_hold_code(*edge, analyses) for edge in plan.built_between)
    return plan if is_ever_spared and can_build else None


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
        after = _Aftermath([link.maker], link.holder.definition)
        link.seen_by = {g for g in guards if analyses.dominators.precedes(link.maker, g)}
        if any(guard in after for guard in guards - link.seen_by):
            return None
    return Sinking(list(webs.values()), links)


def _links_made_by(escape: Instr, held: Var) -> list[Link]:
    if escape.op is ops.NEW:
        pairs = zip(escape.detail.fields, escape.args, strict=True)
        return [
            Link(escape, escape.results[0], field_space(f), held) for f, arg in pairs if arg is held
        ]
    if escape.op is ops.STORE and len(escape.args) == 2 and escape.args[0] is held:
        holder = escape.args[1]
        return [Link(escape, holder, escape.detail.space, held)] if isinstance(holder, Var) else []
    return []
