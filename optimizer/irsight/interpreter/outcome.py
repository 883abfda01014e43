"""What bounds a run, and what comes of it."""

from typing import NamedTuple

from ..ir.text import Span
from .values import Datum


class Limits(NamedTuple):
    steps: int = 200_000_000
    """Statements run. A bulk operation also costs a step for every 16 elements."""
    depth: int = 200_000
    """Calls in progress."""
    memory: int = 32_000_000
    """Words in use by what the program can still reach. An array element is one word."""


class Profile(NamedTuple):
    """How many statements ran, in all and of each kind. Labels and fall-throughs are none."""

    instructions: int = 0
    moves: int = 0
    loads: int = 0
    stores: int = 0
    allocations: int = 0
    """A sunk object counts when it is built."""


class Stop(NamedTuple):
    """Why a run ended early: a fault, an uncaught throw or a limit."""

    message: str
    function: str | None = None
    """None if the run could not start."""
    span: Span | None = None
    """Within the text of that function."""


class Outcome(NamedTuple):
    result: Datum
    profile: Profile
    stop: Stop | None = None
