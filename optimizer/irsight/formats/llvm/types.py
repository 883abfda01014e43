"""The types of one module, with their sizes and offsets."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from ...ir.problems import undefined
from ...ir.types import (
    ANY,
    ARRAY,
    F32,
    F64,
    FLOAT,
    INTEGER,
    OTHER,
    POINTER,
    STRUCT,
    VECTOR,
    Type,
    integer,
)
from ..refusals import ReadError
from .layout import Layout
from .lexical import canonical
from .parser import Node
from .syntax import Parsed
from .tokens import MAX_NESTING

MAX_WIDTH: Final = 1 << 23
MAX_RENAMINGS: Final = 3
"""How long a chain of names for a type that is not a struct may be, unless it is read in order."""
MAX_RENAMED_TEXT: Final = 10_000
"""Such names are spelt out, which a chain of them can make exponential."""

VOID: Final = Type(OTHER, "void")
LABEL: Final = Type(OTHER, "label")
TOKEN: Final = Type(OTHER, "token")
METADATA: Final = Type(OTHER, "metadata")
_FLOAT_BITS: Final = {"half": 16, "bfloat": 16, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}
_WORDS: Final = {
    **{type_.text: type_ for type_ in (VOID, LABEL, TOKEN, METADATA, F32, F64)},
    **{name: Type(FLOAT, name, bits, bits // 8) for name, bits in _FLOAT_BITS.items()},
}
_STRUCT_BODY: Final = re.compile(r"=\s*type\s*(?:\{|<\s*\{|opaque)")


class Signature(NamedTuple):
    result: Type
    parameters: tuple[Type, ...]
    is_variadic: bool


class Placement(NamedTuple):
    """How a type lies in memory."""

    stride: int | None
    align: int = 1
    is_certain: bool = True
    """Whether the alignment is the same under every layout that the file allows."""
    is_portable: bool = True
    """Whether the stride is."""
    firm_fields: int = 0
    """How many of the first fields have portable offsets."""
    is_sized: bool = True


_UNSIZED: Final = Placement(None, is_sized=False)


_layout: Final = lru_cache(maxsize=8)(Layout)


@lru_cache(maxsize=8)
def types_for(layout: str, definitions: tuple[tuple[str, str], ...], typed: bool) -> Types:
    """Successive versions of a module share their types."""
    return Types(_layout(layout), dict(definitions), typed)


class Types:
    def __init__(self, layout: Layout, definitions: dict[str, str], typed: bool) -> None:
        self.layout = layout
        self.has_typed_pointers = typed
        self.signatures: dict[Type, Signature] = {}
        self.spaces: dict[Type, int] = {}
        """The address space of each pointer type."""
        self._definitions = definitions
        self._functions: dict[Signature, Type] = {}
        self._written: dict[str, Type] = {}
        self._interned: dict[str, Type] = dict(_WORDS)
        self._members: dict[Type, Sequence[Type]] = {}
        self._packed: set[Type] = set()
        self._erased: dict[Type, str] = {}
        self._placements = dict.fromkeys((VOID, LABEL, TOKEN, METADATA), _UNSIZED)
        self._renaming: list[str] = []
        if not typed:
            self._interned["ptr"] = layout.plain_pointer
            self.pointer(ANY)

    def names(self, written: str) -> bool:
        """Whether the module has a type of this name."""
        return canonical(written) in self._definitions

    def read(self, parsed: Parsed, node: Node) -> Type:
        text = parsed.text(node)
        type_ = self._written.get(text)
        if type_ is None:
            type_ = self._written[text] = self._outline(parsed, node)
            self.placement(type_)
        return type_

    def parse(self, text: str) -> Type | None:
        try:
            parsed = Parsed(text, "type")
            return self.read(parsed, parsed.root)
        except ReadError:
            return None

    def agree(self, a: Type, b: Type) -> bool:
        """Equal as LLVM now reads them, which is without what pointers point at."""
        return a is b or ANY in (a, b) or self._plain(a) == self._plain(b)

    def members(self, aggregate: Type) -> Sequence[Type] | None:
        """None if its definition is broken or opaque."""
        return self._members.get(aggregate)

    def pointer(self, pointee: Type, space: int = 0) -> Type:
        plain = f"ptr addrspace({space})" if space else "ptr"
        text = f"{pointee.text}{plain[3:]}*" if self.has_typed_pointers else plain
        if (type_ := self._intern(POINTER, text, plain)) not in self.spaces:
            size, align, _ = self.layout.pointer(space)
            type_.size, type_.bits, type_.portable = size, size * 8, self.layout.is_stated
            self.spaces[type_] = space
            self._placements[type_] = self._scalar(type_, align, self.layout.is_stated)
        return type_

    def function(self, signature: Signature) -> Type:
        if known := self._functions.get(signature):
            return known
        result, parameters, is_variadic = signature
        form = "{} (" + ", ".join(["{}"] * len(parameters) + ["..."] * is_variadic) + ")"
        type_ = self._functions[signature] = self._composed(OTHER, form, (result, *parameters))
        self.signatures[type_], self._placements[type_] = signature, _UNSIZED
        return type_

    def struct(self, fields: Sequence[Type], *, is_packed: bool = False) -> Type:
        form = "{{ " + ", ".join(["{}"] * len(fields)) + " }}" if fields else "{{}}"
        type_ = self._composed(STRUCT, f"<{form}>" if is_packed else form, fields)
        self._members[type_] = fields
        if is_packed:
            self._packed.add(type_)
        return type_

    def array(self, count: int, element: Type) -> Type:
        type_ = self._composed(ARRAY, f"[{count} x {{}}]", [element])
        type_.count, self._members[type_] = count, [element]
        return type_

    def like(self, shape: Type, element: Type) -> Type:
        """`element`, in as many lanes as `shape` has if that is a vector."""
        if shape.kind != VECTOR:
            return element
        return self.vector(shape.count, element, is_scalable(shape))

    def vector(self, count: int, element: Type, scalable: bool) -> Type:
        type_ = self._composed(VECTOR, f"<{'vscale x ' * scalable}{count} x {{}}>", [element])
        type_.count, self._members[type_] = count, [element]
        self.placement(type_)
        return type_

    def signature(self, parsed: Parsed, result: Type, parameters: Node) -> Signature:
        types = []
        for parameter in parameters.all("parameter"):
            written = parameter.children[0]
            types.append(self._outline(parsed, written) if written.kind == "type" else METADATA)
            if types[-1] is VOID:
                raise parsed.invalid(written, "a parameter cannot be `void`")
        return Signature(result, tuple(types), bool(parameters.all("ELLIPSIS")))

    def placement(self, outer: Type) -> Placement:
        """Also fills in the sizes and fields of `outer` and of all that it holds."""
        if outer not in self._placements:
            path = [(outer, self._enter(outer))]
            while path:
                inner = next((m for m in path[-1][1] if m not in self._placements), None)
                if inner is None:
                    done = path.pop()[0]
                    self._placements[done] = self._place(done)
                else:
                    path.append((inner, self._enter(inner)))
        return self._placements[outer]

    def _enter(self, type_: Type) -> Iterator[Type]:
        self._placements[type_] = _UNSIZED  # Which it is, if it holds itself.
        if type_.kind == STRUCT and type_.text in self._definitions:
            body = self._definition(type_.text)
            if body is not None and body.kind == STRUCT:
                self._members[type_] = self._members[body]
                if body in self._packed:
                    self._packed.add(type_)
        return iter(self._members.get(type_, ()))

    def _place(self, type_: Type) -> Placement:
        if type_.kind in (INTEGER, FLOAT):
            return self._scalar(type_, *self.layout.align(type_.kind[0], type_.bits))
        members = self._members.get(type_)
        if members is None:
            return Placement(
                None, is_sized=not self._definitions.get(type_.text, "").endswith("opaque")
            )
        if type_.kind == STRUCT:
            return self._place_struct(type_, members)
        element, inner = members[0], self._placements[members[0]]
        type_.fields, type_.stride = ((0, element),), inner.stride or 0
        if inner.stride is None or is_scalable(type_):
            return Placement(None, is_sized=inner.is_sized)
        if type_.kind == ARRAY:
            type_.size, type_.portable = inner.stride * type_.count, inner.is_portable
            return inner._replace(stride=type_.size)
        bits = element.bits * type_.count
        type_.size, type_.portable = (bits + 7) // 8, element.portable
        return self._scalar(type_, *self.layout.align("v", bits))

    def _place_struct(self, struct: Type, members: Sequence[Type]) -> Placement:
        is_packed = struct in self._packed
        inners = [self._placements[member] for member in members]
        offset, align = 0, 1 if is_packed else self.layout.struct_align
        is_certain = is_portable = True
        fields, firm = [], 0
        for member, inner in zip(members, inners, strict=True):
            padding = 0 if is_packed else -offset % inner.align
            if not is_packed:
                align, is_certain = max(align, inner.align), is_certain and inner.is_certain
            is_portable = is_portable and (inner.is_certain or not padding)
            firm += is_portable
            fields.append((offset + padding, member))
            offset += padding + (inner.stride or 0)
            is_portable = is_portable and inner.is_portable
        struct.fields, struct.count = tuple(fields), len(fields)
        if any(inner.stride is None for inner in inners):
            is_mixed = any(map(is_scalable, members)) and len(set(members)) > 1
            return Placement(None, is_sized=not is_mixed and all(i.is_sized for i in inners))
        struct.size = offset + -offset % align
        struct.portable = is_portable and (is_certain or struct.size == offset)
        return Placement(struct.size, align, is_certain, struct.portable, firm)

    @staticmethod
    def _scalar(type_: Type, align: int, is_certain: bool) -> Placement:
        size = type_.size or 0
        stride = size + -size % align
        return Placement(
            stride, align, is_certain, type_.portable and (is_certain or stride == size)
        )

    def _outline(self, parsed: Parsed, node: Node) -> Type:
        """A type that is not yet placed, so that it may point at what is being defined."""
        base, *suffixes = node.children
        type_, space = self._base(parsed, base), 0
        is_opaque = base.kind == "TYPE" and parsed.text(base) == "ptr"
        if len(suffixes) > MAX_NESTING:
            raise parsed.invalid(
                node, f"this type is nested too deeply: the limit is {MAX_NESTING}"
            )
        for suffix in suffixes:
            if suffix.kind == "parameters":
                type_, is_opaque = self.function(self.signature(parsed, type_, suffix)), False
            elif suffix.kind == "ADDRSPACE":
                if space:
                    raise parsed.invalid(suffix, "a pointer has only one address space")
                space = self.layout.space(parsed.text(suffix))
                type_ = self.pointer(integer(8), space) if is_opaque else type_
            elif is_opaque or type_ in (VOID, LABEL):
                raise parsed.invalid(suffix, f"`{type_}*` is not a type; write `ptr`")
            else:
                type_, space = self.pointer(type_, space), 0
        return type_

    def _base(self, parsed: Parsed, node: Node) -> Type:
        if node.kind == "LOCAL":
            return self._named(parsed, node)
        if node.kind in ("TYPE", "LABEL"):
            text = parsed.text(node)
            if text[0] != "i":
                return self.pointer(integer(8)) if text == "ptr" else self._word(text)
            if len(text) > 10 or not 0 < int(text[1:]) <= MAX_WIDTH:
                raise parsed.invalid(node, f"an integer has from 1 to {MAX_WIDTH:,} bits")
            return integer(int(text[1:]))
        members = []
        for child in node.all("type"):
            members.append(self._outline(parsed, child))
            if members[-1] in (VOID, LABEL) or members[-1] in self.signatures:
                raise parsed.invalid(child, f"`{members[-1]}` cannot be part of another type")
        if node.kind in ("struct", "packed"):
            return self.struct(members, is_packed=node.kind == "packed")
        count = parsed.count(node.children[-2])
        if node.kind == "lanes":
            if count == 0 or members[0].kind in (STRUCT, ARRAY, VECTOR):
                raise parsed.invalid(node, "a vector holds one or more numbers or pointers")
            return self.vector(count, members[0], bool(node.all("VSCALE")))
        return self.array(count, members[0])

    def _word(self, text: str) -> Type:
        return self._intern(
            OTHER, re.sub(r'("[^"]*")|\s+', lambda m: m[1] or "", text).replace(",", ", ")
        )

    def _named(self, parsed: Parsed, node: Node) -> Type:
        name = canonical(parsed.text(node))
        if name not in self._definitions:
            raise ReadError(undefined("type", name, parsed.span(node), self._definitions))
        if name not in self._interned and not _STRUCT_BODY.search(self._definitions[name]):
            if len(self._renaming) >= MAX_RENAMINGS:
                return ANY
            self._renaming.append(name)
            body = self._definition(name)
            self._interned[name] = body if body and len(body.text) <= MAX_RENAMED_TEXT else ANY
            self._renaming.pop()
        return self._intern(STRUCT, name)

    def _definition(self, name: str) -> Type | None:
        try:
            parsed = Parsed(self._definitions[name], "entity")
            bodies = parsed.root.children[0].all("type")
            return self._outline(parsed, bodies[0]) if bodies else None
        except ReadError:  # It is reported where it is written.
            return None

    def _composed(self, kind: str, form: str, parts: Sequence[Type]) -> Type:
        text = form.format(*parts)
        return self._interned.get(text) or self._intern(
            kind, text, form.format(*map(self._plain, parts))
        )

    def _intern(self, kind: str, text: str, plain: str | None = None) -> Type:
        type_ = self._interned.get(text)
        if type_ is None:
            type_ = self._interned[text] = Type(kind, text)
            self._erased[type_] = plain or text
        return type_

    def _plain(self, type_: Type) -> str:
        return self._erased.get(type_, type_.text)


def is_scalable(type_: Type) -> bool:
    return type_.text.startswith("<vscale")


def lane(type_: Type) -> Type:
    """The element of a vector; any other type itself."""
    return type_.fields[0][1] if type_.kind == VECTOR else type_
