"""The steps on raw memory, which the program must free itself. An address counts elements."""

from collections.abc import Mapping
from typing import Final, NoReturn

from ..ir import ops
from ..ir.code import Instr
from ..ir.ops import Op
from .runtime import OVERHEAD, Runtime
from .steps import Builder, Step, keys, target, unary
from .values import Allocation, Datum, FaultError, Pointer, Registers, wrong_kind


def _allocate(instr: Instr, runtime: Runtime) -> Step:
    def allocate(length: int) -> Pointer:
        if length <= 0:
            raise FaultError(f"an allocation needs at least one element, not {length}")
        runtime.reserve(OVERHEAD + length)
        runtime.charge_elements(length)
        allocation = Allocation([None] * length)
        runtime.unfreed[allocation] = instr
        return Pointer(allocation, 0)

    return unary(int, allocate)(instr, runtime)


def _free(instr: Instr, runtime: Runtime) -> Step:
    (source,) = keys(instr)

    def step(r: Registers) -> None:
        pointer = r[source]
        if type(pointer) is not Pointer:
            raise wrong_kind(Pointer, pointer)
        if not pointer.allocation.items:
            raise FaultError("this memory has been freed already")
        if pointer.offset:
            raise FaultError(f"this frees element {pointer.offset}, and not the first")
        del runtime.unfreed[pointer.allocation]
        pointer.allocation.items = []

    return step


def _offset(instr: Instr, runtime: Runtime) -> Step:
    to, (base, index) = target(instr), keys(instr)

    def step(r: Registers) -> None:
        pointer, distance = r[base], r[index]
        if type(pointer) is not Pointer:
            raise wrong_kind(Pointer, pointer)
        if type(distance) is not int:
            raise wrong_kind(int, distance)
        r[to] = Pointer(pointer.allocation, pointer.offset + distance)

    return step


def _load(instr: Instr, runtime: Runtime) -> Step:
    to, (base,) = target(instr), keys(instr)

    def step(r: Registers) -> None:
        pointer = r[base]
        if type(pointer) is not Pointer or not 0 <= pointer.offset < len(pointer.allocation.items):
            _refuse(pointer)
        value = pointer.allocation.items[pointer.offset]
        if value is None:
            raise FaultError(f"element {pointer.offset} has not been written")
        r[to] = value

    return step


def _store(instr: Instr, runtime: Runtime) -> Step:
    source, base = keys(instr)

    def step(r: Registers) -> None:
        pointer = r[base]
        if type(pointer) is not Pointer or not 0 <= pointer.offset < len(pointer.allocation.items):
            _refuse(pointer)
        pointer.allocation.items[pointer.offset] = r[source]

    return step


def _refuse(pointer: Datum) -> NoReturn:
    if type(pointer) is not Pointer:
        raise wrong_kind(Pointer, pointer)
    if length := len(pointer.allocation.items):
        raise FaultError(f"element {pointer.offset} is outside an allocation of length {length}")
    raise FaultError("this memory has been freed")


BUILDERS: Final[Mapping[Op, Builder]] = {
    ops.MALLOC: _allocate,
    ops.FREE: _free,
    ops.OFFSET: _offset,
    ops.LOAD: _load,
    ops.STORE: _store,
}
