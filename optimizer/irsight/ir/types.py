"""Types. They are interned, so `is` compares them."""

from collections.abc import Iterator
from functools import cache
from typing import Final

INTEGER: Final = "integer"
FLOAT: Final = "float"
POINTER: Final = "pointer"
STRUCT: Final = "struct"
ARRAY: Final = "array"
VECTOR: Final = "vector"
OTHER: Final = "other"


class Type:
    __slots__ = ("bits", "count", "fields", "kind", "portable", "size", "stride", "text")

    def __init__(self, kind: str, text: str, bits: int = 0, size: int | None = None) -> None:
        self.kind = kind
        self.text = text
        self.bits = bits
        self.size = size
        """Bytes that a store writes; None if not known."""
        self.portable = True
        """False if sizes and offsets are nominal, because the file does not state its layout."""
        self.fields: tuple[tuple[int, Type], ...] = ()
        """Offset and type of each field. An array or vector lists its first element."""
        self.count = 0
        self.stride = 0

    def __repr__(self) -> str:
        return self.text

    @property
    def is_aggregate(self) -> bool:
        return self.kind in (STRUCT, ARRAY)

    def member(self, index: int) -> tuple[int, Type] | None:
        """Offset and type of a field or element."""
        if self.kind == STRUCT:
            return self.fields[index] if 0 <= index < len(self.fields) else None
        return (index * self.stride, self.fields[0][1]) if self.fields else None

    def starts_with(self, other: Type) -> bool:
        """Whether an `other` lies at offset zero, under any layout."""
        current = self
        while current is not other and current.is_aggregate and current.fields:
            current = current.fields[0][1]
        return current is other

    def leaves(self) -> Iterator[tuple[int, Type, tuple[int, ...]]]:
        """Offset, type and index path of each scalar inside, in order and on demand."""
        pending: list[tuple[int, Type, tuple[int, ...], int]] = [(0, self, (), 0)]
        while pending:
            base, outer, path, index = pending.pop()
            if not outer.is_aggregate:
                yield base, outer, path
            elif index < outer.count and (member := outer.member(index)):
                pending.append((base, outer, path, index + 1))
                pending.append((base + member[0], member[1], (*path, index), 0))


@cache
def integer(bits: int) -> Type:
    return Type(INTEGER, f"i{bits}", bits, (bits + 7) // 8)


BOOL: Final = integer(1)
I8: Final = integer(8)
I64: Final = integer(64)
CHAR: Final = Type(INTEGER, "char", 32, 4)
"""A Unicode scalar value."""
F32: Final = Type(FLOAT, "float", 32, 4)
F64: Final = Type(FLOAT, "double", 64, 8)
REFERENCE: Final = Type(POINTER, "reference")
"""A garbage-collected object or array, or null."""
ANY: Final = Type(OTHER, "any")
"""Not known before the program runs."""
