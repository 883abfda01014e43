"""The operations, with the order of their operands and the effects they have by default."""

from typing import Final

from .effects import (
    EVERYTHING,
    EXITS,
    FAULTS,
    FRESH,
    LOADS,
    NONE,
    OBSERVABLE,
    STORES,
    THROWS,
)


class Op:
    __slots__ = ("commutative", "effects", "name")

    def __init__(self, name: str, effects: int = NONE, *, commutative: bool = False) -> None:
        self.name = name
        self.effects = effects
        self.commutative = commutative

    def __repr__(self) -> str:
        return self.name


ENTRY: Final = Op("entry", OBSERVABLE | FRESH)  # Defines the registers that are set at a root.
MOVE: Final = Op("move")
PHI: Final = Op("phi")  # One operand for each of `blocks`.

ADD: Final = Op("add", commutative=True)
SUB: Final = Op("sub")
MUL: Final = Op("mul", commutative=True)
SDIV: Final = Op("sdiv", FAULTS)
UDIV: Final = Op("udiv", FAULTS)
SREM: Final = Op("srem", FAULTS)
UREM: Final = Op("urem", FAULTS)
AND: Final = Op("and", commutative=True)
OR: Final = Op("or", commutative=True)
XOR: Final = Op("xor", commutative=True)
SHL: Final = Op("shl")
LSHR: Final = Op("lshr")
ASHR: Final = Op("ashr")
NOT: Final = Op("not")
COMPARE: Final = Op("compare")  # detail: an integer predicate.
SELECT: Final = Op("select")  # condition, if true, if false

FADD: Final = Op("fadd", commutative=True)
FSUB: Final = Op("fsub")
FMUL: Final = Op("fmul", commutative=True)
FDIV: Final = Op("fdiv")
FREM: Final = Op("frem")
FNEG: Final = Op("fneg")
FCOMPARE: Final = Op("fcompare")  # detail: a float predicate.

# The detail of a conversion is the type of its result.
TRUNC: Final = Op("trunc")
ZEXT: Final = Op("zext")
SEXT: Final = Op("sext")
SIGNED_TO_FLOAT: Final = Op("sitofp")
UNSIGNED_TO_FLOAT: Final = Op("uitofp")
FLOAT_TO_SIGNED: Final = Op("fptosi")
FLOAT_TO_UNSIGNED: Final = Op("fptoui")
RESIZE_FLOAT: Final = Op("fpcast")
BITCAST: Final = Op("bitcast")

EXTRACT: Final = Op("extract")  # aggregate; detail: the index path.
INSERT: Final = Op("insert")  # aggregate, member; detail: the index path.
PURE: Final = Op("pure")  # Any other function of the operands; detail: which one.
FREEZE: Final = Op("freeze", FRESH)

OFFSET: Final = Op("offset")  # pointer, indices...; detail: Step.
LOAD: Final = Op("load", LOADS | FAULTS)  # base[, index]; detail: Access.
STORE: Final = Op("store", STORES | FAULTS)  # value, base[, index]; detail: Access.
FILL: Final = Op("fill", STORES | FAULTS)  # base, index, count, value; detail: Access.
COPY: Final = Op("copy", LOADS | STORES | FAULTS)  # to, index, from, index, count; detail: Access.
SLOT: Final = Op("slot", FRESH)  # factors of the size...; detail: Storage.
MALLOC: Final = Op("malloc", FRESH)  # factors of the size...; detail: Storage.
FREE: Final = Op("free", STORES | FAULTS)  # pointer
LIFETIME: Final = Op("lifetime", STORES)  # pointer, whose bytes become undefined; detail: Access.

NEW: Final = Op("new", FRESH)  # the first values of the fields...; detail: Shape.
ARRAY: Final = Op("array", FRESH | FAULTS)  # length
LENGTH: Final = Op("length", FAULTS)
IS: Final = Op("is")  # detail: the name of a shape.

CALL: Final = Op("call", EVERYTHING)  # detail: Call.
PRINT: Final = Op("print", OBSERVABLE)
GUARD: Final = Op("guard", EXITS)  # condition, snapshot...; detail: Snapshot.
SNAPSHOT: Final = Op("snapshot", OBSERVABLE)  # What the exits restore, up to the next snapshot.
DEBUG: Final = Op("debug")  # Names values for a debugger and keeps none alive; detail: DebugNote.
DEBUGGER: Final = Op("debugger", EVERYTHING)  # Reads the locals and defines them anew.
NOTE: Final = Op("note", OBSERVABLE)  # A declaration among the statements; it does not run.
NOP: Final = Op("nop")
BARRIER: Final = Op("barrier", EVERYTHING)  # A volatile or atomic access, or a fence.
OPAQUE: Final = Op("opaque", EVERYTHING)  # Not modelled.

JUMP: Final = Op("jump", OBSERVABLE)
BRANCH: Final = Op("branch", OBSERVABLE)  # condition, or two operands and a predicate as detail.
SWITCH: Final = Op("switch", OBSERVABLE)  # value, cases...; the default target comes first.
RETURN: Final = Op("return", OBSERVABLE)
THROW: Final = Op("throw", OBSERVABLE | THROWS)
UNREACHABLE: Final = Op("unreachable", OBSERVABLE)

TRY: Final = Op("try", OBSERVABLE)  # Targets: body, handler; detail: whether it is a `finally`.
LEAVE: Final = Op("leave", OBSERVABLE)  # detail: the block it leaves for, after any `finally`.
END_FINALLY: Final = Op("endfinally", OBSERVABLE | THROWS)
CAUGHT: Final = Op("caught", FRESH | FAULTS)  # The exception at the start of a handler.

# A failing ASSUME gives the registers the values that they had at the innermost SPECULATE.
SPECULATE: Final = Op("speculate", OBSERVABLE)  # Targets: body, then where each ASSUME fails to.
ASSUME: Final = Op("assume", OBSERVABLE)  # condition; targets: next, where it fails to.
COMMIT: Final = Op("commit", OBSERVABLE)

DIVISIONS: Final = frozenset({SDIV, UDIV, SREM, UREM})
ALLOCATIONS: Final = frozenset({SLOT, MALLOC, NEW, ARRAY})
PLAIN_JUMPS: Final = frozenset({JUMP, BRANCH, SWITCH})
"""The terminators whose targets a fix may change."""
