"""Keep managed objects in registers, and build them only where a plan says they are needed.

Each register of a web gets one new register for each member, so a move of the object becomes a
move of each member, and where the object's registers merge, so do those of its members.
"""

from ..analysis.aliases import MUST
from ..analysis.cache import Analyses
from ..analysis.folding import truth
from ..analysis.sinking import Sinking
from ..analysis.webs import Member, Web, first_values, identity, other_names
from ..ir import ops, predicates
from ..ir.code import Instr, through_moves
from ..ir.details import ELEMENTS, Access, Item, Shape, Snapshot, SunkObject, field_space
from ..ir.editor import Editor
from ..ir.types import ANY, I64, REFERENCE
from ..ir.values import NULL, Const, Value, Var, int_const


class Dissolution:
    """Made before any fix, since it asks the analyses; `apply` then only edits."""

    def __init__(self, plan: Sinking, analyses: Analyses) -> None:
        self._plan = plan
        self._webs: dict[Value, Web] = {name: web for web in plan.webs for name in web.names}
        self._registers: dict[tuple[str, Member], str] = {}
        self._members = {web: self._members_of(web) for web in plan.webs}
        self._answers = {
            question: _answer(question, web, analyses)
            for web in plan.webs
            for question in web.questions
        }
        self._twins = {
            store: list(other_names(web, store, analyses))
            for web in plan.webs
            for store in web.accesses
            if web.copies and store.op is ops.STORE
        }
        self._roots = {name: through_moves(name) for name in self._webs}

    def apply(self, editor: Editor) -> None:
        self._editor, plan = editor, self._plan
        if plan.frontier is not None:
            for escape, names in plan.frontier.before.items():
                self._build_all(names, escape)
            for (source, target), names in plan.frontier.between.items():
                if source.terminator.op is not ops.JUMP:
                    source = editor.split_edges([source], target, target.name, "build")
                self._build_all(names, source.terminator)
        for guard in {guard: None for web in plan.webs for guard in web.exits}:
            self._sink_into(guard)
        for question, answer in self._answers.items():
            editor.become(question, ops.BRANCH if question.op is ops.BRANCH else ops.MOVE, [answer])
        for link in plan.links:
            if link.maker.op is ops.STORE:
                editor.delete(link.maker)
        for web in plan.webs:
            self._dissolve(web)

    def _members_of(self, web: Web) -> list[Member]:
        """Those that need a register: all, unless the object is never built."""
        plan = self._plan
        if not (plan.frontier or any(member.exits for member in plan.webs)):
            return [
                *{member: None for access, member in web.accesses.items() if access.op is ops.LOAD}
            ]
        if web.length is not None:
            return list(range(web.length))
        first = [member for allocation in web.allocations for member in first_values(allocation)]
        return list(dict.fromkeys([*first, *web.accesses.values()]))

    def _register(self, name: Value, member: Member) -> Var:
        key = (name.name, member)
        if key not in self._registers:
            self._registers[key] = self._editor.fresh(ANY, name.name, str(member)).name
        return Var(self._registers[key])

    def _set(self, name: Value, member: Member, value: Value, at: Instr) -> None:
        self._editor.compute(ops.MOVE, [value], self._register(name, member), before=at)

    def _dissolve(self, web: Web) -> None:
        editor, members = self._editor, self._members[web]
        for allocation in web.allocations:
            self._initialize(web, allocation)
        for copy in web.copies:
            if not copy.implicit:
                self._copy_members(copy, members)
        for access, member in web.accesses.items():
            if access.deleted:
                continue
            if access.op is ops.LOAD:
                editor.become(access, ops.MOVE, [self._register(access.args[0], member)])
                continue
            value, base = access.args[:2]
            for name in (base, *self._twins.get(access, ())) if member in members else ():
                self._set(name, member, value, access)
            editor.delete(access)

    def _initialize(self, web: Web, allocation: Instr) -> None:
        name, values = allocation.results[0], first_values(allocation)
        default = NULL if web.length is None else int_const(I64, 0)
        for member in self._members[web]:
            value = values.get(member, default)
            self._set(name, member, default if value in self._webs else value, allocation)
        self._editor.delete(allocation)

    def _copy_members(self, copy: Instr, members: list[Member]) -> None:
        editor, target = self._editor, copy.results[0]
        for member in members:
            sources: list[Value] = [self._register(arg, member) for arg in copy.args]
            made = Instr(copy.op, sources, self._register(target, member), None, list(copy.blocks))
            editor.insert(made, before=copy)
        editor.delete(copy)

    def _build_all(self, names: list[Var], at: Instr) -> None:
        first_names: dict[Value, Var] = {}
        for name in names:
            first = first_names.setdefault(self._roots[name], name)
            if first is name:
                self._build(name, at)
            else:
                self._editor.compute(ops.MOVE, [first], Var(name.name, REFERENCE), before=at)

    def _build(self, name: Var, at: Instr) -> None:
        editor, web = self._editor, self._webs[name]
        members = self._members[web]
        values: list[Value] = [self._register(name, member) for member in members]
        built = Var(name.name, REFERENCE)
        if name.name == editor.function.dialect.accumulator:
            built = editor.fresh(REFERENCE, name.name)
        if web.length is None:
            editor.compute(ops.NEW, values, built, before=at, detail=_shape(web, members))
        else:
            editor.compute(ops.ARRAY, [int_const(I64, web.length)], built, before=at)
            for index, value in enumerate(values):
                args = [value, built, int_const(I64, index)]
                editor.insert(Instr(ops.STORE, args, None, Access(ELEMENTS)), before=at)
        if built.name != name.name:
            editor.compute(ops.MOVE, [built], Var(name.name, REFERENCE), before=at)

    def _sink_into(self, guard: Instr) -> None:
        """Other fixes may have sunk their objects here already."""
        snapshot: Snapshot = guard.detail
        args = guard.args[:1]
        taken = {sunk.name for sunk in snapshot.objects}
        sunk_names: dict[Value, str] = {}
        pending: list[Value] = []

        def item_for(value: Value) -> Item:
            if value not in self._webs:
                args.append(value)
                return len(args) - 1
            root = self._roots[value]
            if root not in sunk_names:
                is_free = (
                    value.name not in taken
                    and value.name != self._editor.function.dialect.accumulator
                )
                sunk_names[root] = (
                    value.name if is_free else self._editor.fresh(ANY, value.name).name
                )
                taken.add(sunk_names[root])
                pending.append(value)
            return sunk_names[root]

        def carried(items: tuple[Item, ...]) -> tuple[Item, ...]:
            return tuple(i if isinstance(i, str) else item_for(guard.args[i]) for i in items)

        items = carried(snapshot.items)
        objects = [sunk._replace(items=carried(sunk.items)) for sunk in snapshot.objects]
        for name in pending:  # Grows with each link that is followed.
            web, contents = self._webs[name], self._contents(name, guard)
            shape = _shape(web, list(contents)) if web.length is None else None
            objects.append(
                SunkObject(
                    sunk_names[self._roots[name]], shape, tuple(map(item_for, contents.values()))
                )
            )
        self._editor.set_args(guard, args)
        guard.detail, guard.fixed, guard.rewritten = (
            Snapshot(snapshot.callee, items, tuple(objects)),
            0,
            True,
        )

    def _contents(self, name: Value, guard: Instr) -> dict[Member, Value]:
        members = self._members[self._webs[name]]
        contents: dict[Member, Value] = {member: self._register(name, member) for member in members}
        for link in self._plan.links:
            if link.holder is name and guard in link.seen_by:
                contents[link.member] = link.held
        return contents


def _shape(web: Web, members: list[Member]) -> Shape:
    fields = (str(member).removeprefix(field_space("")) for member in members)
    return Shape(web.allocations[0].detail.name, tuple(fields))


def _answer(question: Instr, web: Web, analyses: Analyses) -> Const:
    if question.op is ops.LENGTH:
        return int_const(I64, web.length or 0)
    if question.op is ops.IS:
        return truth(web.length is None and web.allocations[0].detail.name == question.detail)
    a, b = question.args
    # Until the object is built, nothing outside its web can be it.
    is_same = a in web.names and b in web.names and identity(a, b, analyses) is MUST
    return truth(is_same == (question.detail == predicates.EQ))
