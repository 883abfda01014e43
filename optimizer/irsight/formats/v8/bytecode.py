"""What one instruction reads and writes, given its code and the table of opcodes."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final, NamedTuple

from ...ir.text import Span
from ..refusals import enumeration, refused
from .lines import without_comment
from .opcodes import MOVES, SIGNATURES, Flow, Signature, combined, flow_of
from .syntax import MAX_REMEMBERED, MNEMONIC, Operands, Word, parse_operands

ACCUMULATOR: Final = "acc"
CONTEXT: Final = "<context>"
RECEIVER: Final = "<this>"

MAX_RANGE: Final = 65_535
"""V8's own limit on the arguments of a call."""

_SIZES: Final = {"reg_pair": 2, "reg_out_pair": 2, "reg_out_triple": 3}
_SINGLES: Final = ("reg", "reg_out", "reg_inout")
_SCALES: Final = {None: 1, ".Wide": 2, ".ExtraWide": 4}
_SWITCH_CONTEXT: Final = ("PushContext", "PopContext")
_KEEP_THEIR_OPERANDS: Final = ("SwitchOnGeneratorState", "SuspendGenerator", "ResumeGenerator")


class Access(NamedTuple):
    """The registers that an instruction touches."""

    reads: tuple[str, ...]
    writes: tuple[str, ...]
    spans: tuple[Span | None, ...]
    """For each read, the operand that names it."""
    fixed: int
    """As `Instr.fixed`."""


@dataclass(slots=True, eq=False)
class Bytecode:
    opcode: str
    scale: int
    """The bytes of one operand."""
    length: int
    """Of the code, without a comment."""
    operands: Operands
    meanings: list[Signature]
    flow: Flow
    is_move: bool
    access: Access | None = field(init=False)
    """None if it depends on the version, or on whether a range is empty."""

    def access_in(self, versions: frozenset[str], *, empty_list: bool = False) -> Access:
        possible = [meaning for meaning in self.meanings if meaning.versions & versions]
        return _access(self, combined(possible or self.meanings), empty_list=empty_list)

    def has_empty_list(self, data: str | None) -> bool:
        """An empty list is printed as `r0-r0`, like a list of one. Only its bytes tell."""
        kinds = self.meanings[0].operands
        if not data or "reg_count" not in kinds:
            return False
        after = (len(kinds) - kinds.index("reg_count")) * self.scale
        return data.split()[-after:][: self.scale] == ["00"] * self.scale


class UnknownOpcodeError(Exception):
    def __init__(self, opcode: str) -> None:
        self.opcode = opcode


@lru_cache(MAX_REMEMBERED)
def decode(code: str) -> Bytecode | None:
    """None if there is at most a comment. Raises `ReadError` or `UnknownOpcodeError`."""
    code = without_comment(code)
    if not code:
        return None
    mnemonic = MNEMONIC.match(code)
    if mnemonic is None:
        raise refused(Span(0, len(code.split(maxsplit=1)[0])), "expected an opcode")
    opcode, suffix = mnemonic.groups()
    if opcode not in SIGNATURES:
        raise UnknownOpcodeError(opcode)
    operands = parse_operands(code, mnemonic.end())
    meanings = _meanings(opcode, len(operands.registers), operands.immediates)
    flow = flow_of(opcode)
    if not meanings:
        raise refused(Span(0, len(code)), f"`{opcode}` takes {_usage(SIGNATURES[opcode][-1])}")
    _check_targets(opcode, flow, operands, len(code))
    bytecode = Bytecode(
        opcode, _SCALES[suffix], len(code), operands, meanings, flow, opcode in MOVES
    )
    access = _access(bytecode, meanings[0])
    is_certain = len(meanings) == 1 and not any(map(_may_be_empty, operands.registers))
    bytecode.access = access if is_certain else None
    return bytecode


@lru_cache(MAX_REMEMBERED)
def _meanings(opcode: str, registers: int, immediates: int) -> list[Signature]:
    """Those that fit, and that differ in what they touch. People leave feedback slots out."""
    fitting = [
        meaning
        for meaning in SIGNATURES[opcode]
        if len(meaning.registers) == registers and meaning.immediates >= immediates
    ]
    touched = {(m.reads_accumulator, m.writes_accumulator, *m.registers) for m in fitting}
    return fitting if len(touched) > 1 else fitting[:1]


def _usage(signature: Signature) -> str:
    kinds = [
        "a register" if kind in _SINGLES else "a range" if kind[:3] == "reg" else "an immediate"
        for kind in signature.operands
        if kind != "reg_count"
    ]
    return enumeration(kinds, "and") or "no operands"


def _check_targets(opcode: str, flow: Flow, operands: Operands, length: int) -> None:
    allowed = {Flow.JUMP: 1, Flow.BRANCH: 1, Flow.SWITCH: len(operands.targets)}.get(flow, 0)
    if operands.has_cases and flow is not Flow.SWITCH:
        raise refused(Span(0, length), f"`{opcode}` takes no table of cases")
    for extra in operands.targets[allowed:]:
        raise refused(Span(extra.start, extra.end), f"`{opcode}` takes no label here")


def _may_be_empty(ends: tuple[Word, ...]) -> bool:
    return len(ends) == 2 and ends[0].name == ends[1].name == "r0"


def _access(bytecode: Bytecode, signature: Signature, *, empty_list: bool = False) -> Access:
    reads: list[str] = []
    writes: list[str] = []
    spans: list[Span | None] = []
    renamable = 0
    for kind, ends in zip(signature.registers, bytecode.operands.registers, strict=True):
        names = [] if empty_list and kind.endswith("list") else _members(kind, ends)
        if "out" in kind:
            writes += names
        if not kind.startswith("reg_out"):
            is_alone = len(names) == 1 and kind != "reg_inout" and not _may_be_empty(ends)
            renamable |= is_alone << (len(reads) + 1)
            reads += names
            spans += [Span(ends[0].start, ends[-1].end)] * len(names)
    if signature.reads_accumulator:
        reads.append(ACCUMULATOR)
        spans.append(None)
    if signature.writes_accumulator:
        writes.append(ACCUMULATOR)
    if signature.implicit_write:
        writes.append(signature.implicit_write)
    if bytecode.opcode in _SWITCH_CONTEXT:
        writes.append(CONTEXT)
    # A changed line loses its bytes, which are all that say that its list is empty.
    if empty_list or bytecode.opcode in _KEEP_THEIR_OPERANDS:
        renamable = 0
    fixed = 0 if bytecode.is_move else ((2 << len(reads)) - 1) & ~renamable
    return Access(tuple(reads), tuple(writes), tuple(spans), fixed)


def _members(kind: str, ends: tuple[Word, ...]) -> list[str]:
    first, last = ends[0], ends[-1]
    if (len(ends) == 1) != (kind in _SINGLES):
        expected = "one register" if kind in _SINGLES else "a range, such as `r1-r2`"
        raise refused(Span(first.start, last.end), f"expected {expected}")
    names = [register_name(first.name)] if first.name == last.name else _between(first, last)
    if len(names) != _SIZES.get(kind, len(names)):
        raise refused(Span(first.start, last.end), f"expected a range of {_SIZES[kind]} registers")
    return names


def _between(first: Word, last: Word) -> list[str]:
    # The receiver lies just before the first parameter.
    start, end = ("a-1" if first.name == RECEIVER else first.name), last.name
    if start[0] != end[0] or end[0] == "<" or int(start[1:]) > int(end[1:]):
        raise refused(Span(first.start, last.end), "these registers do not form a range")
    numbers = range(int(start[1:]), int(end[1:]) + 1)
    if len(numbers) > MAX_RANGE:
        raise refused(Span(first.start, last.end), f"a range has at most {MAX_RANGE:,} registers")
    return [RECEIVER if number < 0 else f"{end[0]}{number}" for number in numbers]


def register_name(written: str) -> str:
    """The same for `r1` and `r01`."""
    return f"{written[0]}{int(written[1:])}" if written[1] == "0" else written
