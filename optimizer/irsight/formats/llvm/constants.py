"""Read constants, each to one object, and spell those that rules make."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Final

from ...ir.arithmetic import bits_to_float, float_to_bits, rounded, unsigned
from ...ir.problems import SYNTAX_ERROR
from ...ir.types import (
    ANY,
    ARRAY,
    BOOL,
    F32,
    F64,
    FLOAT,
    I8,
    INTEGER,
    POINTER,
    STRUCT,
    VECTOR,
    Type,
)
from ...ir.values import Const, float_const, int_const, named_const, null
from .addresses import Operand, step_of
from .casts import cast_fault
from .lexical import canonical, unescaped
from .parser import Node
from .symbols import Symbols
from .syntax import TABLE_RUN, Parsed
from .types import TOKEN, VOID, lane

MAX_DIGITS: Final = 1000
"""A longer integer is known only by its text."""

_INTEGER: Final = re.compile(r"-?\d+|u0x\w+")
_DOUBLE: Final = re.compile(r"0x[\da-fA-F]{1,16}")
_BRACKETS: Final = {STRUCT: "{<", ARRAY: "[", VECTOR: "<"}


def spelling(constant: Const) -> str:
    value = constant.value
    if not isinstance(value, float):
        return constant.name
    short = f"{value:e}"
    if math.isfinite(value) and float(short) == value:
        return short
    return f"0x{unsigned(float_to_bits(value, F64), 64):016X}"


class Constants:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.types = symbols.types
        self._known: dict[tuple[Type, str], Const] = {}

    def operand(self, parsed: Parsed, typed: Node) -> Operand:
        """Of a node that starts with a type and ends with a value."""
        return self.value(parsed, typed.children[-1], self.types.read(parsed, typed.children[0]))

    def value(self, parsed: Parsed, node: Node, type_: Type) -> Operand:
        if type_ is VOID or type_ in self.types.signatures:
            raise parsed.invalid(node, f"no value has the type `{type_}`")
        return Operand(
            node, type_, None if node.kind == "LOCAL" else self.read(parsed, node, type_)
        )

    def read(self, parsed: Parsed, node: Node, type_: Type) -> Const:
        text = parsed.text(node)
        constant = self._known.get((type_, text))
        if constant is None:
            constant = self._constant(parsed, node, type_, text)
            if constant is None:
                shown = f"`{text}`" if len(text) < 40 else "this"
                raise parsed.invalid(node, f"{shown} is not a constant of type `{type_}`")
            self._known[type_, text] = constant
        return constant

    def _constant(self, parsed: Parsed, node: Node, type_: Type, text: str) -> Const | None:
        kind = node.kind
        if kind == "LOCAL":
            raise parsed.invalid(node, f"a constant cannot hold the local value `{text}`")
        if type_ is ANY:
            return Const(type_, text)
        if kind == "GLOBAL":
            return self._global(parsed, node, type_, canonical(text))
        if kind == "NUMBER" or kind == "LITERAL":
            return self._literal(type_, text)
        if kind == "aggregate":
            return self._aggregate(parsed, node, type_, text)
        if kind == "expression":
            return self._expression(parsed, node, type_, text)
        if kind == "BYTES":
            content = unescaped(text[2:-1])
            if type_.kind != ARRAY or type_.fields[0][1] is not I8:
                return None
            if len(content) != type_.count:
                raise parsed.invalid(node, f"this string is `[{len(content)} x i8]`, not `{type_}`")
            return _with_members(type_, text, lambda index: int_const(I8, content[index]))
        return Const(type_, text) if type_.kind == POINTER else None

    def _global(self, parsed: Parsed, node: Node, type_: Type, name: str) -> Const:
        address = self.symbols.address(name)
        if address is None or address.type is ANY:
            return Const(type_, name)
        if not self.types.agree(address.type, type_):
            raise parsed.invalid(node, f"`{name}` has type `{address.type}`, not `{type_}`")
        return address

    def _literal(self, type_: Type, text: str) -> Const | None:
        if text in ("undef", "poison"):
            return named_const(type_, text)
        if text == "zeroinitializer":
            return _zero(type_)
        if text in ("true", "false"):
            return int_const(BOOL, text == "true") if type_ is BOOL else None
        if text in ("null", "none"):
            fits = type_.kind == POINTER if text == "null" else type_ is TOKEN
            return named_const(type_, text) if fits else None
        if _INTEGER.fullmatch(text) or text.startswith("s0x"):
            if type_.kind != INTEGER:
                return None
            if len(text) > MAX_DIGITS or text[0] == "s":
                return Const(type_, text)
            return int_const(type_, int(text[1:], 16) if text[0] == "u" else int(text))
        return _float(type_, text) if type_.kind == FLOAT else None

    def _aggregate(self, parsed: Parsed, node: Node, type_: Type, text: str) -> Const | None:
        written = node.all("typed")
        members = [self._member(parsed, typed) for typed in written]
        if text[0] not in _BRACKETS.get(type_.kind, ""):
            return None
        if self.types.members(type_) is None or (text[0] == "[" and not written):
            return Const(type_, text)
        if len(members) != type_.count and not (parsed.is_abridged and len(members) < type_.count):
            raise parsed.invalid(node, f"`{type_}` has {type_.count} members, not {len(members)}")
        if len(members) != type_.count:
            return Const(type_, text)
        for index, member in enumerate(members):
            expected = type_.fields[index * (type_.kind == STRUCT)][1]
            if not self.types.agree(member.type, expected):
                raise parsed.invalid(
                    written[index], f"expected `{expected}`, found `{member.type}`"
                )
        return _with_members(type_, text, members.__getitem__)

    def _member(self, parsed: Parsed, typed: Node) -> Const:
        return self.read(parsed, typed.children[1], self.types.read(parsed, typed.children[0]))

    def _expression(self, parsed: Parsed, node: Node, type_: Type, text: str) -> Const:
        opcode, others = parsed.text(node.children[0]), node.all("type")
        parts = [self._member(parsed, typed) for typed in node.all("typed")]
        constant, result = Const(type_, text), type_
        if opcode == "splat" and parts:
            constant.members, result = lambda _: parts[0], self.types.like(type_, parts[0].type)
        elif node.children[0].kind in ("GEP", "CAST") and not (others and parts):
            raise parsed.invalid(node, "expected a type and an operand", SYNTAX_ERROR)
        elif node.children[0].kind == "CAST":
            result = self.types.read(parsed, others[0])
            if fault := cast_fault(self.types, opcode, parts[0].type, result):
                raise parsed.invalid(node, fault)
            if opcode == "bitcast" and type_.kind == POINTER:
                _place_inside(constant, parts, 0)
        elif opcode == "getelementptr" and not (parsed.is_abridged and text.count(",") > TABLE_RUN):
            nodes = node.all("typed")
            operands = [Operand(n, p.type, p) for n, p in zip(nodes, parts, strict=True)]
            step, result = step_of(self.types, parsed, others[0], operands)
            if lane(type_) is type_:
                _place_inside(
                    constant, parts, step.offset if step.portable and not any(step.scales) else None
                )
        if not self.types.agree(result, type_):
            raise parsed.invalid(node, f"this constant has type `{result}`, not `{type_}`")
        return constant


def _zero(type_: Type) -> Const:
    if type_.kind == INTEGER:
        return int_const(type_, 0)
    if type_ in (F32, F64):
        return float_const(type_, 0.0)
    if type_.kind == POINTER:
        return null(type_)
    zero = named_const(type_, "zeroinitializer")
    if type_.fields:
        zero.members = lambda index: _zero(type_.fields[index * (type_.kind == STRUCT)][1])
    return zero


def _with_members(type_: Type, text: str, members: Callable[[int], Const]) -> Const:
    constant = Const(type_, text)
    constant.members = members
    return constant


def _place_inside(constant: Const, parts: Sequence[Const], offset: int | None) -> None:
    pointer = parts[0]
    constant.base = pointer.base or pointer
    constant.offset = None if offset is None or pointer.offset is None else pointer.offset + offset


def _float(type_: Type, text: str) -> Const | None:
    if type_ not in (F32, F64) or not ("." in text or _DOUBLE.fullmatch(text)):
        return named_const(type_, text)
    value = float(text) if "." in text else bits_to_float(int(text, 16), F64)
    if math.isnan(value):
        return named_const(type_, text)
    return float_const(type_, value) if rounded(value, type_) == value else None
