"""Lower the text of one function, and say what is wrong with it."""

import re
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.code import ALL_FIXED, Block, Function, Instr
from ...ir.kinds import admits, needed_kinds
from ...ir.problems import INVALID_IR, SYNTAX_ERROR, Problem, undefined
from ...ir.text import Span
from ...ir.types import BOOL, F64, I64, REFERENCE
from ...ir.values import UNSET, Const, Var
from ...ir.wording import counted
from ..refusals import ReadError
from ..shapes import Extent
from .chunks import function_name
from .phis import PhiBinder, stray_blocks
from .regions import Regions
from .statements import LOWERINGS, Line, entry
from .syntax import MAX_PROBLEMS, code_lines, parse
from .vocabulary import ACC, DIALECT

_ANY_NAME: Final = re.compile(r"%?\w+", re.ASCII)
_KIND_NAMES: Final = {
    I64: "an integer",
    F64: "a float",
    BOOL: "a boolean",
    REFERENCE: "an object or array",
}
_REGION_OPS: Final = (ops.TRY, ops.LEAVE, ops.END_FINALLY)


class Signature(NamedTuple):
    arity: int | None
    """None if any number of arguments will do."""
    is_repeated: bool = False


class Reader:
    def __init__(self, text: str, signatures: Mapping[str, Signature]) -> None:
        self._function = Function(function_name(text), text, DIALECT)
        self._signatures = signatures
        self._problems = self._function.problems
        self._block: Block | None = self._new_block()
        """The block that the next statement continues; None after a terminator."""
        self._labels: dict[str, Block] = {}
        self._written: list[Instr] = []
        self._closing = Span(0, 0)
        self._excused: set[str] = set()
        """The names in lines that could not be read, which may have been meant to define them."""

    def read(self) -> Function:
        function = self._function
        self._read_lines()
        self._resolve_labels()
        self._check_operands(self._bind_locals())
        unsure: Collection[Block] = ()
        if any(block.terminator.op in _REGION_OPS for block in function.blocks):
            unsure = self._connect_regions()
        function.connect()
        function.syntax = stray_blocks(function)
        phis = [instr for instr in self._written if instr.op is ops.PHI]
        if phis and not self._problems:
            binder = PhiBinder(function, unsure)
            for phi in phis:
                binder.bind(phi)
        self._problems.sort(key=lambda problem: problem.span)
        del self._problems[MAX_PROBLEMS:]
        return function

    # Lines

    def _read_lines(self) -> None:
        start, code = 0, ""
        for start, code in code_lines(self._function.text):
            if len(self._problems) >= MAX_PROBLEMS:
                continue
            try:
                form, parts = parse(code)
            except ReadError as error:
                self._problems.append(error.problem.shifted(start))
                self._excused.update(_ANY_NAME.findall(code), [ACC])
                continue
            line = Line(form, parts, code, start, self._problems)
            if form.label:
                self._start_block(line, form.label)
            if lower := LOWERINGS.get(form.kind):
                self._add(lower(line), line)
            elif form.kind == "header":
                self._read_header(line)
            elif form.kind == "declaration":
                line.complain(None, "`declare` cannot stand inside a function", SYNTAX_ERROR)
        end = start + len(code)
        self._closing = Span(start, end)
        if not code.startswith("}"):
            message = f"expected `}}` to end `{self._function.name}`"
            self._problems.append(Problem(SYNTAX_ERROR, Span(end, end), message))
        if self._block is not None:
            self._block.end_implicitly(ops.RETURN)

    def _read_header(self, line: Line) -> None:
        header = self._function.header = entry(line)
        header.start, header.end = line.span(None)
        header.syntax = line
        name = self._function.name
        if name in self._signatures and self._signatures[name].is_repeated:
            line.complain(line.form.subject, f"the function `{name}` is defined more than once")

    def _new_block(self, name: str = "") -> Block:
        block = Block(name)
        self._function.blocks.append(block)
        return block

    def _start_block(self, line: Line, label: Extent) -> None:
        block = self._new_block(line.text(label))
        block.start, block.end = line.start, line.start + line.code.index(":") + 1
        if self._labels.setdefault(block.name, block) is not block:
            line.complain(label, f"the label `{block.name}` is already defined")
        if self._block is not None:
            self._block.end_implicitly(ops.JUMP, [block])
        self._block = block
        self._function.statements.append(block)

    def _add(self, instr: Instr, line: Line) -> None:
        block = self._block = self._block or self._new_block()
        instr.start, instr.end = line.span(None)
        instr.syntax = line
        block.append(instr)
        self._function.statements.append(instr)
        self._written.append(instr)
        if instr.op is ops.TRY:
            self._block = self._new_block()
            self._block.attached = True
            instr.blocks = [self._block]
        elif line.form.kind == "control":
            self._block = None
        elif instr.op is ops.ENTRY:
            if instr.index or block.attached or block is self._function.blocks[0]:
                line.complain(None, "`osr` must come first in a block that nothing leads to")
            else:
                block.anchored = True
                self._function.other_roots.append(block)

    # Names

    def _report_undefined(
        self, what: str, name: str, line: Line, at: Extent | None, known: Collection[str]
    ) -> None:
        if name in self._excused or len(self._problems) >= MAX_PROBLEMS:
            return
        span = line.span(at)
        # Another name is no cure for the unwritten accumulator, or for a member of a range.
        self._problems.append(undefined(what, name, span, known if line.text(at) == name else ()))

    def _resolve_labels(self) -> None:
        for instr in self._written:
            line: Line = instr.syntax
            if not line.form.names or line.form.kind not in ("control", "phi"):
                continue
            targets = []
            for extent in line.form.names:
                name = line.text(extent)
                if name not in self._labels:
                    self._report_undefined("the label", name, line, extent, self._labels)
                targets.append(self._labels.get(name, instr.block))
            if instr.op is not ops.PHI:
                instr.blocks = [*instr.blocks, *targets]
            if instr.op in _REGION_OPS:
                targets[0].anchored = True
            if instr.op is ops.LEAVE:
                instr.detail = targets[0]

    def _bind_locals(self) -> Collection[str]:
        """Returns their names."""
        locals_: dict[str, None] = {}
        has_branched = False
        for instr in self._written:
            has_branched |= instr.syntax.form.kind == "control"
            if instr.op is ops.NOTE:
                locals_.update(dict.fromkeys(instr.detail))
                if has_branched:  # Deleting its block would change what a debugger sees.
                    self._function.advisable = False
        for instr in [self._function.header, *self._written] if locals_ else ():
            if instr.op is ops.DEBUGGER:
                instr.args = [*map(Var, locals_)]
                instr.define([*map(Var, locals_)])
                instr.fixed = ALL_FIXED
                instr.syntax.places = [None] * len(locals_)
            for result in instr.results:
                result.pinned = result.name in locals_
        return locals_

    def _check_operands(self, locals_: Collection[str]) -> None:
        written = [r.name for i in [self._function.header, *self._written] for r in i.results]
        defined = dict.fromkeys([*written, *sorted(locals_)])
        for instr in self._written:
            for position, arg in enumerate(instr.args):
                if isinstance(arg, Const):
                    if arg is not UNSET and not admits(instr, position, arg):
                        self._report_wrong_kind(instr, position)
                elif arg.name not in defined:
                    place = instr.syntax.places[position]
                    self._report_undefined("the register", arg.name, instr.syntax, place, defined)
            if instr.op is ops.CALL:
                self._check_call(instr, len(instr.args))
            elif instr.op is ops.GUARD:
                self._check_call(instr, len(instr.detail.items))

    @staticmethod
    def _report_wrong_kind(instr: Instr, position: int) -> None:
        line: Line = instr.syntax
        needed = " or ".join(_KIND_NAMES[kind] for kind in needed_kinds(instr, position))
        message = f"`{line.form.words[-1]}` needs {needed} here, not `{instr.args[position].name}`"
        line.complain(line.places[position], message)

    def _check_call(self, instr: Instr, count: int) -> None:
        line: Line = instr.syntax
        callee, at = instr.detail.callee, line.form.subject
        if callee not in self._signatures:
            self._report_undefined("the function", callee, line, at, self._signatures)
            return
        arity = self._signatures[callee].arity
        if arity is not None and arity != count and UNSET not in instr.args:
            line.complain(at, f"`{callee}` takes {counted(arity, 'argument')}, not {count}")

    # Regions

    def _connect_regions(self) -> Collection[Block]:
        """Returns the blocks that a phi may list more predecessors of than they have."""
        is_sound = not self._problems
        regions = Regions(self._function)
        for at, message in regions.complaints.items() if is_sound else ():
            span = Span(at.start, at.end) if at.start >= 0 else self._closing
            self._problems.append(Problem(INVALID_IR, span, message))
        unreached = (block for block in self._function.blocks if block not in regions.open)
        unsure = regions.handlers().union(block for block in unreached if block.anchored)
        regions.split_at_throws()
        return unsure
