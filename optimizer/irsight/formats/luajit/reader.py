"""Lower a trace to the IR: one block for what runs once, and one for the loop.

A `PHI` has no name of its own. Inside the loop, and in the snapshot just above `LOOP`, the
reference of its first operand stands for it. A trace without a loop returns its last snapshot.
"""

from operator import attrgetter
from typing import Final

from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.dialect import Dialect
from ...ir.effects import DEFERRED, DEMANDS, EXITS, OBSERVABLE
from ...ir.problems import INVALID_IR, UNDEFINED_NAME, Problem
from ...ir.sinker import CARRIED
from ...ir.text import Span
from ...ir.types import ANY
from ...ir.values import Const, Value, Var
from .listing import MAX_ERRORS, Line, Listing
from .lowering import BASE, TYPE_NAMED, constant, field_access, meaning_of, mode_of
from .sinking import SINKER
from .syntax import DOUBTFUL, REFERENCE, Operand

DIALECT: Final = Dialect(reassigns=False, falls_through=True, sinker=SINKER)

_FLAGS: Final = {"": 0, ">": EXITS | DEMANDS, "}": DEFERRED}
_CARRIED: Final = frozenset({CARRIED})
_FRAME: Final = Const(ANY, BASE)


def read(text: str) -> Function:
    listing = Listing(text)
    sections = listing.sections
    function = Function(sections.name, text, DIALECT)
    function.reshapable = False
    function.replaceable = True  # Nothing calls it, so it needs no summary.
    if sections.first is not None:
        function.header.start, function.header.end = sections.first.span()
    _Lowering(listing, function).run()
    function.problems = sorted(listing.problems, key=lambda problem: problem.span)
    # An aborted trace was never optimized, and never runs.
    is_moot = sections.is_aborted or bool(sections.shortcoming(text))
    function.notices = [] if is_moot else listing.notices
    function.advisable = not (is_moot or listing.notices)
    return function


class _Lowering:
    def __init__(self, listing: Listing, function: Function) -> None:
        self._listing = listing
        self._function = function
        self._values: dict[str, Value | None] = {BASE: _FRAME}
        """By reference; None for a store."""
        self._values.update((name, Const(ANY, name)) for name in listing.unread)

    def run(self) -> None:
        listing, function, entry = self._listing, self._function, Block()
        function.blocks.append(entry)
        if listing.loop is None:
            self._straight(entry)
        else:
            self._looping(entry, Span(*listing.loop.span("statement")))
        function.statements.sort(key=attrgetter("start"))
        function.connect()

    def _straight(self, block: Block) -> None:
        for phi in self._listing.phis:
            span = Span(phi.parts.start("statement"), phi.end)
            self._refuse(INVALID_IR, span, "a `PHI` needs a `LOOP` above it")
        lines = self._listing.once
        last = next((line for line in reversed(lines) if line.code is None), None)
        for line in lines:
            if line is not last:
                self._lower(line, block)
        if last is None:
            block.end_implicitly(ops.RETURN)
            return
        end, heading = self._lower(last, block), self._listing.sections.last
        end.op, end.detail = ops.RETURN, (heading and heading["link"]) or ""
        end.effects |= DEMANDS

    def _looping(self, entry: Block, label: Span) -> None:
        loop = Block("LOOP")
        loop.start, loop.end = label
        self._function.blocks.append(loop)
        self._function.statements.append(loop)
        once, repeated = self._listing.once, self._listing.repeated
        if once and once[-1].code is None:
            once, repeated = once[:-1], [once[-1], *repeated]
        for line in once:
            self._lower(line, entry)
        entry.end_implicitly(ops.JUMP, [loop])
        phis = [phi for line in self._listing.phis if (phi := self._open_phi(line, entry, loop))]
        for line in repeated:
            self._lower(line, loop)
        for phi in phis:
            right: Operand = phi.syntax.operands[1]
            is_bound = right.kind == REFERENCE
            value = self._bound(right, phi.syntax) if is_bound else constant(right, counts=False)
            phi.args.append(value)
            phi.link()
        loop.end_implicitly(ops.JUMP, [loop])

    def _open_phi(self, line: Line, entry: Block, loop: Block) -> Instr | None:
        """It gets its second operand once the loop is read."""
        assert line.code is not None
        name, left = line.operands[0].text, self._values.get(line.operands[0].text)
        if not isinstance(left, Var) or left.definition.block is not entry:
            if name not in self._listing.unread:
                message = "the first operand must be a value from above `LOOP` with no other `PHI`"
                self._refuse(INVALID_IR, line.span_of(line.operands[0].span), message)
            return None
        result = self._values[name] = Var(name, TYPE_NAMED[line.code.type])
        phi = Instr(ops.PHI, [left], result, None, [entry, loop])
        phi.effects = line.code.opcode.effects | _FLAGS[line.parts["flag"]] & DEFERRED
        self._place(phi, line, loop)
        return phi

    def _lower(self, line: Line, block: Block) -> Instr:
        parts, _, code, operands = line
        op, effects, detail, counts = meaning_of(code) if code else (ops.SNAPSHOT, 0, None, False)
        values, args = self._values, []
        for operand in operands:
            kind, text, _ = operand
            if kind == REFERENCE:
                args.append(values.get(text) or self._bound(operand, line))
            elif kind != DOUBTFUL:
                args.append(constant(operand, counts=counts))
            else:
                args.append(values.get(text) or Const(ANY, text))
        if code is None:
            instr = Instr(op, args)
        else:
            name, flag, carried = parts.group("reference", "flag", "carried")
            result = None if op is ops.STORE else Var(name, TYPE_NAMED[code.type])
            if name in values:
                span = Span(*parts.span("reference"))
                self._refuse(INVALID_IR, span, f"`{name}` is defined twice")
            values[name] = result
            if op is ops.STORE:
                args.reverse()
                if code.opcode.name == "FSTORE":
                    detail = field_access(mode_of(args[1]), code.type)
            elif code.opcode.name == "HIOP" and block.instrs:
                block.instrs[-1].effects |= OBSERVABLE  # The two are one operation.
            instr = Instr(op, args, result, detail)
            instr.effects = effects | _FLAGS[flag]
            if carried:
                instr.flags = _CARRIED
        instr.link()
        self._place(instr, line, block)
        return instr

    def _place(self, instr: Instr, line: Line, block: Block) -> None:
        instr.start, instr.end = line.parts.start("statement"), line.end
        instr.syntax = line
        block.append(instr)
        self._function.statements.append(instr)

    def _bound(self, operand: Operand, line: Line) -> Value:
        name = operand.text
        if value := self._values.get(name):
            return value
        span = line.span_of(operand.span)
        if name in self._values:
            self._refuse(INVALID_IR, span, f"`{name}` is a store, which has no value")
        else:
            self._refuse(UNDEFINED_NAME, span, f"reference `{name}` is not defined above this line")
        return Const(ANY, name)

    def _refuse(self, rule: str, span: Span, message: str) -> None:
        """Where lines are left out, what is missing may be among them."""
        if len(self._listing.problems) < MAX_ERRORS and not self._listing.has_gaps:
            self._listing.problems.append(Problem(rule, span, message))
