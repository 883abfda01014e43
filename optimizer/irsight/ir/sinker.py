"""The limits of an engine that sinks allocations itself, and tags them in its dumps.

Such an engine works on a trace: straight code, which may end in one loop. It decides once for all
paths, forwards no more loads while it does, and never sinks an object that is stored in another.
The instructions that it hands real objects have the effect `DEMANDS`.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Final, NamedTuple

from .code import Instr
from .ops import Op
from .values import Value

CARRIED: Final = "carried"
"""A flag: the engine takes the result for one side of a phi."""


class Cause(Enum):
    """What an instruction does that keeps a value from being sunk."""

    DERIVED = auto()
    """Computes an address inside it, which is needed."""
    PAIRED = auto()
    """Is a phi, whose other side is needed."""
    USED = auto()
    STORED = auto()
    INDEXED = auto()
    """Stores into it at a place that is not constant."""
    MERGED = auto()
    """Is a phi, whose other side is not the same kind of allocation."""
    VARYING = auto()
    """Gives an object that goes round the loop a value that changes, and has no phi of its own."""
    INHERITED = auto()
    """Does the same in a trace without a loop, to an object that is still flagged as carried."""
    UNEVEN = auto()
    """Is a phi, whose sides hold different numbers of values that go round the loop."""


class Sinker(NamedTuple):
    name: str
    redoes: frozenset[Op]
    """The conversions of a phi that an exit can make itself."""
    max_search: int
    """A value that is computed in more steps than this is taken to depend on a phi."""
    describe: Callable[[Cause, Instr, Value], str]
    """A clause about the object as "it", in the terms of the engine's source language."""
