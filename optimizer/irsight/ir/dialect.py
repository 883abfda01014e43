"""What a format can say. Rules ask this, and never which format it is."""

from dataclasses import dataclass

from .details import Access


@dataclass(frozen=True, slots=True)
class Dialect:
    reassigns: bool
    """Registers may be written many times, and there are moves. Otherwise the text is SSA."""
    literals: bool = True
    """Any operand may be a constant. Otherwise only the source of a move may."""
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
    bulk: Access | None = None
    """The unit of `fill` and `copy`, if the format has them."""
    sigil: str = ""
    """What the name of a new register starts with."""
    separator: str = "_"
    """What joins the parts of a new name."""
