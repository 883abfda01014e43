"""Lower the text of one function, and say what is wrong with it."""

from typing import Final

from ...analysis.dominators import Dominators
from ...ir import ops
from ...ir.code import ALL_FIXED, Block, Function, Instr
from ...ir.effects import FAULTS
from ...ir.problems import NO_ADVICE, SYNTAX_ERROR, Problem
from ...ir.text import Span
from ...ir.types import OTHER
from ...ir.values import Value, Var, undef
from .checking import Checker
from .chunks import function_name
from .lexical import without_comments
from .lowering import clear_safe_divisions, lower
from .scope import Scope
from .speculation import connect_rollbacks
from .syntax import MAX_PROBLEMS, Complaints, Statement, statements
from .vocabulary import DIALECT, SHADOW, innermost

_NO_VARIABLE: Final = "__undefined"
"""What Bril's own tools give a phi for an edge on which the variable has no value."""
_END_THE_TEXT: Final = (ops.JUMP, ops.BRANCH, ops.RETURN)
_GO_ON: Final = (ops.SPECULATE, ops.ASSUME)
"""These end a block, and the text after them is their first target."""


class Reader:
    def __init__(self, text: str, scope: Scope) -> None:
        self._code = without_comments(text)
        self._function = Function(function_name(self._code), text, DIALECT)
        self._complaints = Complaints(self._function.problems)
        self._checker = Checker(scope, self._complaints)
        self._labels: dict[str, Block] = {}
        self._by_opcode: dict[str, list[Instr]] = {}

    def read(self) -> Function:
        function, body = self._function, self._read_statements()
        whole = set(self._checker.check([s for s in body if s.form.kind == "instruction"]))
        self._make_blocks([s for s in body if s in whole or s.form.kind == "label"])
        self._check_shadows()
        written = [s for s in function.statements if isinstance(s, Instr)]
        for instr in written:
            self._bind_labels(instr)
        clear_safe_divisions(written, function.header)
        if "speculate" in self._by_opcode or "guard" in self._by_opcode:
            self._connect_speculation()
        function.connect()
        if not function.problems:
            self._check_returns()
            self._bind_phis()
            self._limit_advice(written)
        function.problems.sort(key=lambda problem: problem.span)
        del function.problems[MAX_PROBLEMS:]
        return function

    def _read_statements(self) -> list[Statement]:
        body: list[Statement] = []
        for statement in statements(self._code, self._complaints):
            kind, span = statement.form.kind, Span(statement.start, statement.end)
            if kind == "closing":
                self._check_end(span.end)
                return body
            if kind == "header" and not self._code[: span.start].strip():
                self._read_header(statement)
            elif kind in ("instruction", "label"):
                body.append(statement)
            else:
                self._complaints.add(span, "this cannot stand inside a function", SYNTAX_ERROR)
        end = len(self._code.rstrip())
        if not self._code.endswith("}", 0, end):
            message = f"expected `}}` to end `{self._function.name}`"
            self._complaints.add(Span(end, end), message, SYNTAX_ERROR)
        return body

    def _check_end(self, end: int) -> None:
        if rest := self._code[end:].lstrip():
            start = len(self._code) - len(rest)
            message = "expected the end of the line after `}`"
            self._complaints.add(Span(start, start + len(rest.rstrip())), message, SYNTAX_ERROR)

    def _read_header(self, statement: Statement) -> None:
        self._checker.read_header(statement)
        header = self._function.header
        header.define([Var(name, type_) for name, type_ in self._checker.types.items()])
        header.start, header.end = statement.start, statement.end
        header.syntax, header.fixed = statement, 1

    # Blocks

    def _make_blocks(self, body: list[Statement]) -> None:
        function = self._function
        block: Block | None = self._new_block()
        for statement in body:
            if statement.form.kind == "label":
                above, block = block, self._labelled_block(statement)
                if above is not None:
                    above.end_implicitly(ops.JUMP, [block])
                function.statements.append(block)
                continue
            instr, block = lower(statement, self._checker.types), block or self._new_block()
            block.append(instr)
            function.statements.append(instr)
            self._by_opcode.setdefault(statement.opcode, []).append(instr)
            if instr.op in _END_THE_TEXT:
                block = None
            elif instr.op in _GO_ON:
                block = self._new_block()
                block.attached, instr.blocks = True, [block]
        if block is not None:
            block.end_implicitly(ops.RETURN)

    def _new_block(self, name: str = "") -> Block:
        self._function.blocks.append(Block(name))
        return self._function.blocks[-1]

    def _labelled_block(self, label: Statement) -> Block:
        block = self._new_block(label.name(label.form.labels[0]))
        block.start, block.end = label.start, label.end
        if self._labels.setdefault(block.name, block) is not block:
            message = f"the label `{block.name}` is already defined"
            self._complaints.at(label, label.form.labels[0], message)
        return block

    def _bind_labels(self, instr: Instr) -> None:
        statement: Statement = instr.syntax
        for place in statement.form.labels:
            name = statement.name(place)
            if name not in self._labels:
                self._complaints.undefined("the label", name, statement.span(place), self._labels)
            if instr.op is not ops.PHI:
                instr.blocks = [*instr.blocks, self._labels.get(name, instr.block)]

    def _check_returns(self) -> None:
        function, header = self._function, self._function.header.syntax
        if header is None or not header.form.type:
            return
        if not any(block.terminator.implicit and not block.succs for block in function.blocks):
            return
        reached = (block.terminator for block in Dominators(function).order)
        returns = [end for end in reached if end.op is ops.RETURN]
        if not returns or not all(end.implicit for end in returns):
            return
        if written := self._by_opcode.get("ret"):
            written[0].block.addressed = True  # Nothing reaches it, but the text needs one.
        else:
            message = f"`{function.name}` has a return type, but no `ret`"
            self._complaints.at(header, header.form.functions[0], message)

    # Extensions

    def _check_shadows(self) -> None:
        written = {instr.results[0].name for instr in self._by_opcode.get("set", ())}
        read: set[str] = set()
        for get in self._by_opcode.get("get", ()):
            statement, name = get.syntax, get.results[0].name
            if name in read:
                self._complaints.at(
                    statement, statement.form.target, f"`{name}` has a `get` already"
                )
            elif SHADOW + name not in written and name not in self._complaints.excused:
                message = f"there is no `set {name}` for this to read"
                self._complaints.at(statement, statement.form.opcode, message)
            read.add(name)

    def _bind_phis(self) -> None:
        """An edge goes by the nearest label at or before its source."""
        if "phi" not in self._by_opcode:
            return
        labels, label = {}, ""
        for block in self._function.blocks:
            label = labels[block] = block.name or label
        for phi in self._by_opcode["phi"]:
            statement: Statement = phi.syntax
            named = map(statement.name, reversed(statement.form.labels))
            entries = dict(zip(named, reversed(statement.form.words), strict=True))
            phi.blocks = phi.block.preds.copy()
            places = [entries.get(labels[pred]) for pred in phi.blocks]
            phi.args = [self._phi_operand(phi, place) for place in places]
            # Interpreters differ on whether one phi sees the next, so no fix may make it matter.
            phi.fixed = ALL_FIXED
        self._function.reshapable = False

    def _phi_operand(self, phi: Instr, place: int | None) -> Value:
        statement, types = phi.syntax, self._checker.types
        name = _NO_VARIABLE if place is None else statement.parts[place]
        if name in types:
            return Var(name, types[name])
        if name != _NO_VARIABLE:
            self._complaints.undefined("the variable", name, statement.span(place), types)
        return undef(phi.results[0].type)

    def _connect_speculation(self) -> None:
        for guard in self._by_opcode.get("guard", ()):
            guard.blocks[1].anchored = True
        for call in self._by_opcode.get("call", ()):
            call.fixed = 1  # Moved, it could land inside a speculation, where calls are errors.
        if not connect_rollbacks(self._function):
            self._decline("paths disagree on which `speculate` is in force")
        elif "set" in self._by_opcode or "phi" in self._by_opcode:
            self._decline("it mixes speculation with SSA")

    def _limit_advice(self, written: list[Instr]) -> None:
        types = set(self._checker.types.values())
        if any(innermost(type_).kind == OTHER for type_ in types) or "isnull" in self._by_opcode:
            self._decline("not all its types are known before it runs, or it uses structs")
        if "undef" in self._by_opcode or "phi" in self._by_opcode:
            for instr in written:
                if instr.op is not ops.MOVE and instr.op is not ops.PHI:
                    instr.effects |= FAULTS  # Any variable may be undefined.

    def _decline(self, reason: str) -> None:
        function = self._function
        if function.advisable:
            message = f"`{function.name}` gets no advice, since {reason}"
            start = max(function.header.start, 0)
            span = Span(start, start + len(function.name))
            function.notices.append(Problem(NO_ADVICE, span, message))
        function.advisable = False
