"""The globals of one module. Each declaration is parsed when something first needs it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Final, NamedTuple

from ...ir.types import ANY, Type
from ...ir.values import Const, Region
from ..refusals import ReadError
from .attributes import Attributes, number, split_attribute
from .lexical import GLOBAL, canonical
from .parser import Node
from .syntax import Parsed
from .types import TOKEN, Signature, Types

INTERPOSABLE: Final = frozenset({"weak", "linkonce", "extern_weak", "common"})
_REPLACEABLE: Final = INTERPOSABLE | {"weak_odr", "linkonce_odr", "available_externally"}
_LOCAL: Final = frozenset({"private", "internal", "dso_local", "hidden", "protected"})
_TYPED: Final = frozenset({"byval", "byref", "sret", "inalloca", "elementtype"})
MAX_IMPLIED_ALIGN: Final = 4
"""What LLVM assumes of an `i64` when no layout is stated."""


class Parameter(NamedTuple):
    attributes: Attributes
    region: Region | None
    name: str
    """As it is written; empty if it is not."""
    end: int
    """Counted back from the end of the header, so not positive."""


class Header(NamedTuple):
    """All but the function's name, so that many functions share one."""

    signature: Signature
    prefix: Attributes
    """Linkage, calling convention and the attributes of the result."""
    attributes: Attributes
    parameters: tuple[Parameter, ...]
    is_definition: bool
    has_personality: bool


class Symbols:
    def __init__(self, types: Types, definitions: Mapping[str, str], interposes: bool) -> None:
        self.types = types
        self._definitions = definitions
        self._interposes = interposes
        self._groups: dict[str, Attributes] = {}
        self._meanings: dict[str, Attributes] = {}
        """What each written attribute or group adds."""
        self._addresses: dict[str, Const] = {}
        self._headers: dict[str, Header] = {}
        self._around_names: dict[tuple[str, str], Header] = {}

    def attributes(self, parsed: Parsed, nodes: Iterable[Node]) -> dict[str, str]:
        found: dict[str, str] = {}
        for node in nodes:
            if node.kind == "attribute":
                text = parsed.text(node)
                if text not in self._meanings:
                    self._meanings[text] = self._meaning(parsed, node)
                found.update(self._meanings[text])
        return found

    def _meaning(self, parsed: Parsed, node: Node) -> Attributes:
        name, argument = split_attribute(parsed.text(node))
        if fault := self._fault(name, argument):
            raise parsed.invalid(node, fault)
        if name in _TYPED:
            self._check_type(parsed, node, argument)
        return self._group(canonical(name)) if name[0] == "#" else {name: argument}

    def alignment(self, attributes: Attributes, type_: Type) -> int:
        """The stated alignment, or else the least that the type implies."""
        placement = self.types.placement(type_)
        implied = (
            placement.align if placement.is_certain else min(placement.align, MAX_IMPLIED_ALIGN)
        )
        return number(attributes, "align") or implied

    def address(self, name: str) -> Const | None:
        """None if the global is not defined. Its type is ANY if the definition is broken."""
        if name not in self._addresses and name in self._definitions:
            self._addresses[name] = address = Const(ANY, name)
            with suppress(ReadError):
                definition = self._definitions[name]
                if definition.startswith("@"):
                    self._describe_data(address, Parsed(definition, "entity"))
                else:
                    self._describe_function(address, self.read_header(definition))
        return self._addresses.get(name)

    def header(self, name: str) -> Header | None:
        self.address(name)
        return self._headers.get(name)

    def read_header(self, line: str) -> Header:
        name = GLOBAL.search(line)
        # An `@` in a string is not the name, and an intrinsic may do what others may not.
        if name is None or '"' in line[: name.start()] or "llvm." in canonical(name[0]):
            return self._header_of(Parsed(line, "entity"))
        around = line[: name.start()], line[name.end() :]
        if around not in self._around_names:
            self._around_names[around] = self._header_of(Parsed(line, "entity"))
        return self._around_names[around]

    def _header_of(self, parsed: Parsed) -> Header:
        node = parsed.root.children[0]
        result, parameters = node.one("type"), node.one("parameters")
        before = node.children.index(result)
        signature = self.types.signature(parsed, self.types.read(parsed, result), parameters)
        name = canonical(parsed.text(node.one("GLOBAL")))
        has_token = signature.result is TOKEN or TOKEN in signature.parameters
        if has_token and not name.startswith("@llvm."):
            raise parsed.invalid(node.one("GLOBAL"), "only an intrinsic can take or give a `token`")
        for type_ in signature.parameters:
            self.types.placement(type_)
        return Header(
            signature,
            self.attributes(parsed, node.children[:before]),
            self.attributes(parsed, node.children[before:]),
            tuple(self._parameter(parsed, p) for p in parameters.all("parameter")),
            parsed.text(node.children[0]) == "define",
            "personality" in map(parsed.text, node.all("PREFIX")),
        )

    def is_replaceable(self, header: Header) -> bool:
        may_be_interposed = self._interposes and _LOCAL.isdisjoint(header.prefix)
        return may_be_interposed or not _REPLACEABLE.isdisjoint(header.prefix)

    def _parameter(self, parsed: Parsed, node: Node) -> Parameter:
        attributes, last = self.attributes(parsed, node.children), node.children[-1]
        name = parsed.text(last) if last.kind == "LOCAL" else ""
        end = parsed.span(last).end - len(parsed.line)
        return Parameter(attributes, self._region(attributes), name, end)

    def _region(self, attributes: Attributes) -> Region | None:
        copied = self.types.parse(attributes["byval"]) if attributes.get("byval") else None
        extent = max(number(attributes, "dereferenceable"), _extent(copied or ANY))
        distinct = "noalias" in attributes or "byval" in attributes
        readonly = "noalias" in attributes and "readonly" in attributes
        region = Region(distinct, readonly, extent, number(attributes, "align", 1))
        return None if region == Region() else region

    def space(self, attributes: Attributes, default: int = 0) -> int:
        written = attributes.get("addrspace")
        return default if written is None else self.types.layout.space(f"({written})")

    @staticmethod
    def _fault(name: str, argument: str) -> str | None:
        value = number({name: argument}, name)
        if name == "align" and value and (value.bit_count() != 1 or value > 1 << 32):
            return "an alignment must be a power of two, up to 2^32"
        if name == "align" and not argument:
            return "expected a number after `align`"
        if name == "addrspace" and value >= 1 << 24:
            return "an address space must be below 2^24"
        return f"expected a type: `{name}(TYPE)`" if name in _TYPED and not argument else None

    def _check_type(self, parsed: Parsed, node: Node, argument: str) -> None:
        try:
            inner = Parsed(argument, "type")
            self.types.read(inner, inner.root)
        except ReadError as error:
            start, end = parsed.span(node)
            raise ReadError(
                error.problem.shifted(parsed.line.rfind(argument, start, end))
            ) from None

    def _group(self, name: str) -> Attributes:
        if name not in self._groups:
            self._groups[name] = {}
            with suppress(ReadError, KeyError):
                parsed = Parsed(self._definitions[name], "entity")
                self._groups[name] = self.attributes(parsed, parsed.root.children[0].children)
        return self._groups[name]

    def _describe_function(self, address: Const, header: Header) -> None:
        self._headers[address.name], types = header, self.types
        space = self.space(header.attributes, types.layout.program_space)
        address.type = types.pointer(types.function(header.signature), space)

    def _describe_data(self, address: Const, parsed: Parsed) -> None:
        node, types = parsed.root.children[0], self.types
        content = types.read(parsed, node.one("type"))
        attributes = self.attributes(parsed, node.children)
        if node.kind == "alias":
            aliasee = node.all("typed")
            if aliasee and (written := types.read(parsed, aliasee[0].children[0])) in types.spaces:
                address.type = types.pointer(content, types.spaces[written])
            return
        address.type = types.pointer(content, self.space(attributes))
        address.region = Region(
            distinct=INTERPOSABLE.isdisjoint(attributes),
            readonly=parsed.text(node.one("VARIABLE")) == "constant",
            extent=0 if "extern_weak" in attributes else _extent(content),
            align=self.alignment(attributes, content),
        )


def _extent(type_: Type) -> int:
    return (type_.size or 0) if type_.portable else 0
