"""Turn an instruction that computes a value into a *step*: a closure over its operands' keys."""

from collections.abc import Callable, Mapping
from typing import Final

from ..ir import ops, predicates
from ..ir.arithmetic import FLOAT_OPS, INTEGER_OPS, bits_to_float, float_to_bits, integer_to_float
from ..ir.code import Instr
from ..ir.ops import Op
from ..ir.types import BOOL, CHAR, F64
from ..ir.values import Const, wrap
from .runtime import Runtime
from .values import Datum, FaultError, Key, Registers, wrong_kind

type Step = Callable[[Registers], None]
type Builder = Callable[[Instr, Runtime], Step]

CAUGHT: Final = "the caught value"
"""The key under which a frame holds it. No register can have this name."""

_BITS: Final = 64
_LOWEST: Final = -(1 << _BITS - 1)
_HIGHEST: Final = -_LOWEST - 1


def keys(instr: Instr) -> list[Key]:
    return [arg if isinstance(arg, Const) else arg.name for arg in instr.args]


def target(instr: Instr) -> str:
    return instr.results[0].name


def comparison(predicate: int) -> Callable[[Datum, Datum], bool]:
    if predicate == predicates.EQ:
        return lambda a, b: type(a) is type(b) and a == b
    if predicate == predicates.NE:
        return lambda a, b: type(a) is not type(b) or a != b

    def holds(a: Datum, b: Datum) -> bool:
        if type(a) is not int or type(b) is not int:
            raise wrong_kind(int, a, b)
        return predicate & predicates.integer_outcome(a, b, _BITS) != 0

    return holds


def _move(instr: Instr, runtime: Runtime) -> Step:
    to, (source,) = target(instr), keys(instr) or [CAUGHT]

    def step(r: Registers) -> None:
        r[to] = r[source]

    return step


def _integer(instr: Instr, runtime: Runtime) -> Step:
    to, (left, right), compute = target(instr), keys(instr), INTEGER_OPS[instr.op]
    takes_booleans = instr.op in (ops.AND, ops.OR, ops.XOR)
    takes_integers = instr.results[0].type is not BOOL

    def step(r: Registers) -> None:
        a, b = r[left], r[right]
        if type(a) is int and type(b) is int and takes_integers:
            try:
                value = compute(a, b, _BITS)
            except ZeroDivisionError:
                runtime.conventions.divide_by_zero()
            r[to] = value if _LOWEST <= value <= _HIGHEST else wrap(value, _BITS)
        elif takes_integers and (not takes_booleans or type(a) is not bool):
            raise wrong_kind(int, a, b)
        elif type(a) is bool and type(b) is bool:
            r[to] = bool(compute(a, b, 1))
        else:
            raise wrong_kind(bool, a, b)

    return step


def _compare(instr: Instr, runtime: Runtime) -> Step:
    to, (left, right), holds = target(instr), keys(instr), comparison(instr.detail)

    def step(r: Registers) -> None:
        r[to] = holds(r[left], r[right])

    def characters(r: Registers) -> None:
        a, b = r[left], r[right]
        if type(a) is not str or type(b) is not str:
            raise wrong_kind(str, a, b)
        r[to] = holds(ord(a), ord(b))

    return characters if any(arg.type is CHAR for arg in instr.args) else step


def _float(instr: Instr, runtime: Runtime) -> Step:
    to, (left, right), predicate = target(instr), keys(instr), instr.detail
    compute = FLOAT_OPS.get(instr.op) or (
        lambda a, b: predicate & predicates.float_outcome(a, b) != 0
    )

    def step(r: Registers) -> None:
        a, b = r[left], r[right]
        if type(a) is not float or type(b) is not float:
            raise wrong_kind(float, a, b)
        r[to] = compute(a, b)

    return step


def unary(kind: type, compute: Callable[[Datum], Datum]) -> Builder:
    def build(instr: Instr, runtime: Runtime) -> Step:
        to, (source,) = target(instr), keys(instr)

        def step(r: Registers) -> None:
            value = r[source]
            if type(value) is not kind:
                raise wrong_kind(kind, value)
            r[to] = compute(value)

        return step

    return build


def _character(code: int) -> str:
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise FaultError(f"there is no character with the code {code}")
    return chr(code)


def _bitcast(instr: Instr, runtime: Runtime) -> Step:
    if instr.detail is F64:
        return unary(int, lambda bits: bits_to_float(bits, F64))(instr, runtime)
    return unary(float, lambda value: float_to_bits(value, F64))(instr, runtime)


def _print(instr: Instr, runtime: Runtime) -> Step:
    sources, show = keys(instr), runtime.conventions.show

    def step(r: Registers) -> None:
        runtime.output(" ".join([show(r[source]) for source in sources]))

    return step


def _debugger(instr: Instr, runtime: Runtime) -> Step:
    registers = {result.name.removeprefix("%"): result.name for result in instr.results}
    show = runtime.conventions.show

    def step(r: Registers) -> None:
        locals_ = {name: r.get(register) for name, register in registers.items()}
        runtime.output(" ".join(f"{name}={show(value)}" for name, value in locals_.items()))
        if runtime.debugger is not None:
            runtime.debugger(locals_)
        r.update((register, locals_[name]) for name, register in registers.items())

    return step


BUILDERS: Final[Mapping[Op, Builder]] = {
    **dict.fromkeys(INTEGER_OPS, _integer),
    **dict.fromkeys((*FLOAT_OPS, ops.FCOMPARE), _float),
    ops.MOVE: _move,
    ops.CAUGHT: _move,
    ops.COMPARE: _compare,
    ops.NOT: unary(bool, lambda value: not value),
    ops.SIGNED_TO_FLOAT: unary(int, lambda value: integer_to_float(value, F64)),
    ops.ZEXT: unary(str, ord),
    ops.TRUNC: unary(int, _character),
    ops.BITCAST: _bitcast,
    ops.PRINT: _print,
    ops.DEBUGGER: _debugger,
    **dict.fromkeys((ops.ENTRY, ops.NOP), lambda instr, runtime: lambda r: None),
}
