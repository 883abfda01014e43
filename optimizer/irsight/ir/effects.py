"""What an instruction may do besides computing its results, as bits of an integer.

Rules ask about effects rather than names. Plain integers, because enum flags cost a Python call
for each test.
"""

from typing import Final

NONE: Final = 0
LOADS: Final = 1 << 0
"""Reads memory that an operand points to."""
STORES: Final = 1 << 1
"""Writes or frees memory that an operand points to."""
CAPTURES: Final = 1 << 2
"""Of one operand of a call: the pointer outlives the call."""
READS: Final = 1 << 3
"""Reads any memory that has escaped."""
WRITES: Final = 1 << 4
"""Writes any memory that has escaped."""
THROWS: Final = 1 << 5
HALTS: Final = 1 << 6
"""May never come back: it loops, exits or traps."""
EXITS: Final = 1 << 7
"""May leave the function by a side exit, which sees the operands and all escaped memory."""
OBSERVABLE: Final = 1 << 8
"""Must run where it is, as often as it does: output, control flow, volatile accesses."""
FAULTS: Final = 1 << 9
"""Is not allowed for some operands, so it may only run where it would have run anyway."""
FRESH: Final = 1 << 10
"""May give another result each time, even with the same operands and memory."""
DEMANDS: Final = 1 << 11
"""To the dialect's `Sinker`, its operands must exist even if nothing needs its result."""
DEFERRED: Final = 1 << 12
"""Is tagged as sunk: it costs nothing, and runs only in an exit that needs its object."""

ANY_ACCESS: Final = LOADS | STORES | CAPTURES
EVERYTHING: Final = LOADS | STORES | READS | WRITES | THROWS | HALTS | OBSERVABLE | FAULTS | FRESH
MUTATES: Final = STORES | WRITES
INSPECTS: Final = LOADS | READS
LEAVES: Final = THROWS | HALTS | EXITS
"""The next instruction may not be reached."""
NEEDED: Final = MUTATES | LEAVES | OBSERVABLE | DEFERRED
"""The instruction stays even if nothing uses its results."""


def through_operands(effects: int) -> int:
    """What may reach an operand's memory, of the effects on all that has escaped."""
    return (effects & READS and LOADS) | (effects & WRITES and STORES)


def on_escaped(access: int) -> int:
    """What an access through a pointer of unknown origin amounts to."""
    return (access & LOADS and READS) | (access & STORES and WRITES)
