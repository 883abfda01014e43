"""Read one function."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Final

from ...ir import ops
from ...ir.code import Block, Function, Instr
from ...ir.dialect import Dialect
from ...ir.problems import INVALID_IR, NO_ADVICE, SYNTAX_ERROR, UNDEFINED_NAME, Problem
from ...ir.text import Span
from ...ir.types import Type
from ...ir.values import Value, Var
from ..refusals import ReadError
from .calls import BYTE
from .chunks import NAMELESS, function_name, outline
from .lexical import BLANKS, Masked, is_numbered
from .meaning import ENDS_BLOCK, FRAGILE, REENTERS, RIGID, UNBOUND
from .scope import Scope
from .source import Source, Written
from .statements import INSIDE, Statements
from .structure import structure_problems
from .symbols import Header, Symbols
from .templates import Templates

DIALECT: Final = Dialect(reassigns=False, poison=True, bulk=BYTE, sigil="%", separator=".")

_OWN_BULK: Final = frozenset(
    {
        "@memset",
        "@memcpy",
        "@memmove",
        '"no-builtins"',
        '"no-builtin-memset"',
        '"no-builtin-memcpy"',
    }
)
"""There may be no library to call, or this function may be it."""
_OWN_HEAP: Final = frozenset(
    {'"no-builtins"', '"no-builtin-malloc"', '"no-builtin-calloc"', '"no-builtin-free"'}
)
_UNTOUCHABLE: Final = frozenset({"naked", "presplitcoroutine", '"coroutine.presplit"'})


class Reader:
    def __init__(self, symbols: Symbols, templates: Templates, text: str, views: Masked) -> None:
        self._symbols, self._templates, self._views = symbols, templates, views
        self._function = Function(NAMELESS, text, DIALECT)
        self._source = self._function.syntax = Source()
        self._problems = self._function.problems
        self._scope = Scope(symbols.types, self._problems)
        self._header: Header | None = None
        self._traits = 0
        self._special: list[Instr] = []
        """The terminators, phis and other instructions with labels or traits."""
        self._unterminated: list[Span] = []

    def read(self, taken: Mapping[str, Collection[str]]) -> Function:
        function, scope, (code, skeleton) = self._function, self._scope, self._views
        start = len(code) - len(code.lstrip(BLANKS))
        header_end, end, is_closed = outline(skeleton, start)
        self._read_header(start, header_end)
        if not is_closed and not self._problems:
            last = len(code[:end].rstrip(BLANKS))
            brace = "{" if header_end == end else "}"
            self._problems.append(
                Problem(SYNTAX_ERROR, Span(last - 1, last), f"expected `{brace}`")
            )
        scope.is_broken = scope.is_broken or not is_closed
        self._read_body(min(header_end + 1, end), end - is_closed)
        self._finish_blocks()
        function.connect()
        if self._header is not None and not self._problems:
            self._problems += structure_problems(self._symbols.types, self._header, self._special)
        self._conclude()
        self._mark_taken(taken.get(function.name, ()))
        if scope.is_bound and not (scope.is_broken or self._traits & UNBOUND):
            function.refactorings = scope.refactorings()
        return function

    def _read_header(self, start: int, end: int) -> None:
        function, scope = self._function, self._scope
        line = self._views.code[start:end].rstrip(BLANKS)
        function.header.start, function.header.end = start, min(end + 1, len(function.text))
        function.name = function_name(Masked(line, self._views.skeleton[start:end]))
        try:
            header = self._header = self._symbols.read_header(line)
        except ReadError as error:
            self._problems.append(error.problem.shifted(start))
            scope.give_up_on(line, is_header=True)
            return
        parameters = []
        for written, type_ in zip(header.parameters, header.signature.parameters, strict=True):
            stop = start + len(line) + written.end
            first = stop - len(written.name)
            label = scope.declare(written.name, first, stop - first) if written.name else None
            parameter = Var(label or scope.next_name(), type_)
            scope.values[parameter.name], parameter.region = parameter, written.region
            parameters.append(parameter)
            self._source.parameters.append(Span(first, stop))
        function.header.define(parameters)

    def _read_body(self, first: int, last: int) -> None:
        scope, values, statements = self._scope, self._scope.values, self._function.statements
        pending: list[tuple[Instr, int, str, Type]] = []
        block: Block | None = None
        found = Statements(self._views, INSIDE, self._templates.match).between(first, last)
        for start, end, outcome in found:
            if outcome is None:
                block = self._label(start, end, block)
                continue
            if isinstance(outcome, Problem):
                self._problems.append(outcome)
                scope.give_up_on(self._views.code[start:end])
                continue
            template, parts = outcome
            if block is None:
                if template.op is ops.NOTE:
                    pending += self._directive(Written(template, parts, start, end))
                    continue
                block = self._new_block(scope.next_name())
            args: list[Value] = [*template.args]
            instr = Instr(template.op, args, None, template.detail)
            instr.effects, instr.flags = template.effects, template.flags
            instr.start, instr.end, instr.syntax = start, end, (template, parts, start, end)
            for position, hole, type_ in template.locals:
                value = values.get(parts[hole])
                if value is not None and value.type is type_:
                    args[position] = value
                    value.users[instr] = None
                else:
                    pending.append((instr, position, parts[hole], type_))
            if template.type is not None:
                name = (
                    scope.declare(parts[1], start, len(parts[1]))
                    if template.is_named
                    else scope.next_name()
                )
                instr.result = values[name] = result = Var(name, template.type)
                instr.results, result.definition = (result,), instr
            block.append(instr)
            statements.append(instr)
            if template.traits or template.labels:
                self._special.append(instr)
                if template.traits & ENDS_BLOCK:
                    block = None
        if block is not None or not self._function.blocks:
            self._leave_open(block or self._new_block(scope.next_name()), Span(last, last + 1))
        for use in pending:
            scope.bind(*use)

    def _directive(self, written: Written) -> list[tuple[Instr, int, str, Type]]:
        """A `uselistorder`, which is in no block. Returns the uses to bind."""
        template = written.template
        self._traits |= template.traits
        note = Instr(ops.NOTE, [*template.args])
        note.syntax, note.block = written, Block()
        return [(note, at, written.parts[hole], type_) for at, hole, type_ in template.locals]

    def _label(self, start: int, end: int, previous: Block | None) -> Block:
        if previous is not None:
            self._leave_open(previous, Span(start, end))
        written = "%" + self._views.code[start : end - 1]
        block = self._new_block(self._scope.declare(written, start, end - 1 - start))
        block.start, block.end = start, end
        self._function.statements.append(block)
        return block

    def _new_block(self, name: str) -> Block:
        block = self._scope.blocks[name] = Block(name)
        self._function.blocks.append(block)
        return block

    def _leave_open(self, block: Block, following: Span) -> None:
        self._unterminated.append(following)
        block.end_implicitly(ops.UNREACHABLE)

    def _finish_blocks(self) -> None:
        for instr in self._special:
            written = Written(*instr.syntax)
            self._traits |= written.template.traits
            blocks = self._scope.labels(written)
            if instr.op is ops.PHI:
                if len(blocks) != len(instr.args):
                    instr.args, blocks = [], []
            elif instr.op is ops.CALL and written.template.traits & FRAGILE and blocks:
                # The result of a `callbr` exists on all its edges, unlike that of an `invoke`.
                instr.block.end_implicitly(ops.OPAQUE, blocks)
                continue
            elif instr.op not in ops.PLAIN_JUMPS:
                for target in blocks[instr.op is ops.CALL :]:
                    target.anchored = True
            instr.blocks = blocks
        if not self._scope.is_broken:
            message = "the block before this has no terminator, such as `br` or `ret`"
            self._problems += [Problem(INVALID_IR, span, message) for span in self._unterminated]

    def _mark_taken(self, labels: Collection[str]) -> None:
        function = self._function
        for label in sorted(labels):
            if block := self._scope.blocks.get(label):
                block.anchored = block.addressed = True
            if is_numbered(label):
                # Between a fix and `link` the number is outdated, so it proves nothing more.
                function.reshapable = False
            elif block is None and not self._scope.is_broken:
                message = f"a `blockaddress` names the label `{label}`, which is not defined here"
                self._problems.append(Problem(UNDEFINED_NAME, function.header.span, message))

    def _conclude(self) -> None:
        function, header, traits, source = self._function, self._header, self._traits, self._source
        source.is_consecutive = self._scope.is_consecutive
        source.is_whole = not self._scope.is_broken
        function.reentered = bool(traits & REENTERS)
        function.reshapable = not traits & RIGID
        function.replaceable = header is None or self._symbols.is_replaceable(header)
        if header is not None and not _OWN_BULK.isdisjoint([function.name, *header.attributes]):
            function.dialect = replace(DIALECT, bulk=None)
        if header is not None and _OWN_HEAP.intersection(header.attributes):
            for instr in function.instructions():
                if instr.op is ops.MALLOC or instr.op is ops.FREE:
                    instr.op, instr.detail, instr.effects = ops.OPAQUE, None, ops.OPAQUE.effects
        if header is not None and (marks := _UNTOUCHABLE.intersection(header.attributes)):
            withhold_advice(function, f"it is `{min(marks)}`")
        elif traits & FRAGILE:
            reasons = (
                "`uselistorder`, `callbr`, a label or metadata operand, or a trapping constant"
            )
            withhold_advice(function, f"it holds {reasons}")


def withhold_advice(function: Function, reason: str) -> None:
    function.advisable = False
    span = Span(function.header.start, function.header.start + len("define"))
    function.notices = [Problem(NO_ADVICE, span, f"this function gets no advice, since {reason}")]
