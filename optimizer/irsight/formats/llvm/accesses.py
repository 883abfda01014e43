"""Lower the instructions that reserve or touch memory."""

from typing import Final

from ...ir import ops
from ...ir.arithmetic import unsigned
from ...ir.details import RAW, Access, Storage
from ...ir.types import ANY, ARRAY, BOOL, FLOAT, INTEGER, OTHER, POINTER, STRUCT, Type
from .attributes import Attributes
from .meaning import Lowering
from .parser import Node

_ORDERINGS: Final = frozenset(
    {"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
)
_INTEGER_UPDATES: Final = frozenset({"add", "sub", "and", "nand", "or", "xor", "max", "min"})


def _options(at: Lowering) -> Attributes:
    return at.symbols.attributes(at.parsed, at.node.all("attribute"))


def _require_size(at: Lowering, type_: Type, node: Node) -> None:
    if not at.types.placement(type_).is_sized:
        raise at.parsed.invalid(node, f"`{type_}` has no size")


def alloca(at: Lowering) -> None:
    type_, options = at.written_type(), _options(at)
    _require_size(at, type_, at.node.one("type"))
    result, placement = (
        at.types.pointer(type_, at.symbols.space(options)),
        at.types.placement(type_),
    )
    size, align = placement.stride, at.symbols.alignment(options, type_)
    if list(options) == ["addrspace", "align"]:
        raise at.parsed.invalid(at.node.all("attribute")[1], "`align` must come before `addrspace`")
    for count in at.take_typed():
        at.expect_kind(count, INTEGER)
        if count.integer is not None:
            at.meaning.operands.pop()
            repeats = unsigned(count.integer, count.type.bits)
            size = None if size is None else size * repeats
            type_ = type_ if repeats == 1 else at.types.array(repeats, type_)
            at.types.placement(type_)
    if at.node.all("WORD") or options.keys() - {"align", "addrspace"}:
        at.be(ops.OPAQUE, result)
    else:
        at.be(ops.SLOT, result, Storage(size, type_, align))


def load(at: Lowering) -> None:
    at.take_typed()
    _access(at, at.written_type(), at.node.one("type"))
    at.meaning.type = at.written_type()


def store(at: Lowering) -> None:
    value, _ = at.take_typed()
    _access(at, value.type, value.node)


def _access(at: Lowering, type_: Type, node: Node) -> None:
    at.expect_kind(at.meaning.operands[-1], POINTER)
    _require_size(at, type_, node)
    options, words = _options(at), set(map(at.parsed.text, at.node.all("WORD")))
    if "atomic" in words and type_.kind in (STRUCT, ARRAY, OTHER) and type_ is not ANY:
        raise at.parsed.invalid(node, f"`{type_}` cannot be accessed atomically")
    if words or options.keys() - {"align"}:
        at.be(ops.BARRIER)
    else:
        access = Access(RAW, type_, type_.size, at.symbols.alignment(options, type_))
        at.be(ops.LOAD if at.opcode == "load" else ops.STORE, detail=access)


def atomic(at: Lowering) -> None:
    operands = at.take_typed()
    at.expect_count(operands, 3 if at.opcode == "cmpxchg" else 2)
    at.expect_kind(operands[0], POINTER)
    _options(at)
    result = operands[1].type
    if at.opcode == "cmpxchg":
        at.expect(operands[2], result)
        _check_orderings(at)
        result = at.types.struct([result, BOOL])
        at.types.placement(result)
    else:
        update = at.parsed.text(at.node.children[at.node.children.index(at.node.one("typed")) - 1])
        if update in _INTEGER_UPDATES or update.startswith("f"):
            at.expect_kind(operands[1], FLOAT if update[0] == "f" else INTEGER, lanes=True)
    at.be(ops.BARRIER, ANY if operands[1].type is ANY else result)


def _check_orderings(at: Lowering) -> None:
    orderings = [n for n in at.node.all("attribute") if at.parsed.text(n) in _ORDERINGS]
    if len(orderings) != 2:
        raise at.parsed.invalid(
            at.node, "`cmpxchg` needs one ordering for success and one for failure"
        )
    for node, banned in zip(
        orderings, (("unordered",), ("unordered", "release", "acq_rel")), strict=True
    ):
        if (word := at.parsed.text(node)) in banned:
            raise at.parsed.invalid(node, f"`cmpxchg` cannot have the ordering `{word}` here")


def fence(at: Lowering) -> None:
    at.be(ops.BARRIER)


def va_arg(at: Lowering) -> None:
    at.take_typed()
    at.be(ops.BARRIER, at.written_type())
