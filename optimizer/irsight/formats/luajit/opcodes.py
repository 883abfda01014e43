"""The opcodes of LuaJIT 2.0 and 2.1: their operands, what they do to memory, and their meanings."""

from typing import Final, NamedTuple

from ...ir import ops
from ...ir.effects import (
    DEMANDS,
    EVERYTHING,
    FRESH,
    INSPECTS,
    LOADS,
    NONE,
    OBSERVABLE,
    STORES,
)
from ...ir.ops import Op

TYPES: Final = (
    *("nil", "fal", "tru", "lud", "str", "p32", "thr", "pro", "fun", "p64", "cdt", "tab", "udt"),
    *("flt", "num", "i8", "u8", "i16", "u16", "int", "u32", "i64", "u64", "sfp"),
)


class Opcode(NamedTuple):
    name: str
    operands: str
    """A rule of the grammar."""
    op: Op
    effects: int
    """Besides those of a guard. All are FRESH: constants that print alike may differ."""
    meaning: str


def _group(operands: str, op: Op, effects: int = NONE, **meanings: str) -> dict[str, Opcode]:
    return {
        name: Opcode(name, operands, op, effects | FRESH, meaning)
        for name, meaning in meanings.items()
    }


_GROUPS: Final = (
    _group(
        "values",
        ops.PURE,
        OBSERVABLE,
        LT="Leaves the trace unless the first operand is less than the second.",
        GE="Leaves the trace unless the first operand is at least the second.",
        LE="Leaves the trace unless the first operand is at most the second.",
        GT="Leaves the trace unless the first operand is greater than the second.",
        ULT="As `LT`, but integers are unsigned and a NaN passes.",
        UGE="As `GE`, but integers are unsigned and a NaN passes.",
        ULE="As `LE`, but integers are unsigned and a NaN passes.",
        UGT="As `GT`, but integers are unsigned and a NaN passes.",
        EQ="Leaves the trace unless the operands are equal.",
        NE="Leaves the trace if the operands are equal.",
        ABC="Leaves the trace unless the index, the second operand, is below the array's size.",
    ),
    _group(
        "values",
        ops.PURE,
        ADD="Adds two numbers, or an offset to a pointer.",
        SUB="Subtracts the second operand from the first.",
        MUL="Multiplies.",
        DIV="Divides the first operand by the second.",
        MOD="The remainder of a division, with the sign of the divisor.",
        POW="Raises the first operand to the power of the second.",
        NEG="Negates the first operand. The second is a helper constant.",
        ABS="The absolute value of the first operand. The second is a helper constant.",
        ATAN2="The angle of the point whose y and x are the operands.",
        LDEXP="The first operand times two to the power of the second.",
        MIN="The lesser operand.",
        MAX="The greater operand.",
        ADDOV="Adds integers, and leaves the trace on overflow.",
        SUBOV="Subtracts integers, and leaves the trace on overflow.",
        MULOV="Multiplies integers, and leaves the trace on overflow.",
        BAND="Bitwise and.",
        BOR="Bitwise or.",
        BXOR="Bitwise exclusive or.",
        BSHL="Shifts left.",
        BSHR="Shifts right, filling with zeros.",
        BSAR="Shifts right, keeping the sign.",
        BROL="Rotates left.",
        BROR="Rotates right.",
        TOBIT="Wraps a number to 32 bits, as `bit.tobit` does.",
        STRREF="The address of a byte of a string.",
    ),
    _group(
        "value",
        ops.PURE,
        BNOT="Inverts every bit.",
        BSWAP="Reverses the order of the bytes.",
        STRTO="Reads a number from a string, and leaves the trace if it holds none.",
    ),
    _group(
        "value_and_mode",
        ops.PURE,
        FPMATH="Applies the named function to a number.",
        CONV="Converts a value. `num.int` is to a number from an integer.",
        TOSTR="Makes a string of a number or a character code.",
        UREFO="The address of a function's upvalue that is still on a stack.",
        UREFC="The address of a function's closed upvalue.",
    ),
    _group("nothing", ops.PURE, LREF="The running coroutine."),
    _group("literals", ops.PURE, PVAL="A value of the parent trace, by its reference there."),
    _group(
        "values",
        ops.OFFSET,
        AREF="The address of an element in a table's array part.",
        HREFK="The address of a constant key's value, which is expected in the hash slot `@n`.",
        HREF="Looks a key up in a table's hash part, and gives the address of its value.",
    ),
    _group(
        "values",
        ops.OFFSET,
        LOADS | STORES,
        NEWREF="Adds a key to a table, which may resize it, and gives the address of its value.",
    ),
    _group("value_and_mode", ops.OFFSET, FREF="The address of a field in an object's header."),
    _group(
        "value",
        ops.LOAD,
        LOADS | DEMANDS,
        ALOAD="Loads an element from a table's array part.",
        HLOAD="Loads a value from a table's hash part.",
    ),
    _group("value", ops.LOAD, LOADS, ULOAD="Loads an upvalue."),
    _group("value_and_mode", ops.LOAD, LOADS, FLOAD="Loads a field of an object's header."),
    _group(
        "value_and_mode",
        ops.LOAD,
        LOADS | DEMANDS,
        XLOAD="Loads from C memory. `R` is read-only, `V` volatile and `U` unaligned.",
    ),
    _group(
        "literals",
        ops.OPAQUE,
        INSPECTS,
        SLOAD="Loads a stack slot. `T` checks its type, `C` converts it, `P` takes it from the "
        "parent trace, `I` hands it on to exits, `R` is read-only, `F` a frame, `K` a key index.",
    ),
    _group(
        "value_and_mode",
        ops.OPAQUE,
        INSPECTS,
        VLOAD="Loads a variable argument, or a value that a helper has returned.",
    ),
    _group(
        "values",
        ops.OPAQUE,
        LOADS | DEMANDS,
        ALEN="The length of a table, as `#` gives it. The second operand is a guess at it.",
    ),
    _group(
        "values",
        ops.OPAQUE,
        INSPECTS,
        SNEW="Makes a string of a part of another, from an address and a length.",
        XSNEW="Makes a string of C memory, from an address and a length.",
        BUFSTR="Makes a string of a buffer's contents.",
    ),
    _group(
        "values",
        ops.STORE,
        STORES,
        ASTORE="Stores the second operand in a table's array part.",
        HSTORE="Stores the second operand in a table's hash part.",
        USTORE="Stores the second operand in an upvalue.",
        FSTORE="Stores the second operand in a field of an object's header.",
        XSTORE="Stores the second operand in C memory.",
    ),
    _group(
        "literals",
        ops.NEW,
        TNEW="Allocates an empty table, with an array size and the logarithm of a hash size.",
    ),
    _group("value", ops.NEW, TDUP="Allocates a copy of a constructor's template table."),
    _group(
        "value_or_two",
        ops.NEW,
        CNEW="Allocates C data of a type, by its id, and of a size if that varies.",
    ),
    _group("values", ops.NEW, CNEWI="Boxes a pointer or an integer as C data that never changes."),
    _group(
        "value",
        ops.OPAQUE,
        OBSERVABLE | DEMANDS,
        TBAR="Tells the garbage collector that an object was stored in a table.",
    ),
    _group(
        "values",
        ops.OPAQUE,
        OBSERVABLE | LOADS,
        OBAR="Tells the garbage collector that an object was stored in an upvalue.",
    ),
    _group(
        "values",
        ops.OPAQUE,
        EVERYTHING,
        RETF="Returns to a frame below the trace's first, if that is the expected one.",
        HIOP="The second half of the result or the operands of the instruction above.",
        BUFPUT="Appends to a string buffer.",
    ),
    _group(
        "value_and_mode",
        ops.OPAQUE,
        EVERYTHING,
        BUFHDR="Starts to fill a string buffer, or goes on with one.",
        TMPREF="The address of a temporary, through which a helper takes or gives a value.",
    ),
    _group(
        "nothing",
        ops.OPAQUE,
        EVERYTHING,
        GCSTEP="Gives the garbage collector a turn, if one is due.",
        XBAR="No access to C memory is optimized across this point.",
        PROF="Leaves the trace if the profiler wants a sample.",
    ),
    _group("value", ops.NOTE, OBSERVABLE, USE="Keeps its operand from being removed as dead."),
    _group(
        "value_and_mode",
        ops.NOTE,
        OBSERVABLE,
        RENAME="The value is in this register from the given snapshot on.",
    ),
    _group(
        "values",
        ops.PHI,
        # An exit reads it through the stores of a sunk object, which no operand shows.
        OBSERVABLE,
        PHI="Inside the loop, the first operand stands for the second from the next iteration on.",
    ),
    _group("call", ops.OPAQUE, INSPECTS, CALLN="Calls a helper that has no effects."),
    _group(
        "call",
        ops.OPAQUE,
        EVERYTHING,
        CALLL="Calls a helper that reads memory or fills a buffer.",
        CALLA="Calls a helper that allocates.",
    ),
    _group(
        "call",
        ops.OPAQUE,
        EVERYTHING | DEMANDS,
        CALLS="Calls a helper that writes memory.",
        CALLXS="Calls a C function through the FFI.",
    ),
)

OPCODES: Final = {name: opcode for group in _GROUPS for name, opcode in group.items()}
MEANINGS: Final = {
    **{name: opcode.meaning for name, opcode in OPCODES.items()},
    "LOOP": "What is above runs once, as the first iteration. What is below repeats.",
    "SNAP": "The stack slots that a failed guard restores, up to the next snapshot. "
    "`----` is unchanged, and `|` follows the start of a frame.",
}
