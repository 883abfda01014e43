"""What becomes of the bytes that a store writes, found by walking forward over every path."""

from typing import Final

from ..ir import ops
from ..ir.code import Block, Instr, allocation_of
from ..ir.effects import EXITS, LOADS, MUTATES, THROWS
from ..ir.lazy import Lazy, lazy
from ..ir.values import Var
from .accesses import MIN_INDEXED, Accesses
from .aliases import MUST, NO, Address, Aliases, Location, comparable
from .dominators import Dominators
from .escape import follow
from .garbage import Garbage
from .overwrites import Overwrites
from .walks import MAX_CARRIED, MAX_STEPS, Stop, Walk

MAX_MASKED: Final = 4096
"""A longer write is overwritten whole, or not at all."""

_ENDINGS: Final = frozenset({ops.STORE, ops.FILL, ops.COPY, ops.FREE, ops.LIFETIME})
_SHORT_WALK: Final = 8
"""In blocks. One that gets further first makes sure that it can succeed."""
_ADRIFT: Final = -1
"""In place of a mask: round a loop, the address no longer says where the bytes are."""


class Fates(Lazy):
    def __init__(self, dominators: Dominators, aliases: Aliases) -> None:
        super().__init__()
        self._dominators = dominators
        self._aliases = aliases
        self._accesses = Accesses(aliases)
        for block in dominators.order:
            for instr in block.instrs if len(block.instrs) >= MIN_INDEXED else ():
                if instr.op is ops.LOAD or instr.op is ops.STORE:
                    self._accesses.index(instr)
        self._garbage = Garbage(dominators, aliases)
        self._readers: dict[Var, list[Instr]] = {}
        self._beyond: dict[Location, dict[Stop, list[Instr] | None]] = {}

    def ends(self, store: Instr) -> list[Instr] | None:
        """What overwrites or releases the bytes on each path; None if something may read them.

        Of many it gives only some. Asking about later stores first saves steps.
        """
        aliases, location = self._aliases, self._aliases.target(store)
        if self._is_never_read(location):
            return []
        if location.offset is None and not self._can_end(location):
            return None
        order, rank = self._dominators.order, self._dominators.rank
        start = rank[store.block], store.index, _mask_of(location)
        walk = Walk(start, self._beyond.setdefault(location, {}), _first_few)
        steps, blocks = MAX_STEPS, 0
        while stop := walk.next_stop():
            if (blocks := blocks + 1) == _SHORT_WALK and not self._can_end(location):
                return None
            block, unwritten = order[stop[0]], stop[2]
            place = location.anywhere() if unwritten == _ADRIFT else location
            for instr in self._accesses.after(block, stop[1], place):
                steps -= 1
                if steps < 0 or aliases.may_read(instr, place):
                    return walk.finish(failed=True)
                leaves = instr.effects & THROWS or instr.op in (ops.RETURN, ops.UNREACHABLE)
                if leaves and aliases.outlives(location.base, instr):
                    return walk.finish(failed=True)
                if instr.effects & MUTATES:
                    left = self._left_by(instr, location, unwritten)
                    if left != unwritten:
                        walk.found.append(instr)
                    if not (unwritten := left):
                        break
            else:
                steps -= 1
                if steps < 0 or block not in self._can_finish:
                    return walk.finish(failed=True)
                for target in block.succs:
                    goes_round = self._dominators.retreats(block, target)
                    is_adrift = goes_round and not aliases.is_fixed_in(location, target)
                    walk.go_to((rank[target], -1, _ADRIFT if is_adrift else unwritten))
        found = walk.finish()
        return found and list(dict.fromkeys(found))

    def _left_by(self, instr: Instr, location: Location, unwritten: int) -> int:
        """The bytes of `location` that still matter after `instr`."""
        op, aliases = instr.op, self._aliases
        if op not in _ENDINGS:
            return unwritten
        other = aliases.target(instr)
        if other.base is not location.base:
            return unwritten
        if op is ops.FREE and not _is_inside(location, aliases.address(instr.args[0])):
            return unwritten
        if op is ops.FREE or (op is ops.LIFETIME and _is_whole_object(other, instr)):
            return 0 if unwritten != _ADRIFT or _is_made_once(other) else unwritten
        if unwritten == _ADRIFT or other.space != location.space:
            return unwritten
        if aliases.alias(other, location) is MUST:
            return 0
        if other.offset is None or other.size is None or not comparable(other, location):
            return unwritten
        if location.offset is None or location.size is None:
            return unwritten
        start = max(other.offset - location.offset, 0)
        end = min(other.offset + other.size - location.offset, location.size)
        if (start, end) == (0, location.size):
            return 0
        if start >= end or location.size > MAX_MASKED:
            return unwritten
        return unwritten & ~((1 << end) - (1 << start))

    def _can_end(self, location: Location) -> bool:
        """What the caller can see is read, unless something overwrites or frees it."""
        return bool(allocation_of(location.base)) or self._overwrites.may_end(location)

    @lazy
    def _overwrites(self) -> Overwrites:
        instrs = (instr for block in self._dominators.order for instr in block.instrs)
        return Overwrites(self._aliases.target(instr) for instr in instrs if instr.op in _ENDINGS)

    def _is_never_read(self, location: Location) -> bool:
        """A short cut that needs no walk, for an object that stays in sight."""
        if (made := allocation_of(location.base)) is None:
            return False
        base, aliases = made.results[0], self._aliases
        if not aliases.is_never_captured(base):
            return base in self._garbage
        if base not in self._readers:
            users = (user for name in follow(base).names for user in name.users)
            self._readers[base] = [user for user in users if user.effects & (LOADS | EXITS)]
        readers, rank = self._readers[base], self._dominators.rank
        place = location.anywhere() if location.terms else location
        return len(readers) < MAX_STEPS and all(
            reader.block not in rank
            or (reader.op is ops.LOAD and aliases.alias(aliases.target(reader), place) is NO)
            for reader in readers
        )

    @lazy
    def _can_finish(self) -> set[Block]:
        """A store before an endless loop is meant for someone, such as a signal handler."""
        order = self._dominators.order
        if not self._dominators.has_cycle:
            return set(order)
        blocks = [block for block in order if not block.succs]
        found = set(blocks)
        for block in blocks:
            blocks += [pred for pred in dict.fromkeys(block.preds) if pred not in found]
            found.update(block.preds)
        return found


def _first_few(ends: list[Instr]) -> list[Instr]:
    return ends[:MAX_CARRIED]


def _mask_of(location: Location) -> int:
    return (1 << min(location.size or 1, MAX_MASKED)) - 1


def _is_inside(location: Location, freed: Address) -> bool:
    """An allocator may keep a header just before the address that it hands out."""
    return freed.offset == 0 and not freed.terms and (location.offset or 0) >= 0


def _is_made_once(location: Location) -> bool:
    base = location.base
    return not isinstance(base, Var) or not base.definition.block.preds


def _is_whole_object(marked: Location, marker: Instr) -> bool:
    base = marked.base
    if not isinstance(base, Var) or base.definition.op is not ops.SLOT or base.definition.args:
        return False
    return marker.detail.size is None or (marked.offset, marked.size) == (
        0,
        base.definition.detail.size,
    )
