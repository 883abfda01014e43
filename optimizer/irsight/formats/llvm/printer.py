"""Spell the instructions that rules make."""

from collections.abc import Callable
from typing import Final

from ...ir import ops
from ...ir.code import Block, Instr
from ...ir.editor import Editor
from ...ir.types import I8, I64, Type, integer
from ...ir.values import Value, int_of
from .computations import BINARY, CASTS, FLOAT_TESTS, INTEGER_TESTS
from .types import Types

_TESTS: Final = {
    ops.COMPARE: ("icmp", {outcomes: name for name, outcomes in INTEGER_TESTS.items()}),
    ops.FCOMPARE: ("fcmp", {outcomes: name for name, outcomes in FLOAT_TESTS.items()}),
}


class Printer:
    """Prints one instruction, after any that it needs beside it."""

    def __init__(self, types: Types, editor: Editor, name: Callable[[Value | Block], str]) -> None:
        self._types, self._editor, self._name = types, editor, name
        self._lines: list[str] = []

    def lines(self, instr: Instr) -> list[str]:
        text = self._operation(instr)
        return [*self._lines, f"{self._name(instr.result)} = {text}" if instr.result else text]

    def entries(self, phi: Instr) -> str:
        pairs = zip(phi.args, phi.blocks, strict=True)
        return ", ".join(f"[ {self._name(value)}, {self._name(block)} ]" for value, block in pairs)

    def _operation(self, instr: Instr) -> str:
        op, args, name = instr.op, instr.args, self._name
        flags = "".join(f" {flag}" for flag in sorted(instr.flags) if flag[0] != "!")
        typed = [f"{arg.type} {name(arg)}" for arg in args]
        labels = [f"label {name(block)}" for block in instr.blocks]
        match op:
            case ops.PHI:
                return f"phi{flags} {instr.results[0].type} {self.entries(instr)}".rstrip()
            case ops.JUMP | ops.BRANCH:
                return "br " + ", ".join(typed + labels)
            case ops.SWITCH:
                cases = [f"  {case}, {label}" for case, label in zip(typed, labels, strict=True)]
                self._lines += [f"switch {typed[0]}, {labels[0]} [", *cases[1:]]
                return "]"
            case ops.RETURN:
                return f"ret {typed[0] if typed else 'void'}"
            case ops.UNREACHABLE:
                return "unreachable"
            case ops.COMPARE | ops.FCOMPARE:
                opcode, tests = _TESTS[op]
                return f"{opcode}{flags} {tests[instr.detail]} {typed[0]}, {name(args[1])}"
            case ops.SELECT | ops.FREEZE | ops.FNEG:
                return f"{op.name}{flags} {', '.join(typed)}"
            case ops.EXTRACT | ops.INSERT:
                return f"{op.name}value {', '.join([*typed, *map(str, instr.detail)])}"
            case ops.OFFSET:
                return self._offset(instr, flags)
            case ops.LOAD:
                type_, align = instr.results[0].type, instr.detail.align
                return f"load {type_}, {self._pointer(args[0], type_)}, align {align}"
            case ops.STORE:
                address = self._pointer(args[1], args[0].type)
                return f"store {typed[0]}, {address}, align {instr.detail.align}"
            case ops.FILL:
                return self._bulk("memset", [args[0]], [typed[3]], args[2])
            case ops.COPY:
                return self._bulk("memcpy", [args[0], args[2]], [], args[4])
        if op.name in CASTS:
            return self._cast(instr, flags)
        if op.name in BINARY:
            return f"{op.name}{flags} {typed[0]}, {name(args[1])}"
        raise ValueError(f"LLVM IR cannot say `{op.name}`")

    def _cast(self, instr: Instr, flags: str) -> str:
        (value,), target, spaces = instr.args, instr.detail, self._types.spaces
        opcode = instr.op.name
        if (value.type in spaces) != (target in spaces):
            opcode = "inttoptr" if target in spaces else "ptrtoint"
        return f"{opcode}{flags} {value.type} {self._name(value)} to {target}"

    def _offset(self, instr: Instr, flags: str) -> str:
        pointer, *indices = instr.args
        space = self._types.spaces[pointer.type]
        steps = [
            (
                I8 if scale == 1 else self._types.array(scale, I8),
                f"{index.type} {self._name(index)}",
            )
            for index, scale in zip(indices, instr.detail.scales, strict=True)
            if scale and int_of(index) != 0
        ]
        if instr.detail.offset or not steps:
            size = self._types.layout.pointer(space)[2]
            steps.append((I8, f"{integer(size * 8) if size < 8 else I64} {instr.detail.offset}"))
        type_, text = pointer.type, self._name(pointer)
        for count, (unit, index) in enumerate(steps):
            address = self._recast(type_, self._temporary(text) if count else text, unit)
            text = f"getelementptr{flags} {unit}, {address}, {index}"
            type_ = self._types.pointer(unit, space)
        result = instr.results[0].type
        return text if type_ is result else f"bitcast {type_} {self._temporary(text)} to {result}"

    def _bulk(self, kind: str, pointers: list[Value], others: list[str], count: Value) -> str:
        pointee = "i8" * self._types.has_typed_pointers
        suffix = "".join(f".p{self._types.spaces[pointer.type]}{pointee}" for pointer in pointers)
        args = [self._pointer(pointer, I8) for pointer in pointers]
        args += [*others, f"{count.type} {self._name(count)}", "i1 false"]
        return f"call void @llvm.{kind}{suffix}.{count.type}({', '.join(args)})"

    def _pointer(self, pointer: Value, pointee: Type) -> str:
        return self._recast(pointer.type, self._name(pointer), pointee)

    def _recast(self, type_: Type, name: str, pointee: Type) -> str:
        """The pointer as an operand, cast first if pointers are typed and it points elsewhere."""
        wanted = self._types.pointer(pointee, self._types.spaces[type_])
        if wanted is not type_:
            name = self._temporary(f"bitcast {type_} {name} to {wanted}")
        return f"{wanted} {name}"

    def _temporary(self, operation: str) -> str:
        name = "%" + self._editor.fresh_name("address")
        self._lines.append(f"{name} = {operation}")
        return name
