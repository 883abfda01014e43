"""What a location holds at a given instruction, found by walking back over every path to it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..ir import ops
from ..ir.code import Block, Instr, allocation_of
from ..ir.details import field_space
from ..ir.effects import MUTATES
from ..ir.types import I64, Type
from ..ir.values import NULL, Value, int_const, undef
from .accesses import Accesses
from .aliases import MUST, Aliases, Location, comparable
from .dominators import Dominators
from .folding import repeated_byte
from .walks import MAX_STEPS, Stop, Walk


class Source(NamedTuple):
    """An instruction after which the location is known to hold `value`."""

    instr: Instr
    value: Value


class Contents:
    def __init__(
        self,
        dominators: Dominators,
        aliases: Aliases,
        numbers: Mapping[Value, Value],
        is_taken: Callable[[Block, Block], bool],
    ) -> None:
        """`is_taken` is asked only of edges from blocks that come before the access."""
        self._numbers = numbers
        self._is_taken = is_taken
        self._dominators = dominators
        self._aliases = aliases
        self._accesses = Accesses(aliases)
        self._seen: set[object] = set()
        self._beyond: dict[tuple[Location, Type], dict[Stop, list[Source] | None]] = {}
        self._origins: dict[Instr, list[Source]] = {}
        """For an access that leaves a known value in place, the sources that do not."""

    def sources(self, access: Instr) -> list[Source] | None:
        """For a load or store: a source for each path to it, if all have one, and of one number.

        Must be asked of every load and store, in reverse postorder.
        """
        self._accesses.index(access)
        location = self._aliases.target(access)
        if location.offset is None or location.size is None:
            return None
        place = location[:4]
        base = location.base
        if place not in self._seen:
            self._seen.add(place)
            if base not in self._seen and not allocation_of(base):
                return None
        type_ = access.detail.type
        beyond = self._beyond.setdefault((location, type_), {})
        found = self._walk(access, location, lambda at: self._supplied(at, location, type_), beyond)
        if found and (access.op is ops.LOAD or all(s.value is access.args[0] for s in found)):
            self._origins[access] = self._origins_of(found)
        return found

    def note_fill(self, fill: Instr) -> None:
        self._seen.add(self._aliases.target(fill).base)

    def same_answer(self, call: Instr, earlier: Instr) -> list[Source] | None:
        """`earlier` as the source of a call that only reads, if nothing is written in between."""
        return self._walk(call, None, lambda at: at.result if at in (earlier, call) else None, {})

    def _walk(
        self,
        start: Instr,
        location: Location | None,
        supplied: Callable[[Instr], Value | None],
        beyond: dict[Stop, list[Source] | None],
    ) -> list[Source] | None:
        """Without a `location`, any write is in the way."""
        aliases, dominators = self._aliases, self._dominators
        order, rank = dominators.order, dominators.rank
        here = rank[start.block]
        walk = Walk((-here, start.index, 0), beyond, self._shortened)
        steps = MAX_STEPS
        while stop := walk.next_stop():
            block = order[-stop[0]]
            for instr in self._accesses.before(block, stop[1], location):
                steps -= 1
                if (value := supplied(instr)) is not None:
                    walk.found.append(Source(instr, value))
                    break
                if steps < 0 or (location is not None and instr.result is location.base):
                    return walk.finish(failed=True)
                if instr.effects & MUTATES and (not location or aliases.may_write(instr, location)):
                    return walk.finish(failed=True)
            else:
                steps -= 1
                if not block.preds or steps < 0:
                    return walk.finish(failed=True)
                for pred in block.preds:
                    if pred not in rank or (rank[pred] < here and not self._is_taken(pred, block)):
                        continue
                    if dominators.retreats(pred, block) and not (
                        location and aliases.is_fixed_in(location, block)
                    ):
                        return walk.finish(failed=True)
                    walk.go_to((-rank[pred], len(pred.instrs), 0))
        found = dict.fromkeys(walk.finish() or ())
        if start.result is not None:  # Once around a loop it meets itself, and nothing has changed.
            found.pop(Source(start, start.result), None)
        # In a cycle whose ways in are never taken, a value would be known only from itself.
        is_grounded = any((rank[s.instr.block], s.instr.index) < (here, start.index) for s in found)
        return self._if_alike(list(found)) if is_grounded else None

    def _if_alike(self, sources: list[Source]) -> list[Source] | None:
        numbers = {self._numbers.get(source.value, source.value) for source in sources}
        return sources if len(numbers) == 1 else None

    def _origins_of(self, sources: list[Source]) -> list[Source]:
        """Goes past the accesses that changed nothing."""
        found: dict[Source, None] = {}
        for source in sources:
            for origin in self._origins.get(source.instr) or (source,):
                found[origin] = None
        return list(found)

    def _shortened(self, sources: list[Source]) -> list[Source] | None:
        origins = self._origins_of(sources)
        return self._if_alike(origins) if len(origins) <= MAX_STEPS else None

    def _supplied(self, instr: Instr, location: Location, type_: Type) -> Value | None:
        """The value that `instr` leaves in all of `location`, or finds there."""
        op = instr.op
        if op is ops.LOAD or op is ops.STORE:
            if instr.detail.type is not type_:
                return None
            other = self._aliases.target(instr)
            if other.base is not location.base or self._aliases.alias(other, location) is not MUST:
                return None
            return instr.result if op is ops.LOAD else instr.args[0]
        if op is ops.FILL and covers(self._aliases.target(instr), location):
            value = instr.args[3]
            return value if instr.detail.type is type_ else repeated_byte(value, type_)
        if instr.result is location.base and op in ops.ALLOCATIONS:
            return initial_value(instr, location.space, type_)
        return None


def initial_value(allocation: Instr, space: str, type_: Type) -> Value | None:
    if allocation.op is ops.ARRAY:
        return int_const(I64, 0)
    if allocation.op is ops.NEW:
        if allocation.detail.prefilled:
            return None
        spaces = map(field_space, allocation.detail.fields)
        return dict(zip(spaces, allocation.args, strict=True)).get(space, NULL)
    if allocation.detail.zeroed:
        return repeated_byte(int_const(I64, 0), type_)
    return undef(type_)


def covers(outer: Location, inner: Location) -> bool:
    if outer.base is not inner.base or outer.space != inner.space or not comparable(outer, inner):
        return False
    if outer.offset is None or inner.offset is None or outer.size is None or inner.size is None:
        return False
    return outer.offset <= inner.offset and inner.offset + inner.size <= outer.offset + outer.size
