"""Which memory an instruction touches, and whether two places overlap.

Sound because an address stays inside the object it was derived from; two objects of known origin
are apart; and an object whose address has not yet been captured can be reached only through the
addresses derived from it. Types say nothing here: only byte ranges and spaces do.

Comparing offsets assumes that both locations speak of the same turn of every loop. A caller that
crosses a back edge must first ask `is_fixed_in`.
"""

from collections.abc import Mapping
from enum import Enum
from typing import Final, NamedTuple

from ..ir import ops
from ..ir.code import Block, Function, Instr, allocation_of, defined_by
from ..ir.details import RAW, Access, Step
from ..ir.effects import EXITS, LOADS, READS, STORES, WRITES
from ..ir.types import ANY, Type
from ..ir.values import Const, Value, Var, int_of
from .dominators import Dominators
from .escape import DERIVES, follow

EVERY_SPACE: Final = "*"
NEVER: Final = (1 << 62, 0)
# Addresses wrap around, on some targets at 32 bits; far-apart offsets may then be the same.
MAX_OFFSET: Final = 1 << 30
MAX_TERMS: Final = 16
"""With more indices that are not constant, an address is just somewhere in its object."""


class Alias(Enum):
    NO = "no"
    MAY = "may"
    MUST = "must"


NO: Final = Alias.NO
MAY: Final = Alias.MAY
MUST: Final = Alias.MUST
type Terms = tuple[tuple[Value, int], ...]


class Address(NamedTuple):
    base: Value
    offset: int | None = 0
    terms: Terms = ()
    """Indices that are not constant, each with its scale."""
    portable: bool = True
    frame: Type | None = None
    """The type that the whole path was taken through; ANY if it was not one path."""
    element: Type | None = None


class Location(NamedTuple):
    space: str
    base: Value
    terms: Terms = ()
    offset: int | None = None
    size: int | None = None
    frame: Type | None = None
    portable: bool = True
    """If not, the offset and size are nominal, and compare only within one `frame`."""

    def anywhere(self) -> Location:
        """Somewhere in the same object."""
        return Location(self.space, self.base)


class Aliases:
    def __init__(
        self, function: Function, dominators: Dominators, numbers: Mapping[Value, Value]
    ) -> None:
        self._header = function.header
        self._dominators = dominators
        self._numbers = numbers
        self._addresses: dict[Value, Address] = {}
        self._targets: dict[Instr, Location] = {}
        self._first_capture: dict[Value, tuple[int, int]] = {}

    # Locations

    def target(self, instr: Instr) -> Location:
        """What a load reads, or what a store, fill, copy, free or lifetime marker writes."""
        location = self._targets.get(instr)
        if location is None:
            args, op = instr.args, instr.op
            if op is ops.LOAD:
                location = self._locate(instr.detail, *args)
            elif op is ops.STORE:
                location = self._locate(instr.detail, *args[1:])
            elif op is ops.FILL or op is ops.COPY:
                location = self._locate(instr.detail, args[0], args[1], args[-1 - (op is ops.FILL)])
            elif op is ops.LIFETIME and instr.detail.size is not None:
                location = self._locate(instr.detail, args[0])
            else:
                location = self.object_of(args[0])
            self._targets[instr] = location
        return location

    def copy_source(self, copy: Instr) -> Location:
        return self._locate(copy.detail, *copy.args[2:])

    def object_of(self, pointer: Value) -> Location:
        return Location(EVERY_SPACE, self.address(pointer).base)

    def address(self, pointer: Value) -> Address:
        chain: list[Instr] = []
        while (address := self._addresses.get(pointer)) is None:
            if isinstance(pointer, Var) and pointer.definition.op in DERIVES:
                chain.append(pointer.definition)
                pointer = pointer.definition.args[0]
            elif (equal := self._numbers.get(pointer, pointer)) is not pointer:
                pointer = equal
            elif isinstance(pointer, Const) and pointer.base is not None:
                self._addresses[pointer] = Address(pointer.base, pointer.offset, frame=ANY)
            else:
                self._addresses[pointer] = Address(pointer)
        for instr in reversed(chain):
            if instr.op is ops.OFFSET:
                address = self._stepped(address, instr.detail, instr.args[1:])
            self._addresses[instr.results[0]] = address
        return address

    def _stepped(self, address: Address, step: Step, indices: list[Value]) -> Address:
        base, offset, terms, portable, frame, element = address
        if offset is None or step.offset is None:
            return Address(base, None)
        offset += step.offset
        for index, scale in zip(indices, step.scales, strict=True):
            if scale:
                offset, terms = self._indexed(offset, terms, index, scale)
        if len(terms) > MAX_TERMS:
            return Address(base, None)
        if frame is None:
            frame = step.source
        elif element is None or step.strides_over or not element.starts_with(step.source):
            frame = ANY
        if step.target is ANY:
            frame = ANY
        return Address(base, offset, terms, portable and step.portable, frame, step.target)

    def _indexed(self, offset: int, terms: Terms, index: Value, scale: int) -> tuple[int, Terms]:
        """Add `index * scale`, moving any constant part of the index into the offset."""
        while True:
            index = self._numbers.get(index, index)
            if isinstance(index, Const) and isinstance(index.value, int) and index.type.bits > 1:
                return offset + index.value * scale, terms
            if widened := defined_by(index, ops.SEXT):
                index = widened.args[0]  # Indices are signed anyway.
                continue
            total = defined_by(index, ops.ADD) or defined_by(index, ops.SUB)
            if total is None or (0 < index.type.bits < 64 and "nsw" not in total.flags):
                break
            addend = int_of(self._numbers.get(total.args[1], total.args[1]))
            if addend is None or index.type.bits == 1:
                break
            offset += addend * scale * (1 if total.op is ops.ADD else -1)
            index = total.args[0]
        return offset, (*terms, (index, scale))

    def _locate(
        self, access: Access, pointer: Value, index: Value | None = None, count: Value | None = None
    ) -> Location:
        base, offset, terms, portable, frame, element = self.address(pointer)
        size = access.size
        if offset is not None and index is not None:
            offset, terms = self._indexed(offset, terms, index, size or 1)
        if offset is None or abs(offset) > MAX_OFFSET:
            return Location(access.space, base)
        if count is not None and size is not None:
            repeats = int_of(self._numbers.get(count, count))
            size = size * repeats if repeats is not None and 0 <= repeats <= MAX_OFFSET else None
        if frame is None:
            frame = access.type
        elif element is None or not element.starts_with(access.type):
            frame = ANY
        if count is not None or access.space != RAW:
            frame = ANY
        return Location(
            access.space, base, terms, offset, size, frame, portable and access.type.portable
        )

    # Overlap

    def alias(self, a: Location, b: Location) -> Alias:
        if a.space != b.space and a.space != EVERY_SPACE and b.space != EVERY_SPACE:
            return NO
        if a.base is not b.base:
            return NO if self._are_apart(a.base, b.base) else MAY
        if a.offset is None or b.offset is None or not comparable(a, b):
            return MAY
        if a.offset == b.offset and a.size == b.size and a.size is not None:
            return MUST
        first = a if a.offset <= b.offset else b
        return NO if first.size is not None and first.size <= abs(a.offset - b.offset) else MAY

    def may_write(self, instr: Instr, location: Location) -> bool:
        base = location.base
        if isinstance(base, Const) and base.region is not None and base.region.readonly:
            return False
        if instr.effects & WRITES and self.has_escaped(base, instr):
            return True
        return bool(instr.effects & STORES) and self._touches(instr, location, STORES)

    def may_read(self, instr: Instr, location: Location) -> bool:
        if instr.effects & READS and self.has_escaped(location.base, instr):
            return True
        if instr.effects & EXITS and self.outlives(location.base, instr):
            return True
        return bool(instr.effects & (LOADS | EXITS)) and self._touches(instr, location, LOADS)

    def _touches(self, instr: Instr, location: Location, how: int) -> bool:
        op = instr.op
        if op is ops.COPY and how == LOADS:
            return self.alias(self.copy_source(instr), location) is not NO
        if op in _ADDRESSED:
            return self.alias(self.target(instr), location) is not NO
        pointers = instr.args
        if op is ops.CALL:
            pointers = [
                a for a, use in zip(pointers, instr.detail.access, strict=True) if use & how
            ]
        return any(self.alias(self.object_of(p), location) is not NO for p in pointers)

    def is_fixed_in(self, location: Location, header: Block) -> bool:
        """Whether the location is the same on every turn of a cycle through `header`."""
        for value in (location.base, *(index for index, _ in location.terms)):
            if isinstance(value, Var):
                home = value.definition.block
                if home is header or not self._dominators.dominates(home, header):
                    return False
        return True

    # Origins

    def has_escaped(self, base: Value, at: Instr) -> bool:
        """Whether code that is not handed the address can reach the object when `at` runs."""
        if not _is_private(base):
            return True
        if at.op is ops.BARRIER and isinstance(base, Var) and base.definition is self._header:
            return True  # The caller may have shown it to another thread.
        return self._captured_from(base) <= (self._dominators.rank[at.block], at.index)

    def outlives(self, base: Value, at: Instr) -> bool:
        """Whether the object can still be seen if the function is left at `at`."""
        made = allocation_of(base)
        return made is None or (made.op is not ops.SLOT and self.has_escaped(base, at))

    def is_never_captured(self, base: Value) -> bool:
        return _is_private(base) and self._captured_from(base) == NEVER

    def _are_apart(self, a: Value, b: Value) -> bool:
        if is_identified(a) and is_identified(b):
            return True
        return self._cannot_name(a, b) or self._cannot_name(b, a)

    def _cannot_name(self, pointer: Value, base: Value) -> bool:
        """Whether `pointer` came to be before anyone could have known the address of `base`."""
        if not _is_private(base):
            return False
        if not isinstance(pointer, Var) or pointer.definition is self._header:
            return True
        made = pointer.definition
        if made.op is ops.PHI:  # All phis of a block are made at once.
            return self._captured_from(base) > (self._dominators.rank[made.block], -1)
        return not self.has_escaped(base, made)

    def _captured_from(self, base: Value) -> tuple[int, int]:
        """The earliest rank and index that a path from a capture of `base` can lead to."""
        position = self._first_capture.get(base)
        if position is None:
            assert isinstance(base, Var)
            rank, earliest = self._dominators.rank, self._dominators.earliest_reached
            position = NEVER
            for capture, _ in follow(base).captures:
                block = capture.block
                if block in rank:
                    index = -1 if block in earliest or capture.op is ops.PHI else capture.index
                    position = min(position, (earliest.get(block, rank[block]), index))
            self._first_capture[base] = position
        return position


_ADDRESSED: Final = frozenset({ops.LOAD, ops.STORE, ops.FILL, ops.COPY, ops.FREE, ops.LIFETIME})


def comparable(a: Location, b: Location) -> bool:
    """Whether the offsets of two locations in one object say how they lie, under any layout."""
    if a.terms != b.terms:
        return False
    if a.portable and b.portable:
        return True
    if a.frame is None or b.frame is None or ANY in (a.frame, b.frame):
        return False
    return a.frame is b.frame or _lies_at_start(a, b.frame) or _lies_at_start(b, a.frame)


def _lies_at_start(inner: Location, outer: Type) -> bool:
    assert inner.frame is not None
    inside = inner.offset is not None and 0 <= inner.offset < (inner.frame.size or 0)
    return inside and not inner.terms and outer.starts_with(inner.frame)


def _is_private(base: Value) -> bool:
    """Whether the function starts out as the only one to know the object's address."""
    if not isinstance(base, Var):
        return False
    return base.definition.op in ops.ALLOCATIONS or bool(base.region and base.region.distinct)


def is_identified(base: Value) -> bool:
    """Two such bases never name the same object."""
    return (
        bool(base.region and base.region.distinct) if isinstance(base, Const) else _is_private(base)
    )
