"""The lines and the handler table of one function, decoded and checked."""

import re
from typing import Final, NamedTuple

from ...ir.lazy import Lazy, lazy
from ...ir.problems import INVALID_IR, NO_ADVICE, SYNTAX_ERROR, UNDEFINED_NAME, Problem, undefined
from ...ir.text import Span
from ..refusals import ReadError, refused
from .bytecode import CONTEXT, Bytecode, UnknownOpcodeError, decode
from .lines import sections_of, without_comment
from .opcodes import SIGNATURES, VERSIONS, WITH_AGE, Flow, misspelt, versions_with
from .syntax import MNEMONIC, HandlerRow, Word, parse_handler_row

BYTES_OF_A_ROW: Final = 16
MAX_GUESSES: Final = 100
"""After this many errors in a function, no time is spent on what a word was meant to be."""

_MARGIN: Final = re.compile(r"\s*+(?:\d++ [SEse]>|0x[0-9a-f]{6})|.*@ *+\d++ :")
"""Matches what is left of a damaged one too."""
_ELLIPSIS: Final = re.compile(r"[\[(]?(?:\.\.\.+|…)[\])]?")
_OPERAND: Final = re.compile(r"\s+(?:[ra]\d+\b|<(?:this|closure|context)>|\[-?\d+[\]:])")
_JUMPS: Final = (Flow.JUMP, Flow.BRANCH, Flow.SWITCH)


class Line(NamedTuple):
    """A line with a label, code or both."""

    parts: re.Match[str]
    """The groups of `lines.LINE`."""
    offset: int | None
    label: str | None
    """A name, or `@` and the offset."""
    bytecode: Bytecode | None
    """None if there is no code, or it cannot be read."""

    @property
    def label_span(self) -> Span:
        return Span(*self.parts.span("offset" if self.parts["offset"] else "label"))


class Listing(Lazy):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.sections = sections_of(text)
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        """Why advice could be wrong."""
        self.lines: list[Line] = []
        self.handlers: dict[int, HandlerRow] = {}
        """By where the row starts."""
        self.labels: dict[str, Line] = {}
        self.targets: set[str] = set()
        """The labels that a jump or a handler names."""
        self._jumps: list[tuple[int, Bytecode]] = []
        self._read_body()
        self._read_handlers()
        self._check_jumps()
        self._check_completeness()
        self._check_order()

    @lazy
    def is_printed(self) -> bool:
        """Whether V8 wrote it. Lines that are no instructions are then the program's output."""
        return any(line["address"] for line in self.sections.lines(self.text))

    @lazy
    def versions(self) -> frozenset[str]:
        """The versions of V8 that could have printed it."""
        facts = self.sections.facts
        among = VERSIONS
        if "Bytecode length" in facts and self.is_printed:
            among = WITH_AGE if "Bytecode age" in facts else VERSIONS - WITH_AGE
        return versions_with({line.bytecode.opcode for line in self.lines if line.bytecode}, among)

    def _read_body(self) -> None:
        labels = self.labels
        for parts in self.sections.lines(self.text):
            digits, label, code = parts.group("offset", "label", "code")
            try:
                bytecode = decode(code)
            except (ReadError, UnknownOpcodeError) as error:
                if self._is_output(parts):
                    continue
                self._refuse(parts, error)
                bytecode = None
            else:
                if bytecode is None and parts["bytes"] and not self._is_output(parts):
                    self._refuse(parts, refused(Span(0, 0), "expected an opcode"))
            offset = int(digits) if digits else None
            if digits:
                label = f"@{offset}"
            elif not (label or bytecode or without_comment(code)):
                continue
            line = Line(parts, offset, label, bytecode)
            self.lines.append(line)
            if label and labels.setdefault(label, line) is not line:
                message = f"`{label}` is defined twice; each function needs a heading of its own"
                self.problems.append(Problem(INVALID_IR, line.label_span, message))
            if bytecode is not None and bytecode.flow in _JUMPS:
                self._jumps.append((parts.start("code"), bytecode))
        if self.problems and not any(line.bytecode for line in self.lines):
            self._refuse_whole()

    def _is_output(self, parts: re.Match[str]) -> bool:
        if not self.is_printed or _MARGIN.match(parts[0]) or _ELLIPSIS.match(parts["code"]):
            return False
        mnemonic = MNEMONIC.match(parts["code"])
        if mnemonic is None:
            return True
        return not (mnemonic[1] in SIGNATURES or _OPERAND.match(parts["code"], mnemonic.end()))

    def _refuse(self, parts: re.Match[str], error: ReadError | UnknownOpcodeError) -> None:
        start = parts.start("code")
        if ellipsis := _ELLIPSIS.match(parts["code"]):
            self._withhold(Span(start, start + ellipsis.end()), "lines are left out here")
            return
        if isinstance(error, ReadError):
            self.problems.append(error.problem.shifted(start))
            return
        opcode = error.opcode
        span = Span(start, start + len(opcode))
        # What V8 printed is spelt right, however like another opcode it is.
        guesses = not (parts["bytes"] or self.notices) and len(self.problems) < MAX_GUESSES
        meant = misspelt(opcode) if guesses else None
        if meant or not opcode[0].isupper():
            message = f"`{opcode}` is not an opcode" + (f"; did you mean `{meant}`?" * bool(meant))
            self.problems.append(Problem(SYNTAX_ERROR, span, message, meant))
        else:
            self._withhold(span, f"the opcode `{opcode}` is not known")

    def _refuse_whole(self) -> None:
        """A text without one instruction gets one error, not one for each line."""
        if len(self.problems) > 1 and self.sections.heading is None:
            message = "this is no bytecode listing; `node --print-bytecode app.js` prints one"
            self.problems = [Problem(SYNTAX_ERROR, self.problems[0].span, message)]

    def _read_handlers(self) -> None:
        rows = list(self.sections.handler_rows(self.text))
        for start, end in rows:
            try:
                row = parse_handler_row(without_comment(self.text[start:end]))
            except ReadError as error:
                self.problems.append(error.problem.shifted(start))
                continue
            self.handlers[start] = row
            self._resolve(row.handler, start)
        table = self.sections.handler_table
        if table and table["size"] and int(table["size"]) > BYTES_OF_A_ROW * len(rows):
            self._withhold(Span(*table.span("size")), "rows of this table are missing")

    def _check_jumps(self) -> None:
        has_offsets = any(line.offset is not None for line in self.lines)
        for start, bytecode in self._jumps:
            targets = bytecode.operands.targets
            is_told = targets and (has_offsets or targets[0].name[0] != "@")
            if is_told or (bytecode.operands.has_cases and not targets):
                for target in targets:
                    self._resolve(target, start)
            else:
                reason = "no label or offset shows where this jump lands"
                self._withhold(Span(start, start + bytecode.length), reason)

    def _resolve(self, target: Word, base: int) -> None:
        self.targets.add(target.name)
        if target.name in self.labels:
            return
        span = Span(base + target.start, base + target.end)
        if target.name[0] == "@":
            message = f"there is no line at offset {target.name[1:]}"
            self.problems.append(Problem(UNDEFINED_NAME, span, message))
        else:
            known = self.labels if len(self.problems) < MAX_GUESSES else ()
            names = (label for label in known if label[0] != "@")
            self.problems.append(undefined("label", target.name, span, names))

    def _check_completeness(self) -> None:
        """A `try` starts by saving the context, and only the table shows what its handler reads."""
        if self.sections.handler_table or not self.is_printed:
            return
        for parts, _, _, bytecode in self.lines:
            if bytecode and bytecode.is_move and CONTEXT in parts["code"]:
                start = parts.start("code")
                reason = "this may start a `try`, and the listing ends before its handler table"
                self._withhold(Span(start, start + bytecode.length), reason)

    def _check_order(self) -> None:
        """The ranges of handlers mean something only if the offsets rise."""
        highest = 0
        for line in self.lines if self.handlers else ():
            if line.offset is not None:
                if line.offset < highest:
                    self._withhold(line.label_span, "this offset is out of order")
                highest = line.offset

    def _withhold(self, span: Span, reason: str) -> None:
        if not self.notices:
            message = f"{reason}, so this function gets no advice"
            self.notices.append(Problem(NO_ADVICE, span, message))
