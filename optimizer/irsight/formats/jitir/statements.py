"""Lower one parsed line to one instruction. Labels and locals are left for the reader to bind."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

from ...ir import ops
from ...ir.code import Instr
from ...ir.details import Access, Call, Item, Shape, Snapshot, SunkObject, field_space
from ...ir.effects import ANY_ACCESS, THROWS
from ...ir.problems import INVALID_IR, SYNTAX_ERROR, Problem, nearest
from ...ir.text import Span
from ...ir.types import ANY, BOOL, REFERENCE, Type
from ...ir.values import UNSET, Value, Var, int_of
from ..refusals import MAX_QUOTED
from ..shapes import Extent, Parts
from .syntax import MAX_PROBLEMS, Form
from .vocabulary import (
    ACC,
    CONTROL,
    ELEMENT,
    GLOBAL,
    MAX_RANGE,
    NAMED_LITERALS,
    OPERATIONS,
    TESTS,
    global_address,
    literal,
    range_members,
)


class Line:
    """A parsed line of a function. It is the `syntax` of its instruction."""

    __slots__ = ("code", "form", "parts", "places", "problems", "start")

    def __init__(
        self, form: Form, parts: Parts, code: str, start: int, problems: list[Problem]
    ) -> None:
        self.form = form
        self.parts = parts
        self.code = code
        self.start = start
        self.problems = problems
        """Those of the whole function."""
        self.places: Sequence[Extent | None] = form.operands
        """Where each operand of the instruction is written."""

    @property
    def statement(self) -> str:
        return self.text(self.form.body) or self.code

    def text(self, extent: Extent | None) -> str:
        return extent.text(self.parts) if extent else ""

    def texts(self, extents: Iterable[Extent]) -> list[str]:
        return [extent.text(self.parts) for extent in extents]

    def span(self, extent: Extent | None) -> Span:
        """The whole statement, for what is not written."""
        extent = extent or self.form.body
        if extent is None:
            return Span(self.start, self.start + len(self.code))
        return extent.span(self.parts, self.start)

    def complain(
        self, at: Extent | None, message: str, rule: str = INVALID_IR, cure: str | None = None
    ) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(Problem(rule, self.span(at), message, cure))

    def distinct(self, extents: Sequence[Extent], what: str) -> list[str]:
        """The texts of names that must all differ."""
        names, seen = self.texts(extents), set()
        for name, extent in zip(names, extents, strict=True):
            if name in seen:
                self.complain(extent, f"{what} `{name}` is listed twice")
            seen.add(name)
        return names

    def value(self, extent: Extent) -> Value:
        word = extent.text(self.parts)
        if word[0] == "%" or word == ACC:
            return Var(word)
        return literal(word) or self._refuse_literal(extent, word)

    def values(self) -> list[Value]:
        return [*map(self.value, self.form.operands)]

    def result(self, type_: Type = ANY) -> Var | None:
        target = self.form.target
        return Var(target.text(self.parts), type_) if target else None

    def _refuse_literal(self, extent: Extent, word: str) -> Value:
        shown = word[:MAX_QUOTED]
        if word.removeprefix("-").isdecimal():
            self.complain(extent, f"`{shown}` does not fit in 64 bits")
        elif len(self.problems) < MAX_PROBLEMS:
            cure = nearest(word, NAMED_LITERALS) or ("%" + word if word.isidentifier() else None)
            message = f"expected a register or a literal, found `{shown}`"
            self.complain(extent, message, SYNTAX_ERROR, cure)
        return UNSET


def _operation(line: Line) -> Instr:
    op, type_, detail = OPERATIONS[line.form.words[0]]
    return _noting_throws(Instr(op, line.values(), line.result(type_), detail))


def _short(line: Line) -> Instr:
    op, type_, detail = OPERATIONS[line.form.words[0]]
    instr = Instr(op, [Var(ACC), *line.values()], Var(ACC, type_), detail)
    instr.fixed = 0b11
    line.places = [None, *line.places]
    return _noting_throws(instr)


def _noting_throws(instr: Instr) -> Instr:
    if instr.op in ops.DIVISIONS and not int_of(instr.args[1]):
        instr.effects |= THROWS
    return instr


def _ldar(line: Line) -> Instr:
    return Instr(ops.MOVE, line.values(), Var(ACC))


def _star(line: Line) -> Instr:
    line.places = [None]
    return Instr(ops.MOVE, [Var(ACC)], Var(line.text(line.form.operands[0])))


def _phi(line: Line) -> Instr:
    return Instr(ops.PHI, line.values(), line.result())


def _shape(line: Line, form: Form) -> Shape:
    return Shape(line.text(form.subject), tuple(line.distinct(form.names, "the field")))


def _new(line: Line) -> Instr:
    return Instr(ops.NEW, line.values(), line.result(REFERENCE), _shape(line, line.form))


def _is(line: Line) -> Instr:
    return Instr(ops.IS, line.values(), line.result(BOOL), line.text(line.form.subject))


def _place(line: Line) -> tuple[list[Value], Access]:
    """The operands of a load or store in the order of the text, and the memory they name."""
    form = line.form
    if form.subject:
        line.places = [form.subject, *form.operands]
        return [global_address(line.text(form.subject)), *line.values()], GLOBAL
    return line.values(), Access(field_space(line.text(form.names[0]))) if form.names else ELEMENT


def _load(line: Line) -> Instr:
    address, access = _place(line)
    return Instr(ops.LOAD, address, line.result(), access)


def _store(line: Line) -> Instr:
    (*address, value), access = _place(line)
    line.places = [line.places[-1], *line.places[:-1]]
    return Instr(ops.STORE, [value, *address], None, access)


def _bulk(line: Line) -> Instr:
    op = ops.FILL if line.form.words[0] == "fill" else ops.COPY
    return Instr(op, line.values(), None, ELEMENT)


def _call(line: Line) -> Instr:
    form, call = line.form, Instr(ops.CALL, [], line.result())
    places: list[Extent] = []
    for position, extent in enumerate(form.operands):
        if position not in form.ranges:
            call.args.append(line.value(extent))
        elif members := range_members(*line.texts(form.ranges[position])):
            call.fixed |= ((1 << len(members)) - 1) << len(call.args) + 1
            call.args += map(Var, members)
        else:
            rule = f"at most {MAX_RANGE:,} registers that differ only in a rising number"
            line.complain(extent, f"a range is {rule}, such as `%r2..%r4`")
            call.args.append(UNSET)
        places += [extent] * (len(call.args) - len(places))
    line.places = places
    call.detail = Call(line.text(form.subject), (ANY_ACCESS,) * len(call.args))
    return call


def _guard(line: Line) -> Instr:
    form = line.form
    names = line.distinct([sunk.target for sunk in form.sunk if sunk.target], "the sunk object")
    is_sunk = set(names).__contains__
    places = form.operands[:1]

    def item(extent: Extent) -> Item:
        if is_sunk(name := line.text(extent)):
            return name
        places.append(extent)
        return len(places) - 1

    items = tuple(map(item, form.operands[1:]))
    objects = tuple(
        SunkObject(name, sunk.subject and _shape(line, sunk), tuple(map(item, sunk.operands)))
        for name, sunk in zip(names, form.sunk, strict=True)
    )
    line.places = places
    snapshot = Snapshot(line.text(form.subject), items, objects)
    return Instr(ops.GUARD, [*map(line.value, places)], None, snapshot)


def _control(line: Line) -> Instr:
    opcode, *qualifier = line.form.words
    instr = Instr(CONTROL[opcode], line.values())
    if instr.op is ops.TRY:
        instr.detail = qualifier == ["finally"]
    elif qualifier:
        instr.detail = TESTS[qualifier[0]]
    return instr


def _local(line: Line) -> Instr:
    return Instr(ops.NOTE, [], None, line.distinct(line.form.operands, "the local"))


def _debugger(line: Line) -> Instr:
    return Instr(ops.DEBUGGER, [])


def entry(line: Line) -> Instr:
    """A function's header, or `osr`."""
    instr = Instr(ops.ENTRY, [])
    instr.define([*map(Var, line.distinct(line.form.operands, "the register"))])
    instr.fixed = 1
    return instr


LOWERINGS: Final[Mapping[str, Callable[[Line], Instr]]] = {
    "operation": _operation,
    "short": _short,
    "ldar": _ldar,
    "star": _star,
    "phi": _phi,
    "new": _new,
    "is": _is,
    "load": _load,
    "store": _store,
    "bulk": _bulk,
    "call": _call,
    "guard": _guard,
    "control": _control,
    "local": _local,
    "debugger": _debugger,
    "osr": entry,
}
"""By the kind of form."""
