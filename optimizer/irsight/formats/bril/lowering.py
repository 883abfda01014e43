"""Lower one checked statement to one instruction. Labels are left for the reader to bind."""

from collections.abc import Mapping
from typing import Final

from ...ir import ops
from ...ir.code import Instr
from ...ir.details import RAW, Access, Call, Storage
from ...ir.effects import ANY_ACCESS, HALTS
from ...ir.types import ANY, Type
from ...ir.values import UNSET, Value, Var, int_of, undef
from .syntax import Statement
from .vocabulary import MEANINGS, SHADOW, literal, pointee

_MAY_STOP: Final = frozenset({"div", "int2char", "alloc"})
"""By a zero divisor, a bad code point, or a leak. No fix takes that away."""


def lower(statement: Statement, types: Mapping[str, Type]) -> Instr:
    form, parts, opcode = statement.form, statement.parts, statement.opcode
    meaning = MEANINGS[opcode]
    result = Var(parts[form.target], types[parts[form.target]]) if form.target else None
    type_ = result.type if result else ANY
    args: list[Value] = [Var(parts[p], types.get(parts[p], ANY)) for p in operands(statement)]
    detail, fixed = meaning.detail, 0
    if opcode == "const":
        args = [literal(args[0].name, type_) or UNSET]
    elif opcode == "undef":
        args = [undef(type_)]
    elif opcode == "get":
        args, fixed = [Var(SHADOW + parts[form.target], type_)], 0b11
    elif opcode == "set":
        result, fixed = Var(SHADOW + parts[form.words[0]], args[0].type), 0b1
    elif opcode == "load" or opcode == "store":
        detail = Access(RAW, pointee(args[-1].type))
    elif opcode == "alloc":
        detail = Storage(1, pointee(type_))
    elif opcode == "call":
        detail = Call(statement.name(form.functions[0]), (ANY_ACCESS,) * len(args))
    instr = Instr(meaning.op, args, result, detail)
    instr.start, instr.end = statement.start, statement.end
    instr.syntax, instr.fixed = statement, fixed
    if opcode in _MAY_STOP:
        instr.effects |= HALTS
    return instr


def operands(statement: Statement) -> list[int]:
    """The place of each operand, in the order of the IR."""
    opcode, places = statement.opcode, statement.form.words
    if opcode == "store":
        return places[::-1]
    return places[1:] if opcode == "set" else places[:1] if opcode == "getmbr" else places


def clear_safe_divisions(written: list[Instr], header: Instr) -> None:
    """A division cannot stop the program if its divisor is only ever a constant other than 0."""
    divisions = [instr for instr in written if instr.op is ops.SDIV]
    if not divisions:
        return
    may_be_zero = {
        result.name
        for instr in (header, *written)
        for result in instr.results
        if instr.op is not ops.MOVE or not int_of(instr.args[0])
    }
    for division in divisions:
        if division.args[1].name not in may_be_zero:
            division.effects &= ~HALTS
