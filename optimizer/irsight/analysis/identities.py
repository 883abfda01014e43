"""Operations whose result is a constant or a value already at hand, whatever the other operand.

Each function gets the instruction and the numbers of its operands. It answers with a constant or
with one of the values that the instruction was computed from, never with a mere equal of one.
"""

from collections.abc import Callable
from typing import Final

from ..ir import ops, predicates
from ..ir.code import Instr, defined_by, through_moves
from ..ir.ops import Op
from ..ir.types import ANY, BOOL, FLOAT, INTEGER, POINTER, REFERENCE
from ..ir.values import FALSE, NULL, TRUE, Const, Value, Var, int_const, int_of, wrap
from .folding import truth

type Identity = Callable[[Instr, list[Value]], Value | None]

MAX_INSERTIONS: Final = 64
"""How far back a member is looked for among the insertions that built an aggregate."""

_RIGHT_NEUTRAL: Final = {
    **dict.fromkeys((ops.ADD, ops.SUB, ops.OR, ops.XOR, ops.SHL, ops.LSHR, ops.ASHR), 0),
    **dict.fromkeys((ops.MUL, ops.SDIV, ops.UDIV), 1),
    ops.AND: -1,
}
_ABSORBING: Final = {ops.MUL: 0, ops.AND: 0, ops.OR: -1}
_FLOAT_NEUTRAL: Final = {ops.FADD: "-0.0", ops.FSUB: "0.0", ops.FMUL: "1.0", ops.FDIV: "1.0"}


def _integer(instr: Instr, numbers: list[Value]) -> Value | None:
    op, type_ = instr.op, instr.results[0].type
    if numbers[0] is numbers[1]:
        if op is ops.AND or op is ops.OR:
            return instr.args[0]
        if (op is ops.SUB or op is ops.XOR) and type_.kind == INTEGER:
            return int_const(type_, 0)
    for side in (1, 0) if op.commutative else (1,):
        constant = numbers[side]
        if (value := int_of(constant)) is None:
            continue
        bits = constant.type.bits
        if op in _RIGHT_NEUTRAL and value == wrap(_RIGHT_NEUTRAL[op], bits):
            return instr.args[1 - side]
        if op in _ABSORBING and value == wrap(_ABSORBING[op], bits):
            return constant
        if value == 1 and (op is ops.SREM or op is ops.UREM):
            return int_const(constant.type, 0)
    if op in (ops.SHL, ops.LSHR, ops.ASHR) and int_of(numbers[0]) == 0:
        return numbers[0]
    return _undone(instr)


def _undone(instr: Instr) -> Value | None:
    """(a + b) - b, (a - b) + b and (a ^ b) ^ b are a."""
    inverse = {ops.SUB: ops.ADD, ops.ADD: ops.SUB, ops.XOR: ops.XOR}.get(instr.op)
    inner = defined_by(instr.args[0], inverse) if inverse else None
    if inner is None:
        return None
    if inner.args[1] is instr.args[1]:
        return inner.args[0]
    return inner.args[1] if inner.op.commutative and inner.args[0] is instr.args[1] else None


def _float(instr: Instr, numbers: list[Value]) -> Value | None:
    for side in (1, 0) if instr.op.commutative else (1,):
        constant = numbers[side]
        if isinstance(constant, Const) and constant.name == _FLOAT_NEUTRAL[instr.op]:
            return instr.args[1 - side]
    return None


def _involution(instr: Instr, _: list[Value]) -> Value | None:
    inner = defined_by(instr.args[0], instr.op)
    return inner.args[0] if inner else None


def compared(predicate: int, a: Value, b: Value) -> Const | None:
    """The outcome of a comparison, if the operands' origins decide it."""
    if a is b:  # A float of unknown value may be a NaN.
        return truth(predicate & predicates.EQ) if a.type.kind in (INTEGER, POINTER) else None
    if predicate in (predicates.ULT, predicates.UGE) and int_of(b) == 0:
        return truth(predicate == predicates.UGE)
    if predicate not in (predicates.EQ, predicates.NE):
        return None
    kinds = {a.type.kind, b.type.kind}
    of_two_kinds = a.type is not b.type and kinds <= {INTEGER, FLOAT, POINTER}
    if (of_two_kinds and kinds != {POINTER}) or (_is_unique(a) and _is_unique(b)):
        return truth(predicate == predicates.NE)
    return None


def _is_unique(value: Value) -> bool:
    is_object = isinstance(value, Var) and value.definition.op in (ops.NEW, ops.ARRAY)
    return is_object or value is NULL


def _compare(instr: Instr, numbers: list[Value]) -> Value | None:
    if instr.results[0].type is not BOOL:
        return None
    if (outcome := compared(instr.detail, *numbers)) is not None:
        return outcome
    tested = instr.args[0]
    if widened := defined_by(tested, ops.ZEXT):
        tested = widened.args[0]
    keeps = {predicates.NE: 0, predicates.EQ: 1}.get(instr.detail)
    if tested.type is BOOL and keeps is not None and int_of(numbers[1]) == keeps:
        return tested
    return None


def _select(instr: Instr, numbers: list[Value]) -> Value | None:
    condition, if_true, if_false = instr.args
    if numbers[0] is TRUE or if_true is if_false:
        return if_true
    if numbers[0] is FALSE:
        return if_false
    return condition if if_true is TRUE and if_false is FALSE else None


def _truncate(instr: Instr, _: list[Value]) -> Value | None:
    widened = defined_by(instr.args[0], ops.ZEXT) or defined_by(instr.args[0], ops.SEXT)
    return widened.args[0] if widened and widened.args[0].type is instr.detail else None


def _bitcast(instr: Instr, _: list[Value]) -> Value | None:
    inner = defined_by(instr.args[0], ops.BITCAST)
    return inner.args[0] if inner and inner.args[0].type is instr.detail else None


def _extract(instr: Instr, _: list[Value]) -> Value | None:
    aggregate, path = instr.args[0], instr.detail
    for _step in range(MAX_INSERTIONS):
        insertion = defined_by(aggregate, ops.INSERT)
        if insertion is None:
            break
        if insertion.detail == path:
            return insertion.args[1]
        if all(a == b for a, b in zip(insertion.detail, path, strict=False)):
            break
        aggregate = insertion.args[0]
    for index in path:
        if not isinstance(aggregate, Const) or aggregate.members is None:
            return None
        aggregate = aggregate.members(index)
    return aggregate


def _insert(instr: Instr, _: list[Value]) -> Value | None:
    """An aggregate that is taken apart and put together again is itself."""
    taken = defined_by(instr.args[1], ops.EXTRACT)
    if taken is None or (whole := taken.args[0]).type is not instr.results[0].type:
        return None
    missing = {(index,) for index in range(min(whole.type.count, MAX_INSERTIONS + 1))}
    insertion: Instr | None = instr
    while insertion is not None and insertion.detail in missing:
        member = defined_by(insertion.args[1], ops.EXTRACT)
        if member is None or member.args[0] is not whole or member.detail != insertion.detail:
            break
        missing.remove(insertion.detail)
        if insertion.args[0] is whole or (not missing and whole.type.count <= MAX_INSERTIONS):
            return whole
        insertion = defined_by(insertion.args[0], ops.INSERT)
    return None


def _is_shape(instr: Instr, numbers: list[Value]) -> Value | None:
    subject = numbers[0]
    if made := defined_by(subject, ops.NEW):
        return truth(made.detail.name == instr.detail)
    is_no_object = subject is NULL or subject.type not in (ANY, REFERENCE)
    return FALSE if is_no_object or defined_by(subject, ops.ARRAY) else None


def _length(instr: Instr, _: list[Value]) -> Value | None:
    made = defined_by(through_moves(instr.args[0]), ops.ARRAY)
    return made.args[0] if made else None


IDENTITIES: Final[dict[Op, Identity]] = {
    **dict.fromkeys((*_RIGHT_NEUTRAL, ops.SREM, ops.UREM), _integer),
    **dict.fromkeys(_FLOAT_NEUTRAL, _float),
    ops.NOT: _involution,
    ops.FNEG: _involution,
    ops.COMPARE: _compare,
    ops.SELECT: _select,
    ops.TRUNC: _truncate,
    ops.BITCAST: _bitcast,
    ops.EXTRACT: _extract,
    ops.INSERT: _insert,
    ops.IS: _is_shape,
    ops.LENGTH: _length,
}


def is_copy(instr: Instr) -> bool:
    """Whether the result is the first operand by another name: a move, or an idle cast or step."""
    op = instr.op
    if op is ops.MOVE:
        return True
    if op is not ops.BITCAST and op is not ops.OFFSET:
        return False
    if instr.results[0].type is not instr.args[0].type:
        return False
    if op is ops.BITCAST:
        return True
    step = instr.detail
    indices = zip(instr.args[1:], step.scales, strict=True)
    stays = step.offset == 0 and step.portable
    return stays and all(not scale or int_of(through_moves(i)) == 0 for i, scale in indices)
