"""Lower the instructions that end a block or receive an exception."""

from typing import Final

from ...ir import ops
from ...ir.effects import OBSERVABLE
from ...ir.types import BOOL, INTEGER, POINTER
from .calls import take_arguments
from .meaning import FRAGILE, LEADS_BLOCK, NEEDS_PERSONALITY, RIGID, UNBOUND, Lowering
from .types import TOKEN, VOID

_FUNCLET: Final = RIGID | NEEDS_PERSONALITY


def ret(at: Lowering) -> None:
    _, written, *rest = at.node.children
    values = [node for node in rest if node.kind not in ("attachment", "attribute")]
    if values:
        at.take(values[0], at.written_type())
    elif at.written_type() is not VOID:
        raise at.parsed.invalid(written, f"expected a value after `{at.written_type()}`")
    at.be(ops.RETURN)
    at.end_block()


def br(at: Lowering) -> None:
    for condition in at.take_typed():
        at.expect(condition, BOOL)
    at.be(ops.BRANCH if at.meaning.operands else ops.JUMP)
    at.end_block()


def switch(at: Lowering) -> None:
    subject, *cases = at.take_typed()
    at.expect_kind(subject, INTEGER)
    seen = set()
    for case in cases:
        at.expect(case, subject.type)
        if case.constant is None:
            raise at.parsed.invalid(case.node, "a case must be a constant")
        if case.constant in seen:
            raise at.parsed.invalid(case.node, f"there is already a case for {case.constant}")
        seen.add(case.constant)
    at.be(ops.SWITCH)
    at.end_block()


def indirectbr(at: Lowering) -> None:
    at.expect_kind(at.take_typed()[0], POINTER)
    at.be(ops.OPAQUE, effects=OBSERVABLE)
    at.end_block()


def resume(at: Lowering) -> None:
    at.take_typed()
    at.be(ops.THROW)
    at.meaning.traits |= NEEDS_PERSONALITY
    at.end_block()


def unreachable(at: Lowering) -> None:
    at.be(ops.UNREACHABLE)
    at.end_block()


def landingpad(at: Lowering) -> None:
    for clause in at.take_typed():
        if clause.constant is None:
            raise at.parsed.invalid(clause.node, "a clause must be a constant")
    at.be(ops.CAUGHT, at.written_type(), effects=ops.CAUGHT.effects | OBSERVABLE)
    at.meaning.traits |= LEADS_BLOCK | NEEDS_PERSONALITY


def funclet(at: Lowering) -> None:
    """Any of the five instructions of Windows-style exception handling."""
    at.take(at.node.children[1], TOKEN)
    take_arguments(at, at.node)
    opens = at.node.kind in ("pad", "catchswitch")
    at.be(ops.OPAQUE, TOKEN if opens else VOID)
    at.meaning.traits |= _FUNCLET | LEADS_BLOCK * opens
    if at.node.kind != "pad":
        at.end_block()


def use_order(at: Lowering) -> None:
    at.take_typed([n for n in at.node.all("typed") if n.children[0].children[0].kind != "LABEL"])
    at.be(ops.NOTE)
    at.meaning.traits |= FRAGILE | UNBOUND
