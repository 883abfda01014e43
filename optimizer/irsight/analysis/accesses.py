"""The instructions of each block that concern memory, indexed so that a walk can skip most.

A *run* is a stretch of plain loads and stores. In a long one, such as an initializer, those that
cannot touch a given location are passed without a look.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, takewhile
from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr, allocation_of
from ..ir.effects import EXITS, INSPECTS, MUTATES, THROWS
from ..ir.values import Value
from .aliases import EVERY_SPACE, NO, Aliases, Location, is_identified

MIN_INDEXED: Final = 48
"""A block with fewer accesses is not worth an index."""
MAX_SUSPECTS: Final = 32
"""Where more objects of a run might overlap a location, none of the run is passed."""
BUCKET: Final = 8
MAX_BUCKETS: Final = 16
_ALL: Final = "all"
_ANYWHERE: Final = "anywhere"

_MATTERS: Final = INSPECTS | MUTATES | THROWS | EXITS
_ALSO: Final = (ops.RETURN, ops.UNREACHABLE)


class _Run:
    def __init__(self, start: int) -> None:
        self.start = self.end = start
        self._objects: dict[Location, dict[int | str, list[int]]] = {}
        """By object, the positions that touch each bucket of bytes, those that may touch any,
        and all of them."""
        self._in_space: dict[str, list[Location]] = {}
        self._at_base: dict[tuple[str, Value | None], list[Location]] = {}
        """The objects by space, and by base too; under None, those whose base is not identified."""

    def add(self, place: Location) -> None:
        object_ = _object(place)
        if object_ not in self._objects:
            base = place.base if is_identified(place.base) else None
            self._in_space.setdefault(place.space, []).append(object_)
            self._at_base.setdefault((place.space, base), []).append(object_)
        for bucket in (_ALL, *(_buckets(place) or [_ANYWHERE])):
            self._objects.setdefault(object_, {}).setdefault(bucket, []).append(self.end)
        self.end += 1

    def candidates(self, place: Location, aliases: Aliases) -> list[list[int]] | None:
        """Sorted lists with the position of each access that may touch `place`; None for all."""
        groups = self._suspects(place)
        if sum(map(len, groups)) > MAX_SUSPECTS:
            return None
        found: list[list[int]] = []
        buckets, own = _buckets(place), _object(place)
        for object_ in chain(*groups):
            positions = self._objects[object_]
            if object_ == own and buckets is not None:
                found += [positions[key] for key in (*buckets, _ANYWHERE) if key in positions]
            elif aliases.alias(object_, place) is not NO:
                found.append(positions[_ALL])
        return found

    def _suspects(self, place: Location) -> list[Collection[Location]]:
        """The objects that neither their space nor their base sets apart from `place`."""
        if place.space == EVERY_SPACE:
            return [self._objects]
        if not is_identified(place.base):
            return [self._in_space.get(place.space, ())]
        return [self._at_base.get((place.space, base), ()) for base in (place.base, None)]


class Accesses:
    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._lists: dict[Block, list[Instr]] = {}
        self._runs: dict[Instr, _Run] = {}

    def after(self, block: Block, index: int, place: Location) -> Iterable[Instr]:
        """In order, at least those past `index` that may concern `place`."""
        listed = self._in(block)
        start = bisect_right(listed, index, key=_index) if index >= 0 else 0
        return listed[start:] if len(listed) < MIN_INDEXED else self._skim(listed, start, 1, place)

    def before(self, block: Block, index: int, place: Location | None) -> Iterable[Instr]:
        """The same, backwards, as far as its allocation; without a `place`, all of them."""
        listed = self._in(block)
        end = bisect_left(listed, index, key=_index)
        is_short = len(listed) < MIN_INDEXED
        found = reversed(listed[:end]) if is_short else self._skim(listed, end - 1, -1, place)
        made = allocation_of(place.base) if place else None
        if made is None or made.block is not block or made.index >= index:
            return found
        return chain(takewhile(lambda instr: instr.index > made.index, found), [made])

    def _skim(
        self, listed: list[Instr], at: int, step: int, place: Location | None
    ) -> Iterator[Instr]:
        while 0 <= at < len(listed):
            run = self._runs.get(listed[at])
            if run is None or place is None:
                yield listed[at]
                at += step
                continue
            candidates = run.candidates(place, self._aliases)
            beyond = run.end if step > 0 else run.start - 1
            if candidates is None:
                yield from map(listed.__getitem__, range(at, beyond, step))
            while candidates and (at := _nearest(candidates, at, step)) >= 0:
                yield listed[at]
                at += step
            at = beyond

    def _in(self, block: Block) -> list[Instr]:
        listed = self._lists.get(block)
        if listed is None:
            listed = [i for i in block.instrs if i.effects & _MATTERS or i.op in _ALSO]
            self._lists[block] = listed
        return listed

    def index(self, access: Instr) -> None:
        """Called for loads and stores in their order, once their addresses are numbered."""
        listed = self._in(access.block)
        if len(listed) < MIN_INDEXED:
            return
        position = bisect_left(listed, access.index, key=_index)
        run = (self._runs.get(listed[position - 1]) if position else None) or _Run(position)
        run.add(self._aliases.target(access))
        self._runs[access] = run


def _index(instr: Instr) -> int:
    return instr.index


def _nearest(candidates: list[list[int]], at: int, step: int) -> int:
    """The first position from `at` on in the direction of `step`; -1 if there is none."""
    if step > 0:
        ahead = (found[bisect_left(found, at)] for found in candidates if found[-1] >= at)
        return min(ahead, default=-1)
    behind = (found[bisect_right(found, at) - 1] for found in candidates if found[0] <= at)
    return max(behind, default=-1)


def _object(place: Location) -> Location:
    return Location(place.space, place.base, place.terms)


def _buckets(place: Location) -> range | None:
    if place.offset is None or not place.size or not place.portable:
        return None
    buckets = range(place.offset // BUCKET, (place.offset + place.size - 1) // BUCKET + 1)
    return buckets if len(buckets) <= MAX_BUCKETS else None
