"""Collect garbage at moments when nobody waits.

The IR is full of cycles, and nearly all of it dies with the analysis of its function. Collected
just then, it never reaches the old generation, whose collection walks every open document.
"""

import gc
import sys
from typing import Final

YOUNG_OBJECTS: Final = 10_000
SAFETY_NET: Final = 2_000_000
"""Python itself collects only if a single step allocates this many objects."""
IDLE_GROWTH: Final = 100_000
BUSY_GROWTH: Final = 1_500_000
"""In memory blocks since the last full collection: what is worth one, and what demands one."""


class Collector:
    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(SAFETY_NET)
        self._blocks = sys.getallocatedblocks()

    def between_functions(self) -> None:
        if gc.get_count()[0] > YOUNG_OBJECTS:
            gc.collect(0)
            self._collect_after(max(BUSY_GROWTH, self._blocks // 2))

    def when_idle(self) -> None:
        self._collect_after(IDLE_GROWTH)

    def _collect_after(self, growth: int) -> None:
        if sys.getallocatedblocks() > self._blocks + growth:
            gc.collect()
            self._blocks = sys.getallocatedblocks()
