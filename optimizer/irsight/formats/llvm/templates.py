"""Lower each distinct instruction of a module once.

Lines that differ only in the names of locals and in debug locations share a `Template`, so that
most lines cost a split and two look-ups.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.code import NO_FLAGS
from ...ir.text import Span
from ...ir.values import Value, poison
from ..shapes import Parts, Sample
from . import accesses, calls, computations, control
from .constants import Constants
from .lexical import LABEL, NAME, masked
from .meaning import FRAGILE, Lowering, Meaning
from .syntax import Parsed
from .types import VOID

MAX_TEMPLATES: Final = 30_000
"""Each edited line is a new one, so the cache starts over when it is this full."""

_HOLES: Final = re.compile(rf"(%{NAME}|![0-9]+)")
_TRAPPING: Final = re.compile(r"\b[su](div|rem) (exact )?\(")
_LOWERINGS: Final[dict[str, Callable[[Lowering], None]]] = {
    "binary": computations.binary,
    "compare": computations.compare,
    "unary": computations.unary,
    "cast": computations.cast,
    "select": computations.select,
    "vector": computations.vector,
    "member": computations.member,
    "phi": computations.phi,
    "address": computations.address,
    "alloca": accesses.alloca,
    "load": accesses.load,
    "store": accesses.store,
    "atomic": accesses.atomic,
    "fence": accesses.fence,
    "va_arg": accesses.va_arg,
    **dict.fromkeys(("call", "invoke", "callbr"), calls.call),
    "record": calls.record,
    "ret": control.ret,
    "br": control.br,
    "switch": control.switch,
    "indirectbr": control.indirectbr,
    "resume": control.resume,
    "unreachable": control.unreachable,
    "landingpad": control.landingpad,
    **dict.fromkeys(("pad", "catchswitch", "catchret", "cleanupret"), control.funclet),
    "use_order": control.use_order,
}


class Template:
    """A `Meaning` in terms of holes. Its spans are those of the line that it was made from."""

    def __init__(self, meaning: Meaning, parsed: Parsed, parts: Parts) -> None:
        self.op, self.detail, self.traits = meaning.op, meaning.detail, meaning.traits
        self.effects = meaning.op.effects if meaning.effects is None else meaning.effects
        self.opcode = meaning.opcode
        self.type = None if meaning.type is VOID else meaning.type
        self.is_named = len(parsed.root.children) > 1
        """Whether it starts with `%name =`, which is then hole 1."""
        self.flags = frozenset(meaning.flags) if meaning.flags else NO_FLAGS
        span, operands = parsed.span, meaning.operands
        self.args: list[Value] = [each.constant or poison(each.type) for each in operands]
        self.operand_spans = [span(each.whole or each.node) for each in operands]
        self.flag_spans = {flag: span(node) for flag, node in meaning.flags.items()}
        self.marks = {name: span(node) for name, node in meaning.marks.items()}
        self._line, self._parts = parsed.line, parts
        self._sample: Sample | None = None

        ends = list(accumulate(map(len, parts)))
        self.locals = tuple(
            (position, bisect_left(ends, span(each.node).end), each.type)
            for position, each in enumerate(operands)
            if each.constant is None
        )
        """The position, hole and type of each operand that is a local value."""
        self.labels = tuple(bisect_left(ends, span(node).end) for node in meaning.labels)
        varying = {*self.labels, *(hole for _, hole, _ in self.locals), int(self.is_named)}
        varying.update(bisect_left(ends, span(node).end) for node in meaning.incidental)
        self.structural = [hole for hole in range(1, len(parts), 2) if hole not in varying]
        """The holes that it depends on."""

    def locate(self, span: Span, parts: Parts) -> Span:
        """Where a span of its own line is in another."""
        self._sample = self._sample or Sample(self._line, self._parts)
        return self._sample.extent(*span).span(parts)


class _Family(NamedTuple):
    """The templates of the lines that differ only in their holes."""

    pick: Callable[[Parts], object]
    members: dict[object, Template]


class Templates:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        self._families: dict[tuple[str, ...], _Family] = {}
        self._count = 0

    def match(self, line: str) -> tuple[Template, Parts] | None:
        """None for a label. Raises `ReadError`."""
        if line[-1] == ":" and LABEL.fullmatch(line):
            return None
        parts = _HOLES.split(line)
        if '"' in line and '"' in "".join(parts[::2]):
            parts = _cut(line)
        family = self._families.get(tuple(parts[::2]))
        template = family[1].get(family[0](parts)) if family else None
        return template or self._learn(line, parts), parts

    def _learn(self, line: str, parts: Parts) -> Template:
        parsed = Parsed(line, "instruction")
        template = Template(_lowered(Lowering(self._constants, parsed)), parsed, parts)
        self._count += 1
        if self._count > MAX_TEMPLATES:
            self._families, self._count = {}, 0
        key = tuple(parts[::2])
        if key not in self._families:
            self._families[key] = _Family(itemgetter(0, *template.structural), {})
        pick, members = self._families[key]
        members[pick(parts)] = template
        return template


def _cut(line: str) -> Parts:
    """Finds no holes in strings."""
    lengths = map(len, _HOLES.split(masked(line).skeleton))
    return [line[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def _lowered(at: Lowering) -> Meaning:
    meaning, parsed = at.meaning, at.parsed
    _LOWERINGS[at.node.kind](at)
    for attachment in at.node.all("attachment"):
        name, node = attachment.children
        if parsed.text(name) == "!dbg":
            meaning.marks["!dbg"] = attachment
            meaning.incidental.append(node)
        elif parsed.text(name) == "!range" and at.node.kind not in ("load", "call", "invoke"):
            raise parsed.invalid(name, "only a load or a call can have `!range`")
        else:
            meaning.flags[f"{parsed.text(name)} {parsed.text(node)}"] = attachment
    if meaning.type is VOID and len(parsed.root.children) > 1:
        raise parsed.invalid(parsed.root.children[0], "this instruction gives no value to name")
    if meaning.op is not ops.NOTE and _TRAPPING.search(parsed.line):
        meaning.traits |= FRAGILE
    return meaning
