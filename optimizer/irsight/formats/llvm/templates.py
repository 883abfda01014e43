"""Lower each distinct instruction of a module once.

Lines that differ only in the names of locals and in debug locations share a `Template`, so that
most lines cost a split and two look-ups. A call is lowered once for all callees with one header.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.code import NO_FLAGS
from ...ir.details import Step, Storage
from ...ir.lazy import Lazy, lazy
from ...ir.text import Span
from ...ir.types import FLOAT, I8, INTEGER
from ...ir.values import Const, named_const, poison
from ..refusals import ReadError
from ..shapes import Parts, Sample
from . import accesses, calls, computations, control
from .constants import Constants
from .layout import Layout
from .lexical import LABEL, NAME, canonical, masked
from .meaning import FRAGILE, Lowering, Meaning
from .symbols import Symbols
from .syntax import Parsed
from .types import VOID, Types

MAX_TEMPLATES: Final = 30_000
"""Each edited line is a new one, so the cache starts over when it is this full."""
USUAL_LENGTH: Final = 200
"""A longer line counts as several."""

_LOCALS: Final = re.compile(rf"(%{NAME})")
_HOLES: Final = re.compile(rf"(%{NAME}|(?<=[!@])(?:(?<=@){NAME}|[0-9]+))")
"""`!` and `@` stay in the fixed text, so that no kind of name is taken for another."""
_NAMES_THE_MODULE: Final = re.compile(r'[@#"]')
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


class Template(Lazy):
    """A `Meaning` in terms of holes. Its spans are those of the line that it was made from."""

    def __init__(self, meaning: Meaning, parsed: Parsed, parts: Parts) -> None:
        super().__init__()
        self.op, self.detail, self.traits = meaning.op, meaning.detail, meaning.traits
        self.effects = meaning.op.effects if meaning.effects is None else meaning.effects
        self.opcode = meaning.opcode
        self.type = None if meaning.type is VOID else meaning.type
        self.is_named = len(parsed.root.children) > 1
        """Whether it starts with `%name =`, which is then hole 1."""
        self.flags = frozenset(meaning.flags) if meaning.flags else NO_FLAGS
        operands, end = meaning.operands, parsed.end
        self.args = [each.constant or poison(each.type) for each in operands]
        self._meaning, self._parsed, self._parts = meaning, parsed, parts
        ends = list(accumulate(map(len, parts)))
        self.locals = [
            (position, bisect_left(ends, end(each.node)), each.type)
            for position, each in enumerate(operands)
            if each.constant is None
        ]
        """The position, hole and type of each operand that is a local value."""
        self.labels = [bisect_left(ends, end(node)) for node in meaning.labels]
        varying = {*self.labels, *[hole for _, hole, _ in self.locals], int(self.is_named)}
        varying.update([bisect_left(ends, end(node)) for node in meaning.incidental])
        self.pick = itemgetter(0, *[h for h in range(1, len(parts), 2) if h not in varying])
        """Gives the holes that it depends on."""
        callee = meaning.marks.get("callee")
        self.callee = None if callee is None else bisect_left(ends, end(callee))
        """The hole of the function that it calls by name."""

    def calling(self, callee: Const) -> Template:
        return Template(calls.redirected(self._meaning, callee), self._parsed, self._parts)

    @lazy
    def operand_spans(self) -> list[Span]:
        return [self._parsed.span(each.whole or each.node) for each in self._meaning.operands]

    @lazy
    def flag_spans(self) -> dict[str, Span]:
        return {flag: self._parsed.span(node) for flag, node in self._meaning.flags.items()}

    @lazy
    def marks(self) -> dict[str, Span]:
        return {name: self._parsed.span(node) for name, node in self._meaning.marks.items()}

    def locate(self, span: Span, parts: Parts) -> Span:
        """Where a span of its own line is in another."""
        return self._sample.extent(*span).span(parts)

    @lazy
    def _sample(self) -> Sample:
        return Sample(self._parsed.line, self._parts)


class _Family(NamedTuple):
    """The templates of the lines that differ only in their holes."""

    pick: Callable[[Parts], object]
    members: dict[object, Template]
    callee: int | None
    models: dict[object, Template]
    """The first of each set of calls that differ only in the callee's name."""


class Templates:
    def __init__(self, constants: Constants, common: Templates | None = None) -> None:
        self._constants = constants
        self._common = common
        self._families: dict[tuple[str, ...], _Family] = {}
        self._count = 0

    def match(self, line: str) -> tuple[Template, Parts] | None:
        """None for a label. Raises `ReadError`."""
        if line[-1] == ":" and LABEL.fullmatch(line):
            return None
        parts = (_HOLES if "!" in line or "@" in line else _LOCALS).split(line)
        if '"' in line and '"' in "".join(parts[::2]):
            parts = _cut(line)
        family = self._families.get(tuple(parts[::2]))
        template = family[1].get(family[0](parts)) if family else None
        return template or self._learn(line, parts), parts

    def _learn(self, line: str, parts: Parts) -> Template:
        self._count += 1 + len(line) // USUAL_LENGTH
        if self._count > MAX_TEMPLATES:
            self._families, self._count = {}, 0
        shape, template = tuple(parts[::2]), None
        if shape not in self._families:
            template = self._made(line, parts)
            self._families[shape] = _Family(template.pick, {}, template.callee, {})
        family = self._families[shape]
        callee, call = self._call(family, parts)
        if callee and call in family.models:
            template = family.models[call].calling(callee)
        template = family.members[family.pick(parts)] = template or self._made(line, parts)
        if callee:
            family.models.setdefault(call, template)
        return template

    def _call(self, family: _Family, parts: Parts) -> tuple[Const | None, object]:
        """The callee, if all that its name decides is its header; and all else that counts."""
        hole, symbols = family.callee, self._constants.symbols
        name = canonical("@" + parts[hole]) if hole else ""
        if not hole or calls.is_known_by_name(name) or (header := symbols.header(name)) is None:
            return None, None
        nameless = [*parts[:hole], "", *parts[hole + 1 :]]
        return symbols.address(name), (id(header), family.pick(nameless))

    def _made(self, line: str, parts: Parts) -> Template:
        if borrowed := self._borrowed(line, parts):
            return borrowed
        parsed = Parsed(line, "instruction")
        return Template(_lowered(Lowering(self._constants, parsed)), parsed, parts)

    def _borrowed(self, line: str, parts: Parts) -> Template | None:
        """From the files that were read before, if the line means the same in any module."""
        types = self._constants.types
        is_own = _NAMES_THE_MODULE.search(line) or any(map(types.names, parts[1::2]))
        if is_own or self._common is None:
            return None
        try:
            found = self._common.match(line)
        except ReadError:  # This module may know better what was meant.
            return None
        return found[0] if found and _is_common(found[0], types.layout) else None


@lru_cache(maxsize=8)
def common_templates(layout: Layout, has_typed_pointers: bool) -> Templates:
    """Those of a module that defines nothing."""
    symbols = Symbols(Types(layout, {}, has_typed_pointers), {}, interposes=False)
    return Templates(Constants(symbols))


def _is_common(template: Template, layout: Layout) -> bool:
    """Each module has objects of its own for all but the scalar types and their constants."""
    types = [template.type or I8, *[arg.type for arg in template.args]]
    if isinstance(detail := template.detail, Storage | Step):
        types.append(detail.type if isinstance(detail, Storage) else detail.source)
    if not all(t.kind in (INTEGER, FLOAT) or t is layout.plain_pointer for t in types):
        return False
    return all(c.value is not None or c is named_const(c.type, c.name) for c in template.args)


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
