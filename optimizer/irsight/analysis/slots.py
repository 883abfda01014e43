"""Cut a piece of raw memory into cells that can each live in a register.

That works if its address goes nowhere but into accesses at constant offsets, and any two accesses
touch either the same bytes or none in common. A fill, a copy or an access of a whole aggregate may
span several cells.
"""

from bisect import bisect_left
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Final, NamedTuple

from ..ir import ops, predicates
from ..ir.code import Instr, through_moves
from ..ir.details import RAW
from ..ir.types import FLOAT, I8, INTEGER, POINTER, VECTOR, Type, integer
from ..ir.values import Value, Var, int_of, is_null
from .aliases import Aliases, Location, comparable
from .escape import DERIVES
from .folding import repeated_byte

MAX_SPANNED: Final = 16
"""How many cells one copy or aggregate access may be taken apart into."""
MAX_LEAVES: Final = 256
"""How many fields of the declared type are searched for those that a copy moves."""


class Cell(NamedTuple):
    offset: int
    size: int
    type: Type


class Touch(NamedTuple):
    """An instruction that reads or writes a range of the slot."""

    instr: Instr
    offset: int
    size: int
    writes: bool


@dataclass(slots=True, eq=False, repr=False)
class Slot:
    """An allocation of raw memory, and all that is done with it."""

    allocation: Instr
    cells: list[Cell] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    derived: list[Instr] = field(default_factory=list)
    """What computes addresses inside it."""
    markers: list[Instr] = field(default_factory=list)
    """Frees and lifetime markers, and accesses that cannot run."""
    null_tests: list[Instr] = field(default_factory=list)
    notes: list[Instr] = field(default_factory=list)
    """Debug notes that declare a variable to live in the whole of it."""
    handover: Instr | None = None
    """If it escapes: before this it is allocated after all, and given the values of its cells."""

    def cells_of(self, touch: Touch) -> list[Cell]:
        start = bisect_left(self.cells, (touch.offset,))
        return self.cells[start : bisect_left(self.cells, (touch.offset + touch.size,))]


def as_plain_variable(allocation: Instr) -> Slot | None:
    """The usual case, which needs no layout: loads and stores of the very type it was made for."""
    address, type_ = allocation.results[0], allocation.detail.type
    if allocation.op is not ops.SLOT or allocation.args:
        return None
    slot = Slot(allocation, [Cell(0, type_.size or 1, type_)])
    size = slot.cells[0].size
    for user in address.users:
        op = user.op
        if op is ops.LOAD or (op is ops.STORE and user.args[0] is not address):
            if user.detail.type is not type_:
                return None
            slot.touches.append(Touch(user, 0, size, op is ops.STORE))
        elif not _is_remark(slot, user, address):
            return None
    return slot


def as_cells(
    allocation: Instr, aliases: Aliases, reachable: Container[Instr], exempt: Container[Instr] = ()
) -> Slot | None:
    """The uses in `exempt` are not looked at."""
    slot, size = Slot(allocation), size_of(allocation)
    addresses = [allocation.results[0]]
    places: list[Location] = []
    for address in addresses:
        if address.pinned:
            return None
        for user in address.users:
            if user in exempt:
                continue
            if user.op in DERIVES and user.args[0] is address:
                slot.derived.append(user)
                addresses += user.results
            elif _is_remark(slot, user, address):
                continue
            elif (place := _place_touched(user, address, aliases)) is None:
                return None
            elif user not in reachable:
                slot.markers.append(user)
            elif place.terms or place.offset is None or place.size is None or size is None:
                return None
            elif 0 <= place.offset <= size - place.size:
                writes = user.op is not ops.LOAD and (
                    user.op is not ops.COPY or user.args[0] is address
                )
                slot.touches.append(Touch(user, place.offset, place.size, writes))
                places.append(place)
            else:
                return None
    if len({touch.instr for touch in slot.touches}) < len(slot.touches):
        return None  # A copy within the slot.
    return slot if _are_comparable(places, allocation) and _cut(slot) else None


def size_of(allocation: Instr) -> int | None:
    size: int | None = allocation.detail.size
    for factor in allocation.args:
        count = int_of(through_moves(factor))
        size = size * count if size is not None and count is not None and count > 0 else None
    return size


def _is_remark(slot: Slot, user: Instr, address: Var) -> bool:
    """Note a use that touches none of the contents."""
    is_whole = address is slot.allocation.result
    if user.op is ops.DEBUG:
        if is_whole and user.detail.declares:
            slot.notes.append(user)
    elif user.op is ops.LIFETIME or (user.op is ops.FREE and _is_start(address, slot.allocation)):
        slot.markers.append(user)
    elif user.op is ops.COMPARE and slot.allocation.op is ops.MALLOC and is_whole:
        if not any(map(is_null, user.args)) or user.detail not in (predicates.EQ, predicates.NE):
            return False
        slot.null_tests.append(user)
    else:
        return False
    return True


def _is_start(address: Value, allocation: Instr) -> bool:
    while isinstance(address, Var) and address.definition.op in (ops.MOVE, ops.BITCAST):
        address = address.definition.args[0]
    return address is allocation.result and allocation.op is ops.MALLOC


def _place_touched(user: Instr, address: Var, aliases: Aliases) -> Location | None:
    op = user.op
    if op not in (ops.LOAD, ops.STORE, ops.FILL, ops.COPY) or user.args.count(address) > 1:
        return None
    if op is ops.STORE and user.args[0] is address:
        return None
    is_source = op is ops.COPY and user.args[2] is address
    place = aliases.copy_source(user) if is_source else aliases.target(user)
    return place if place.space == RAW else None


def _are_comparable(places: list[Location], allocation: Instr) -> bool:
    """Whether the offsets are real, or at least keep their order under every layout."""
    declared = allocation.detail.type
    if declared.portable and all(place.portable for place in places):
        return True
    whole = Location(RAW, allocation.results[0], (), 0, declared.size, declared, portable=False)
    return all(comparable(place, whole) for place in places)


def _cut(slot: Slot) -> bool:
    """Choose the cells; False if the accesses do not agree on any."""
    typed = [touch for touch in slot.touches if touch.instr.op in (ops.LOAD, ops.STORE)]
    bulk = [touch for touch in slot.touches if touch.instr.op in (ops.FILL, ops.COPY)]
    is_uniform = not bulk and len({(t.offset, t.instr.detail.type) for t in typed}) == 1
    wanted: list[Cell] = []
    for touch in sorted(typed, key=lambda touch: not touch.writes):
        type_ = touch.instr.detail.type
        if is_uniform or not type_.is_aggregate:
            wanted.append(Cell(touch.offset, touch.size, type_))
            continue
        leaves = list(islice(type_.leaves(), MAX_SPANNED + 1))
        if len(leaves) > MAX_SPANNED or not all(leaf.size for _, leaf, _ in leaves):
            return False
        wanted += [Cell(touch.offset + at, leaf.size or 0, leaf) for at, leaf, _ in leaves]
    cells: dict[int, Cell] = {}
    for cell in wanted:
        other = cells.setdefault(cell.offset, cell)
        if not cell.size or not (other.type is cell.type or _same_bits(other.type, cell.type)):
            return False
    slot.cells = sorted(cells.values())
    if any(a.offset + a.size > b.offset for a, b in pairwise(slot.cells)):
        return False
    if not all(_cover(slot, touch) for touch in bulk if not touch.writes):
        return False
    wide = [*bulk, *(touch for touch in typed if touch.instr.detail.type.is_aggregate)]
    return all(_spans_whole_cells(slot, touch) for touch in wide)


def _same_bits(a: Type, b: Type) -> bool:
    """Whether a cast between the two types does what a store and a load would."""
    return (
        all(t.kind != POINTER and _fills_its_bytes(t) for t in (a, b))
        and a.size == b.size
        and not any(t.kind == VECTOR and t.fields[0][1].kind == POINTER for t in (a, b))
    )


def _fills_its_bytes(type_: Type) -> bool:
    if type_.kind == VECTOR:
        return bool(type_.fields and type_.size) and _fills_its_bytes(type_.fields[0][1])
    return type_.kind == POINTER or (
        type_.kind in (INTEGER, FLOAT) and type_.bits == 8 * (type_.size or 0) <= 64
    )


def _cover(slot: Slot, copy: Touch) -> bool:
    """Add cells for the bytes that are copied out and have none, if anything puts them there."""
    start, end = copy.offset, copy.offset + copy.size
    is_set = slot.allocation.detail.zeroed or any(
        touch.writes
        and touch.instr.op is not ops.STORE
        and touch.offset < end
        and start < touch.offset + touch.size
        for touch in slot.touches
    )
    declared = {
        at: leaf for at, leaf, _ in islice(slot.allocation.detail.type.leaves(), MAX_LEAVES)
    }
    bounds = sorted(
        {edge for t in slot.touches for edge in (t.offset, t.offset + t.size)}
        | {c.offset for c in slot.cells}
        | declared.keys()
    )
    taken = {cell.offset: cell for cell in slot.cells}
    count = 0
    while is_set and start < end and count <= MAX_SPANNED:
        if start not in taken:
            room = bounds[bisect_left(bounds, start + 1)] - start
            type_ = declared.get(start)
            if type_ is None or not _fills_its_bytes(type_) or (type_.size or 0) > room:
                type_ = integer(8 * min(1 << room.bit_length() - 1, 8))
            taken[start] = Cell(start, type_.size or 1, type_)
        start, count = start + taken[start].size, count + 1
    slot.cells = sorted(taken.values())
    is_disjoint = all(a.offset + a.size <= b.offset for a, b in pairwise(slot.cells))
    return count <= MAX_SPANNED and is_disjoint


def _spans_whole_cells(slot: Slot, touch: Touch) -> bool:
    cells, instr = slot.cells_of(touch), touch.instr
    before = slot.cells[: bisect_left(slot.cells, (touch.offset,))][-1:]
    if any(cell.offset + cell.size > touch.offset for cell in before):
        return False
    if cells and cells[-1].offset + cells[-1].size > touch.offset + touch.size:
        return False
    if instr.op is ops.FILL:
        byte = instr.args[3]
        return all(cell.type is I8 or repeated_byte(byte, cell.type) for cell in cells)
    if instr.op is ops.COPY:
        return len(cells) <= MAX_SPANNED and all(_fills_its_bytes(cell.type) for cell in cells)
    return True
