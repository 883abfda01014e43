"""What an instruction says besides its operation and operands."""

from typing import Final, NamedTuple

from .types import ANY, Type

RAW: Final = ""
ELEMENTS: Final = "[]"


class Access(NamedTuple):
    """How memory is touched. Different spaces never overlap: each field name is one."""

    space: str
    type: Type = ANY
    size: int | None = 1
    """In the units that addresses of this space count in; of one element, for a fill or copy."""
    align: int = 1


class Step(NamedTuple):
    """An address computation: the pointer, plus `offset`, plus each index times its scale."""

    offset: int | None
    """None if it cannot be known; the result still points into the same object."""
    scales: tuple[int, ...] = ()
    """One for each index; 0 for a constant that is part of `offset`."""
    source: Type = ANY
    target: Type = ANY
    """What the pointer is taken to point at, before and after. ANY after leaving the bounds."""
    portable: bool = True
    strides_over: bool = False
    """Whether it steps over whole `source`s before it goes inside one."""


class Storage(NamedTuple):
    """Raw memory of `size` units times the product of the operands."""

    size: int | None
    type: Type = ANY
    align: int = 1
    zeroed: bool = False


class Shape(NamedTuple):
    name: str
    fields: tuple[str, ...] = ()
    """The fields that the operands set."""
    prefilled: bool = False
    """The other fields start with values that the text does not show, rather than null."""


class Call(NamedTuple):
    callee: str | None
    """The name under which a summary of the callee may be used here."""
    access: tuple[int, ...]
    """For each operand, what is done with it: LOADS, STORES, CAPTURES."""
    signature: str = ""
    """Whatever else must be equal for two calls to be the same computation."""


type Item = int | str
"""In a snapshot: the position of an operand, or the name of a sunk object."""


class SunkObject(NamedTuple):
    name: str
    shape: Shape | None
    """None for an array."""
    items: tuple[Item, ...]


class Snapshot(NamedTuple):
    """A side exit: the function it continues in, and the objects to build on the way."""

    callee: str
    items: tuple[Item, ...]
    objects: tuple[SunkObject, ...] = ()


class DebugNote(NamedTuple):
    declares: bool
    """The operand is the variable's address for its whole life, rather than its value now."""
    fragment: tuple[int, int] | None = None
    """Offset and size in bytes, if the value is only a part of the variable."""


def field_space(field: str) -> str:
    return "." + field
