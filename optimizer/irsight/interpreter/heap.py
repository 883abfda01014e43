"""The steps that make and touch objects and arrays."""

from collections.abc import Mapping, Sequence
from typing import Final

from ..ir import ops
from ..ir.code import Instr
from ..ir.details import Item, Snapshot, field_space
from ..ir.ops import Op
from .runtime import OVERHEAD, WORDS_PER_ENTRY, Runtime
from .steps import Builder, Step, keys, target, unary
from .values import Array, Datum, FaultError, Object, Registers, wrong_kind


def restore(snapshot: Snapshot, operands: Sequence[Datum], runtime: Runtime) -> list[Datum]:
    """The arguments of a side exit. All sunk objects exist before any is filled in."""
    built: dict[str, Datum] = {}
    for name, shape, items in snapshot.objects:
        runtime.reserve(OVERHEAD + WORDS_PER_ENTRY * len(items))
        built[name] = Object(shape.name, {}) if shape else Array([])
    runtime.sunk_objects_built += len(built)

    def values(items: Sequence[Item]) -> list[Datum]:
        return [built[item] if isinstance(item, str) else operands[item] for item in items]

    for name, shape, items in snapshot.objects:
        if shape:
            built[name].fields.update(
                zip(map(field_space, shape.fields), values(items), strict=True)
            )
        else:
            built[name].items += values(items)
    return values(snapshot.items)


def _elements(array: Datum, index: Datum, count: int = 1) -> list[Datum]:
    """The items of an array that has `count` of them from `index` on."""
    if type(array) is not Array:
        raise wrong_kind(Array, array)
    if type(index) is not int:
        raise wrong_kind(int, index)
    items = array.items
    if not 0 <= index <= len(items) - count:
        outside = index if index < 0 else max(index, len(items))
        raise FaultError(f"index {outside} is out of range for an array of length {len(items)}")
    return items


def _new(instr: Instr, runtime: Runtime) -> Step:
    to, shape = target(instr), instr.detail.name
    members = list(zip(map(field_space, instr.detail.fields), keys(instr), strict=True))
    words = OVERHEAD + WORDS_PER_ENTRY * len(members)

    def step(r: Registers) -> None:
        runtime.reserve(words)
        r[to] = Object(shape, {space: r[source] for space, source in members})

    return step


def _array(instr: Instr, runtime: Runtime) -> Step:
    def allocate(length: int) -> Array:
        if length < 0:
            raise FaultError(f"an array cannot have the negative length {length}")
        runtime.reserve(OVERHEAD + length)
        runtime.charge_elements(length)
        return Array([0] * length)

    return unary(int, allocate)(instr, runtime)


def _is(instr: Instr, runtime: Runtime) -> Step:
    to, (source,), shape = target(instr), keys(instr), instr.detail

    def step(r: Registers) -> None:
        value = r[source]
        r[to] = type(value) is Object and value.shape == shape

    return step


def _load(instr: Instr, runtime: Runtime) -> Step:
    to, (base, *indices), space = target(instr), keys(instr), instr.detail.space

    def field(r: Registers) -> None:
        holder = r[base]
        if type(holder) is not Object:
            raise wrong_kind(Object, holder)
        r[to] = holder.fields.get(space)

    def element(r: Registers) -> None:
        index = r[indices[0]]
        r[to] = _elements(r[base], index)[index]

    return element if indices else field


def _store(instr: Instr, runtime: Runtime) -> Step:
    (source, base, *indices), space = keys(instr), instr.detail.space

    def field(r: Registers) -> None:
        holder = r[base]
        if type(holder) is not Object:
            raise wrong_kind(Object, holder)
        if space not in holder.fields:
            runtime.reserve(WORDS_PER_ENTRY)
        holder.fields[space] = r[source]

    def element(r: Registers) -> None:
        index = r[indices[0]]
        _elements(r[base], index)[index] = r[source]

    return element if indices else field


def _fill(instr: Instr, runtime: Runtime) -> Step:
    operands = keys(instr)

    def step(r: Registers) -> None:
        array, index, count, value = (r[operand] for operand in operands)
        if _has_work(count, runtime):
            _elements(array, index, count)[index : index + count] = [value] * count

    return step


def _copy(instr: Instr, runtime: Runtime) -> Step:
    operands = keys(instr)

    def step(r: Registers) -> None:
        to, at, source, start, count = (r[operand] for operand in operands)
        if _has_work(count, runtime):
            items = _elements(source, start, count)[start : start + count]
            _elements(to, at, count)[at : at + count] = items

    return step


def _has_work(count: Datum, runtime: Runtime) -> bool:
    """Like a loop that makes no turn, a bulk operation on no elements looks at no array."""
    if type(count) is not int:
        raise wrong_kind(int, count)
    runtime.charge_elements(max(count, 0))
    return count > 0


BUILDERS: Final[Mapping[Op, Builder]] = {
    ops.NEW: _new,
    ops.ARRAY: _array,
    ops.LENGTH: unary(Array, lambda array: len(array.items)),
    ops.IS: _is,
    ops.LOAD: _load,
    ops.STORE: _store,
    ops.FILL: _fill,
    ops.COPY: _copy,
}
