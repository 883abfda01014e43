"""Recognize a counted loop that does nothing but fill or copy one stretch of memory."""

from itertools import pairwise
from typing import NamedTuple

from ..ir import arithmetic, ops, predicates
from ..ir.code import Instr, defined_by
from ..ir.details import RAW
from ..ir.effects import FRESH, INSPECTS, NEEDED
from ..ir.types import F32, F64, I8, INTEGER, POINTER
from ..ir.values import Const, Value, Var, int_const
from .aliases import NO, Location
from .cache import Analyses
from .folding import repeated_byte
from .induction import Counter, Induction, Trip
from .loops import Loop


class Idiom(NamedTuple):
    loop: Loop
    trip: Trip
    stores: list[Instr]
    """By address, lowest first."""
    stride: int
    value: Value | None
    """What a fill writes in each unit; None for a copy."""
    runs_before_test: bool
    """Then the first iteration has stored before the trip count is known, and stays."""
    results: dict[Var, Counter]
    """The counters that are read after the loop."""


def recognize(loop: Loop, analyses: Analyses) -> Idiom | None:
    bulk = analyses.function.dialect.bulk
    body = [instr for block in loop.blocks for instr in block.instrs]
    stores = [instr for instr in body if instr.op is ops.STORE]
    if bulk is None or not stores or not _is_plain_chain(loop, body):
        return None
    induction = Induction(loop, analyses)
    trip = induction.trip()
    if trip is None or trip.exit.anchored or not _counts_exactly(trip):
        return None
    loads = [instr for instr in body if instr.effects & INSPECTS]
    sides = {analyses.dominators.precedes(access, trip.test) for access in (*stores, *loads)}
    if len(sides) > 1 or any(store.detail.space != bulk.space for store in stores):
        return None
    aliases = analyses.aliases
    stores.sort(key=lambda store: aliases.target(store).offset or 0)
    stride = _stride([*map(aliases.target, stores)], loop, induction, trip)
    results = _results(loop, body, induction)
    if stride is None or results is None:
        return None
    value = None if loads else _filler(stores, loop, analyses)
    if value is None:
        sources = [defined_by(store.args[0], ops.LOAD) for store in stores]
        if set(sources) != set(loads) or len(loads) != len(stores):
            return None
        places = [aliases.target(source) for source in sources if source]
        if _stride(places, loop, induction, trip) != stride:
            return None
        if not _copies_alike(stores, places[0], stride, analyses):
            return None
    return Idiom(loop, trip, stores, stride, value, sides.pop(), results)


def _is_plain_chain(loop: Loop, body: list[Instr]) -> bool:
    if any(sum(to in loop.blocks for to in block.succs) != 1 for block in loop.blocks):
        return False
    return all(
        not instr.is_pinned
        and (instr.op in (ops.STORE, ops.JUMP, ops.BRANCH) or not instr.effects & (NEEDED | FRESH))
        for instr in body
    )


def _counts_exactly(trip: Trip) -> bool:
    """Whether the counter reaches its limit without wrapping, in any program that is defined."""
    if trip.tested.type.bits in (0, 64):
        return True  # It would have run through all of memory first.
    if _is_unsigned_count(trip):
        return True
    is_signed = trip.predicate in (
        predicates.NE,
        predicates.LT,
        predicates.LE,
        predicates.GT,
        predicates.GE,
    )
    return is_signed and not trip.counter.may_wrap


def _is_unsigned_count(trip: Trip) -> bool:
    return (trip.predicate, trip.counter.step, trip.counter.offset) == (predicates.ULT, 1, 0)


def _stride(places: list[Location], loop: Loop, induction: Induction, trip: Trip) -> int | None:
    """How far `places` move on each iteration, if together they cover all that they pass."""
    first = places[0]
    if any(p.offset is None or not p.size or not p.portable or p[:3] != first[:3] for p in places):
        return None
    if any((a.offset or 0) + (a.size or 0) != b.offset for a, b in pairwise(places)):
        return None
    stride = 0
    for index, scale in ((first.base, 1), *first.terms):
        if not loop.varies(index):
            continue
        widened = defined_by(index, ops.ZEXT)
        if widened and widened.args[0] is trip.counter.phi and _is_unsigned_count(trip):
            # Only past the test is the counter known not to have wrapped.
            stride += scale
            continue
        counter = induction.counter(index)
        if counter is None or counter.may_wrap:
            return None
        stride += scale * counter.step
    return stride if abs(stride) == sum(place.size or 0 for place in places) else None


def _results(loop: Loop, body: list[Instr], induction: Induction) -> dict[Var, Counter] | None:
    results = {}
    for instr in (*loop.header.merges, *body):
        for result in instr.results:
            if loop.varies(result) and any(u.block not in loop.blocks for u in result.users):
                counter = induction.counter(result)
                if counter is None or result.type.kind == POINTER:
                    return None
                results[result] = counter
    return results


def _filler(stores: list[Instr], loop: Loop, analyses: Analyses) -> Value | None:
    values = [store.args[0] for store in stores]
    if any(map(loop.varies, values)):
        return None
    if stores[0].detail.space == RAW:
        bytes_ = {_byte_of(value) for value in values}
        return bytes_.pop() if len(bytes_) == 1 else None
    is_uniform = len(set(map(analyses.numbering.of, values))) == 1
    return values[0] if is_uniform else None


def _byte_of(value: Value) -> Value | None:
    """The byte that `value` consists of."""
    if value.type is I8:
        return value
    if not isinstance(value, Const):
        return None
    bits = value.value
    if isinstance(bits, float):
        bits = arithmetic.float_to_bits(bits, value.type) if value.type in (F32, F64) else None
    byte = int_const(I8, bits or 0)
    is_whole_bytes = value.type.kind != INTEGER or value.type.bits % 8 == 0
    return byte if is_whole_bytes and repeated_byte(byte, value.type) is value else None


def _copies_alike(stores: list[Instr], source: Location, stride: int, analyses: Analyses) -> bool:
    """Whether reading everything first gives what the loop does."""
    target = analyses.aliases.target(stores[0])
    if target.space != source.space:
        return False
    if target.space == RAW:
        types = [store.detail.type for store in stores]
        if not all(t.kind == POINTER or t.bits == 8 * (t.size or 0) for t in types):
            return False
    if analyses.aliases.alias(target.anywhere(), source.anywhere()) is NO:
        return True
    if target.space == RAW or target.terms != source.terms:
        return False
    # Two arrays are one or apart. In one, the loop must not read what it has written.
    lead = (source.offset or 0) - (target.offset or 0)
    return lead == 0 or (len(stores) == 1 and lead * stride > 0)
