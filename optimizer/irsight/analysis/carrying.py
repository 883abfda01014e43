"""When a `Sinker` cannot carry a sunk object from one iteration of its loop to the next.

An exit rebuilds the object from the stores of the iteration that made it, which may be over. So
both sides of its phi must be made alike, and each value in it must either never change or go round
the loop in a phi of its own.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..ir import ops
from ..ir.code import Block, Instr, defined_by
from ..ir.sinker import CARRIED, Cause, Sinker
from ..ir.values import Value, Var


class Obstacle(NamedTuple):
    value: Value
    at: Instr
    why: str | Cause


def joins_allocations(phi: Instr) -> bool:
    left, right = (defined_by(_as_written(side), ops.NEW) for side in phi.args)
    return left is not None and right is not None and left.detail.name == right.detail.name


def obstacles_to_carrying(
    instrs: Sequence[Instr], writes: Mapping[Value, list[Instr]], sinker: Sinker
) -> Iterator[Obstacle]:
    phis = [instr for instr in instrs if instr.op is ops.PHI]
    loop = phis[0].block if phis else None
    counts: Counter[Value] = Counter()
    for made in instrs:
        if made.op is ops.NEW and CARRIED in made.flags:
            name = made.results[0]
            for at, value in _contents(made, writes.get(name, ())):
                if _is_carried(value) or _is_redone(value, sinker):
                    counts[name] += 1
                elif _may_vary(value, loop, sinker.max_search):
                    yield Obstacle(name, at, Cause.VARYING if loop else Cause.INHERITED)
    for phi in phis:
        left, right = map(_as_written, phi.args)
        is_merged = not joins_allocations(phi)
        if is_merged or counts[left] != counts[right]:
            cause = Cause.MERGED if is_merged else Cause.UNEVEN
            yield from (Obstacle(side, phi, cause) for side in (left, right))


def _as_written(value: Value) -> Value:
    """The engine knows a phi only as its first operand."""
    phi = defined_by(value, ops.PHI)
    return phi.args[0] if phi else value


def _contents(made: Instr, writes: Sequence[Instr]) -> Iterator[tuple[Instr, Value]]:
    if made.detail.fields:
        yield from ((made, arg) for arg in made.args)
    yield from ((write, write.args[0]) for write in writes if write.op is ops.STORE)


def _is_carried(value: Value) -> bool:
    value = _as_written(value)
    return isinstance(value, Var) and CARRIED in value.definition.flags


def _is_redone(value: Value, sinker: Sinker) -> bool:
    made = value.definition if isinstance(value, Var) else None
    return made is not None and made.op in sinker.redoes and _is_carried(made.args[0])


def _may_vary(value: Value, loop: Block | None, steps: int) -> bool:
    """Only what is computed above a loop, from nothing carried, is known not to."""
    if isinstance(value, Var) and loop in (None, value.definition.block):
        return True
    pending = [value]
    while pending:  # The engine does not remember where it has been, so each path counts.
        if isinstance(value := pending.pop(), Var):
            steps -= 1
            if steps < 0 or _is_carried(value):
                return True
            pending += value.definition.args
    return False
