"""What a `getelementptr` adds to its pointer, as an instruction or as a constant."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from ...ir.arithmetic import signed
from ...ir.details import Step
from ...ir.types import ANY, INTEGER, POINTER, STRUCT, VECTOR, Type
from ...ir.values import Const
from .parser import Node
from .syntax import Parsed
from .types import Types, is_scalable, lane

MAX_LANES: Final = 1024
MIN_INDEX_SIZE: Final = 4
"""With narrower addresses, offsets that the alias analysis takes to differ may wrap to one."""


class Operand(NamedTuple):
    node: Node
    type: Type
    constant: Const | None
    """None for a local value."""
    whole: Node | None = None
    """The value with its type, where a replacement must state its own type."""

    @property
    def integer(self) -> int | None:
        value = self.constant and self.constant.value
        return signed(value, self.type.bits) if isinstance(value, int) else None


def step_of(
    types: Types, parsed: Parsed, source: Node, operands: Sequence[Operand]
) -> tuple[Step, Type]:
    """With the type of the result."""
    pointer, *indices = operands
    first = current = types.read(parsed, source)
    if lane(pointer.type).kind != POINTER:
        raise parsed.invalid(pointer.node, f"expected a pointer, found `{pointer.type}`")
    if indices and not types.placement(first).is_sized:
        raise parsed.invalid(source, f"`{first}` has no size")
    space, shape = types.spaces[lane(pointer.type)], _shape(parsed, operands)
    offset, scales = 0, []
    is_known = types.layout.pointer(space)[2] >= MIN_INDEX_SIZE
    is_portable = is_inside = True
    for position, index in enumerate(indices):
        value, outer = index.integer, current
        if position and (outer is ANY or (outer.kind == STRUCT and types.members(outer) is None)):
            current, is_known = ANY, False  # Its definition is broken.
            scales.append(1)
        elif position and outer.kind == STRUCT:
            value = _field_number(index)
            if value is None or (member := outer.member(value)) is None:
                message = (
                    f"expected an `i32` constant below {outer.count}, for a field of `{outer}`"
                )
                raise parsed.invalid(index.node, message)
            offset, current = offset + member[0], member[1]
            is_known = is_known and outer.size is not None
            is_portable = is_portable and value < types.placement(outer).firm_fields
            scales.append(0)
        else:
            if position and not outer.fields:
                raise parsed.invalid(index.node, f"`{outer}` has no elements to index")
            current = outer.fields[0][1] if position else outer
            placement = types.placement(current)
            if value != 0:
                is_known = is_known and placement.stride is not None
                is_known = is_known and not (position and outer.kind == VECTOR)
                is_portable = is_portable and placement.is_portable
            is_inside = is_inside and (not position or value is None or 0 <= value < outer.count)
            offset += (value or 0) * (placement.stride or 0)
            scales.append((placement.stride or 0) if value is None else 0)
    strides_over = bool(indices) and indices[0].integer != 0
    target = current if is_inside else ANY
    step = Step(
        offset if is_known else None, tuple(scales), first, target, is_portable, strides_over
    )
    return step, types.like(shape, types.pointer(current, space))


def _shape(parsed: Parsed, operands: Sequence[Operand]) -> Type:
    """Any of the vector types among the operands, which must have equally many lanes."""
    shape = operands[0].type
    for index in operands[1:]:
        if lane(index.type).kind != INTEGER and index.type is not ANY:
            raise parsed.invalid(index.node, f"expected an integer, found `{index.type}`")
        if index.type.kind == VECTOR:
            lanes = (index.type.count, is_scalable(index.type))
            if shape.kind == VECTOR and lanes != (shape.count, is_scalable(shape)):
                raise parsed.invalid(index.node, f"expected as many lanes as `{shape}` has")
            shape = index.type
    return shape


def _field_number(index: Operand) -> int | None:
    constant = index.constant
    if constant is None or lane(index.type).bits != 32:
        return None
    if index.type.kind == VECTOR and constant.members is not None and not is_scalable(index.type):
        lanes = set(map(constant.members, range(min(index.type.count, MAX_LANES))))
        constant = lanes.pop() if len(lanes) == 1 else constant
    return constant.value if isinstance(constant.value, int) else None
