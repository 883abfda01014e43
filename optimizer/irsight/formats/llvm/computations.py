"""Lower the instructions that compute a value from their operands alone."""

from typing import Final

from ...ir import ops, predicates
from ...ir.types import ANY, BOOL, FLOAT, INTEGER, POINTER, VECTOR
from .addresses import step_of
from .casts import cast_fault
from .meaning import FAST_MATH, Lowering
from .types import TOKEN, lane

_WRAPS: Final = frozenset({"nuw", "nsw"})
BINARY: Final = {
    **{op.name: (op, _WRAPS) for op in (ops.ADD, ops.SUB, ops.MUL, ops.SHL)},
    **{op.name: (op, frozenset({"exact"})) for op in (ops.SDIV, ops.UDIV, ops.LSHR, ops.ASHR)},
    **{op.name: (op, frozenset()) for op in (ops.SREM, ops.UREM, ops.AND, ops.XOR)},
    **{op.name: (op, FAST_MATH) for op in (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FREM)},
    "or": (ops.OR, frozenset({"disjoint"})),
}
CASTS: Final = {
    op.name: op
    for op in (
        *(ops.TRUNC, ops.ZEXT, ops.SEXT, ops.BITCAST, ops.SIGNED_TO_FLOAT, ops.UNSIGNED_TO_FLOAT),
        *(ops.FLOAT_TO_SIGNED, ops.FLOAT_TO_UNSIGNED),
    )
}
_RESIZES: Final = dict.fromkeys(("fpext", "fptrunc"), ops.RESIZE_FLOAT)
_CAST_FLAGS: Final = FAST_MATH | _WRAPS | {"nneg"}
INTEGER_TESTS: Final = {
    "eq": predicates.EQ,
    "ne": predicates.NE,
    "slt": predicates.LT,
    "sle": predicates.LE,
    "sgt": predicates.GT,
    "sge": predicates.GE,
    "ult": predicates.ULT,
    "ule": predicates.ULE,
    "ugt": predicates.UGT,
    "uge": predicates.UGE,
}
# A predicate's place in this list is its set of outcomes.
_ORDERED: Final = ("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord")
_UNORDERED: Final = ("uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true")
FLOAT_TESTS: Final = {name: outcomes for outcomes, name in enumerate(_ORDERED + _UNORDERED)}


def _take_pair(at: Lowering, *kinds: str) -> None:
    children, type_ = at.node.children, at.written_type()
    first = children.index(at.node.one("type")) + 1
    at.expect_kind(at.take(children[first], type_), *kinds, lanes=True)
    at.take(children[first + 1], type_)


def binary(at: Lowering) -> None:
    op, flags = BINARY[at.opcode]
    _take_pair(at, FLOAT if flags is FAST_MATH else INTEGER)
    at.be(op if at.take_flags(flags) else ops.OPAQUE, at.written_type())


def compare(at: Lowering) -> None:
    *flags, test = at.node.children[1 : at.node.children.index(at.node.one("type"))]
    is_float = at.opcode == "fcmp"
    tests = FLOAT_TESTS if is_float else INTEGER_TESTS
    if (predicate := tests.get(at.parsed.text(test))) is None:
        raise at.parsed.invalid(test, f"expected a predicate of `{at.opcode}`: {', '.join(tests)}")
    _take_pair(at, *([FLOAT] if is_float else [INTEGER, POINTER]))
    op = ops.FCOMPARE if is_float else ops.COMPARE
    is_known = at.take_flags(FAST_MATH if is_float else {"samesign"}, flags)
    at.be(op if is_known else ops.OPAQUE, at.types.like(at.written_type(), BOOL), predicate)


def unary(at: Lowering) -> None:
    (operand,) = at.take_typed()
    if at.opcode == "fneg":
        at.expect_kind(operand, FLOAT, lanes=True)
    op = ops.FNEG if at.opcode == "fneg" else ops.FREEZE
    at.be(op if at.take_flags(FAST_MATH) else ops.OPAQUE, operand.type)


def cast(at: Lowering) -> None:
    (operand,), target = at.take_typed(), at.written_type()
    if fault := cast_fault(at.types, at.opcode, operand.type, target):
        raise at.parsed.invalid(operand.node, fault)
    if not at.take_flags(_CAST_FLAGS):
        at.be(ops.OPAQUE, target)
    elif op := CASTS.get(at.opcode) or _RESIZES.get(at.opcode):
        at.be(op, target, target)
    else:
        at.be(ops.PURE, target, (at.opcode, target))


def select(at: Lowering) -> None:
    condition, if_true, if_false = at.take_typed()
    at.expect(
        condition, at.types.like(if_true.type, BOOL) if condition.type.kind == VECTOR else BOOL
    )
    at.expect(if_false, if_true.type)
    if if_true.type is TOKEN:
        raise at.parsed.invalid(if_true.node, "a `token` cannot be selected")
    at.be(ops.SELECT if at.take_flags(FAST_MATH) else ops.OPAQUE, if_true.type)


def vector(at: Lowering) -> None:
    operands = at.take_typed()
    at.expect_count(operands, 2 if at.opcode == "extractelement" else 3)
    first, second, last = operands[0], operands[1], operands[-1]
    at.expect_kind(first, VECTOR)
    at.expect_kind(last, INTEGER, lanes=at.opcode == "shufflevector")
    result = lane(first.type)
    if at.opcode == "insertelement":
        at.expect(second, result)
        result = first.type
    elif at.opcode == "shufflevector":
        at.expect(second, first.type)
        if last.constant is None or last.type.kind != VECTOR:
            raise at.parsed.invalid(last.node, "the mask must be a constant vector")
        result = at.types.like(last.type, result)
    at.be(ops.PURE, result, (at.opcode, result))


def member(at: Lowering) -> None:
    operands, indices = at.take_typed(), at.node.all("NUMBER")
    at.expect_count(operands, 1 if at.opcode == "extractvalue" else 2)
    if not indices:
        raise at.parsed.invalid(at.node, f"`{at.opcode}` needs an index")
    path, inner = tuple(map(at.parsed.count, indices)), operands[0].type
    for node, index in zip(indices, path, strict=True):
        if inner is ANY or (inner.is_aggregate and at.types.members(inner) is None):
            inner = ANY
        elif inner.is_aggregate and index < inner.count and (found := inner.member(index)):
            inner = found[1]
        else:
            raise at.parsed.invalid(node, f"`{inner}` has no member {index}")
    if len(operands) == 1:
        at.be(ops.EXTRACT, inner, path)
    else:
        at.expect(operands[1], inner)
        at.be(ops.INSERT, operands[0].type, path)


def phi(at: Lowering) -> None:
    type_, entries = at.written_type(), at.node.all("incoming")
    if type_ is TOKEN or type_ in at.types.signatures:
        raise at.parsed.invalid(at.node.one("type"), f"a phi cannot have the type `{type_}`")
    for entry in entries:
        at.take(entry.children[0], type_)
    at.meaning.labels = [entry.children[1] for entry in entries]
    at.meaning.marks["type"] = at.node.one("type")
    at.meaning.marks["last"] = entries[-1] if entries else at.node.one("type")
    at.take_flags(FAST_MATH)
    at.be(ops.PHI, type_)


def address(at: Lowering) -> None:
    step, result = step_of(at.types, at.parsed, at.node.one("type"), at.take_typed())
    if not at.take_flags({"inbounds", "nuw", "nusw"}):
        at.be(ops.OPAQUE, result)
    elif result.kind == VECTOR:
        at.be(ops.PURE, result, (at.opcode, step.source, result))
    else:
        at.be(ops.OFFSET, result, step)
