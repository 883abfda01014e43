"""Lower calls and debug notes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.details import RAW, Access, Call, DebugNote, Storage
from ...ir.effects import (
    ANY_ACCESS,
    CAPTURES,
    EVERYTHING,
    FAULTS,
    FRESH,
    HALTS,
    NONE,
    OBSERVABLE,
    STORES,
    THROWS,
    WRITES,
    on_escaped,
)
from ...ir.types import ANY, BOOL, FLOAT, I8, I64, INTEGER, POINTER, Type
from ...ir.values import Const, int_const
from .addresses import Operand
from .attributes import Attributes, access_of, memory_of, split_attribute
from .intrinsics import implied_attributes
from .lexical import canonical
from .meaning import FAST_MATH, FRAGILE, MUST_TAIL, PASSES_ON, REENTERS, UNBOUND, Lowering, Meaning
from .parser import Node
from .symbols import Header
from .types import LABEL, METADATA, TOKEN, VOID, Signature

BYTE: Final = Access(RAW, I8, 1)
MALLOC_ALIGN: Final = 8

_BULK: Final = re.compile(r"@llvm\.mem(set|cpy|move)\.p")
_MAY_BE_VOLATILE: Final = re.compile(r"@llvm\.(mem|matrix\.column|experimental\.memset)")
_RETURNS_TWICE: Final = re.compile(
    r"@(_*(sig)?setjmp\d?|savectx|vfork|getcontext|llvm\.eh\.sjlj\.setjmp)"
)
_HEAP: Final = ("@malloc", "@calloc", "@free")
_PINNING: Final = frozenset({"convergent", "strictfp", "returns_twice", "noduplicate", "nomerge"})
_COPIED: Final = frozenset({"byval", "inalloca", "preallocated", "swifterror"})
_DROPPABLE: Final = FAST_MATH | {"noundef", "nonnull", "range", "nofpclass", "align"}
_UNDEFINED_IF_BROKEN: Final = frozenset({"noundef", "dereferenceable", "dereferenceable_or_null"})


class Argument(NamedTuple):
    node: Node
    type: Type
    attributes: Attributes
    operands: list[Operand]
    """Itself or, if it is metadata, the values that it wraps."""


def take_arguments(at: Lowering, parent: Node) -> list[Argument]:
    arguments = []
    for node in parent.children:
        if node.kind == "wrapped":
            arguments.append(
                Argument(node, METADATA, {}, at.take_typed(_wrapped(node.children[1:])))
            )
        elif node.kind == "argument":
            (operand,) = operands = at.take_typed([node])
            if operand.type is LABEL:
                at.meaning.traits |= FRAGILE | UNBOUND
                at.meaning.operands.pop()
                operands = []
            attributes = at.symbols.attributes(at.parsed, node.all("attribute"))
            arguments.append(Argument(node, operand.type, attributes, operands))
    return arguments


def _wrapped(nodes: Sequence[Node]) -> list[Node]:
    """The typed values among pieces of metadata."""
    return [typed for n in nodes for typed in ([n] if n.kind == "typed" else n.all("typed"))]


def record(at: Lowering) -> None:
    _note(at, at.node.children[0], at.node.children[1:])


def _note(at: Lowering, name: Node, parts: Sequence[Node]) -> None:
    # The type is part of the operand's text, since another value may have another type.
    nodes = _wrapped(parts)
    at.meaning.operands = [
        at.constants.operand(at.parsed, typed)._replace(whole=typed) for typed in nodes
    ]
    at.meaning.incidental += [part for part in parts if part.kind == "NODE"]
    declares = at.parsed.text(name).endswith("declare") and len(parts) > 2 and [parts[0]] == nodes
    if declares:
        at.meaning.marks.update(name=name, variable=parts[1], expression=parts[2])
    at.be(ops.DEBUG, detail=DebugNote(declares))


def is_known_by_name(callee: str) -> bool:
    """Otherwise a call of it is lowered like that of any function with the same header."""
    return callee.startswith("@llvm.") or callee in _HEAP or bool(_RETURNS_TWICE.fullmatch(callee))


def redirected(meaning: Meaning, callee: Const) -> Meaning:
    """A call, with another callee that has the same header. Neither is known by name."""
    *arguments, old = meaning.operands
    name, access, signature = meaning.detail
    return replace(
        meaning,
        detail=Call(name and callee.name, access, signature),
        operands=[*arguments, Operand(old.node, old.type, callee)],
    )


def call(at: Lowering) -> None:
    site = _Site(at)
    if site.name:
        at.meaning.marks["callee"] = site.callee
    site.check()
    if at.node.kind != "call":
        at.end_block()
        at.meaning.traits |= FRAGILE * (at.node.kind == "callbr")
    elif site.name.startswith("@llvm.dbg.") and site.wraps_all():
        _note(at, site.callee, [argument.node.children[1] for argument in site.arguments])
        return
    site.release_wrapped()
    if "returns_twice" in site.attributes or _RETURNS_TWICE.fullmatch(site.name):
        at.meaning.traits |= REENTERS
    if site.is_pinned():
        site.take_callee()
        at.be(ops.CALL, site.signature.result, Call(None, (ANY_ACCESS,) * len(at.meaning.operands)))
    elif at.node.kind != "call" or not (site.as_memory_intrinsic() or site.as_allocator()):
        site.as_call()
        if _MAY_BE_VOLATILE.match(site.name):  # Its declaration does not say so.
            at.meaning.effects = EVERYTHING


class _Site:
    def __init__(self, at: Lowering) -> None:
        self._at = at
        node, parsed, symbols = at.node, at.parsed, at.symbols
        position = node.children.index(node.one("type"))
        self.callee = node.children[position + 1]
        self.name = canonical(parsed.text(self.callee)) if self.callee.kind == "GLOBAL" else ""
        self.arguments = take_arguments(at, node.one("arguments"))
        for bundles in node.all("bundles"):
            for bundle in bundles.children:
                take_arguments(at, bundle.one("arguments"))
        self.signature = self._signature()
        self._header: Header | None = symbols.header(self.name)
        self._prefix_nodes = [n for n in node.children[:position] if n.kind == "attribute"]
        self._prefix = symbols.attributes(parsed, self._prefix_nodes)
        own = symbols.attributes(parsed, node.children[position:])
        declared = self._header.attributes if self._header else {}
        implied = implied_attributes(self.name)
        self.attributes = {**implied, **declared, **own}
        self._memory = memory_of(implied, declared, own)
        stated = self._header.parameters if self._header else ()
        self._parameters = [argument.attributes for argument in self.arguments]
        """Of each argument, the attributes here and in the declaration."""
        for position, parameter in enumerate(stated[: len(self.arguments)]):
            self._parameters[position] = {**parameter.attributes, **self._parameters[position]}
        self._is_mismatched = self._header is not None and not at.types.agree(
            *map(at.types.function, (self._header.signature, self.signature))
        )

    def check(self) -> None:
        parsed, is_intrinsic = self._at.parsed, self.name.startswith("@llvm.")
        if is_intrinsic and self._is_mismatched:
            raise parsed.invalid(self.callee, f"`{self.name}` is declared with another type")
        if self.signature.result is TOKEN and not is_intrinsic:
            raise parsed.invalid(self.callee, "only an intrinsic can return a `token`")
        for argument, attributes in zip(self.arguments, self._parameters, strict=True):
            if "immarg" in attributes and any(o.constant is None for o in argument.operands):
                raise parsed.invalid(argument.node, "this argument must be a constant")
        arguments = self._at.node.one("arguments")
        if self._at.opcode == "musttail":
            self._at.meaning.traits |= PASSES_ON if arguments.all("ELLIPSIS") else 0
            self._at.meaning.traits |= MUST_TAIL
        elif arguments.all("ELLIPSIS"):
            raise parsed.invalid(arguments.one("ELLIPSIS"), "only `musttail` can pass on `...`")

    def wraps_all(self) -> bool:
        return self.signature.result is VOID and all(a.type is METADATA for a in self.arguments)

    def release_wrapped(self) -> None:
        """A local inside metadata need not be defined where it is named, so it is no operand."""
        meaning = self._at.meaning
        wrapped = {o for a in self.arguments if a.type is METADATA for o in a.operands}
        if any(operand.constant is None for operand in wrapped):
            meaning.operands = [operand for operand in meaning.operands if operand not in wrapped]
            meaning.traits |= FRAGILE | UNBOUND

    def is_pinned(self) -> bool:
        """Whether the call does more than its attributes and its callee's body can tell."""
        at = self._at
        return bool(
            self._is_mismatched
            or self.callee.kind == "assembly"
            or at.node.kind == "callbr"
            or at.opcode == "musttail"
            or at.node.all("bundles")
            or self.signature.result is TOKEN
            or not _PINNING.isdisjoint(self.attributes)
            or any(a.type in (LABEL, METADATA, TOKEN) and a.operands for a in self.arguments)
            or not all(map(_COPIED.isdisjoint, self._parameters))
        )

    def take_callee(self) -> None:
        at = self._at
        if self.callee.kind != "assembly":
            space = at.symbols.space(self._prefix, at.types.layout.program_space)
            at.take(self.callee, at.types.pointer(at.types.function(self.signature), space))

    def as_memory_intrinsic(self) -> bool:
        at, operands = self._at, self._at.meaning.operands
        kinds = [operand.type.kind for operand in operands]
        if self.signature.result is not VOID:
            return False
        is_sized = kinds == [INTEGER, POINTER] and operands[0].integer is not None
        if self.name.startswith("@llvm.lifetime.") and (is_sized or kinds == [POINTER]):
            size = operands[0].integer
            at.meaning.operands = operands[-1:]
            at.be(
                ops.LIFETIME, detail=Access(RAW, ANY, size if size is None or size >= 0 else None)
            )
            return True
        bulk = _BULK.match(self.name)
        if (
            not bulk
            or len(operands) != 4
            or operands[3].type is not BOOL
            or operands[3].integer != 0
        ):
            return False
        if kinds[:3] != [POINTER, INTEGER if bulk[1] == "set" else POINTER, INTEGER]:
            return False
        target, source, count, _ = operands
        zero = Operand(at.node, I64, int_const(I64, 0))
        if bulk[1] == "set":
            at.meaning.operands = [target, zero, count, source]
        else:
            at.meaning.operands = [target, zero, source, zero, count]
        at.be(ops.FILL if bulk[1] == "set" else ops.COPY, detail=BYTE)
        return True

    def as_allocator(self) -> bool:
        at, operands, result = self._at, self._at.meaning.operands, self.signature.result
        if self.name not in _HEAP or "nobuiltin" in self.attributes:
            return False
        if self._header is None or self._header.is_definition:
            return False
        shape = (self.name, result.kind, *[operand.type.kind for operand in operands])
        if shape == ("@free", VOID.kind, POINTER) and result is VOID:
            at.be(ops.FREE)
            return True
        if shape not in (("@malloc", POINTER, INTEGER), ("@calloc", POINTER, INTEGER, INTEGER)):
            return False
        size, at.meaning.operands = 1, []
        for factor in operands:
            if factor.integer is not None and factor.integer >= 0:
                size *= factor.integer
            else:
                at.meaning.operands.append(factor)
        at.be(ops.MALLOC, result, Storage(size, ANY, MALLOC_ALIGN, self.name == "@calloc"))
        return True

    def as_call(self) -> None:
        at, result = self._at, self.signature.result
        rest = []
        for node in self._prefix_nodes:
            text = at.parsed.text(node)
            if split_attribute(text)[0] in _DROPPABLE:
                at.meaning.flags[text] = node
            else:
                rest.append(text)
        spelling = repr((rest, result, [a.attributes for a in self.arguments], self._metadata()))
        access = self._access()
        effects = self._effects(access)
        is_pure = self.name.startswith("@llvm.") and "speculatable" in self.attributes
        if is_pure and not effects & ~FAULTS and result is not VOID and at.node.kind == "call":
            stated = [self._prefix, *(argument.attributes for argument in self.arguments)]
            may_fault = any(_UNDEFINED_IF_BROKEN.intersection(each) for each in stated)
            at.be(ops.PURE, result, (self.name, spelling), FAULTS if may_fault else NONE)
            return
        self.take_callee()
        detail = Call(self.name or None, (*access, 0 if self.name else ANY_ACCESS), spelling)
        at.be(ops.CALL, result, detail, effects)

    def _metadata(self) -> list[str]:
        return [self._at.parsed.text(a.node) for a in self.arguments if a.type is METADATA]

    def _access(self) -> list[int]:
        allowed = self._memory.arguments | CAPTURES
        access = []
        for argument, attributes in zip(self.arguments, self._parameters, strict=True):
            use = access_of(attributes) & allowed | CAPTURES * ("returned" in attributes)
            access += [0 if argument.type.kind in (INTEGER, FLOAT) else use] * len(
                argument.operands
            )
        return access

    def _effects(self, access: Sequence[int]) -> int:
        memory, effects = self._memory, FAULTS
        for use in access:
            effects |= use & ~CAPTURES
        effects |= on_escaped(memory.other)
        effects |= (memory.hidden and FRESH) | (memory.hidden & STORES and OBSERVABLE)
        effects |= THROWS * ("nounwind" not in self.attributes)
        effects |= HALTS * ("willreturn" not in self.attributes)
        returned = {**self._prefix, **(self._header.prefix if self._header else {})}
        if effects & (STORES | WRITES) or "noalias" in returned:
            effects |= FRESH
        return effects

    def _signature(self) -> Signature:
        at, written = self._at, self._at.written_type()
        signature = at.types.signatures.get(written)
        if signature is None:
            return Signature(written, tuple(argument.type for argument in self.arguments), False)
        at.types.placement(signature.result)
        count, given = len(signature.parameters), len(self.arguments)
        if given < count or (given > count and not signature.is_variadic):
            node = self.arguments[count].node if given > count else at.node.one("arguments")
            least = "at least " * signature.is_variadic
            raise at.parsed.invalid(
                node, f"`{written}` takes {least}{count} arguments, not {given}"
            )
        for argument, expected in zip(self.arguments, signature.parameters, strict=False):
            at.expect(Operand(argument.node, argument.type, None), expected)
        return signature
