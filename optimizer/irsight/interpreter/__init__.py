"""Run the core IR. Nothing here does I/O: output goes to a callback, and faults are returned."""

from .bril import BrilConventions
from .conventions import Conventions
from .machine import run
from .outcome import Limits, Outcome, Profile, Stop

__all__ = ["BrilConventions", "Conventions", "Limits", "Outcome", "Profile", "Stop", "run"]
