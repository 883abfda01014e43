"""What a format can say. Rules ask this, and never which format it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .details import Access

if TYPE_CHECKING:
    from .sinker import Sinker
from .values import Const


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Dialect:
    """One for each format; a function may have a narrower one."""

    reassigns: bool
    """Registers may be written many times, and there are moves. Otherwise the text is SSA."""
    literals: bool = True
    """Any operand may be a constant. Otherwise only the source of a move may."""
    can_spell: Callable[[Const], bool] = lambda _: True
    """Whether a fix may write a constant that it has worked out."""
    falls_through: bool = False
    """A block without a terminator goes on into the next."""
    fused_branches: bool = False
    """A branch can compare two operands itself."""
    unsigned_tests: bool = True
    dynamic: bool = False
    """Values carry their kind, and an operand of the wrong kind is a fault."""
    poison: bool = False
    """Some results are poison, so folding may make a value more defined than it was."""
    accumulator: str | None = None
    """A register that only a move may be made to read or write."""
    shadow: str | None = None
    """How the names of registers start that no fix may read, or put a constant in."""
    must_free: bool = False
    """A leak, or a misuse of allocated memory, stops the program."""
    counts_statements: bool = False
    """A program costs as much as the statements that it runs, jumps and constants included."""
    bulk: Access | None = None
    """The unit of `fill` and `copy`, if the format has them."""
    sigil: str = ""
    """What the name of a new register starts with."""
    separator: str = "_"
    """What joins the parts of a new name."""
    sinker: Sinker | None = None
    """Set if what can be sunk is an engine's verdict, and a fix can only tag it."""
