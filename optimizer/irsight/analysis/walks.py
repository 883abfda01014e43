"""A walk over every path from one instruction, which goes on from what earlier ones have learnt.

Blocks are taken in order, so the walk notices where all its paths have met again. What lies beyond
such a place is the same for any walk about the same location that gets there.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Final

MAX_STEPS: Final = 400
"""Blocks and memory instructions that one walk may pass."""
MAX_CARRIED: Final = 8
"""A longer list of finds is shortened before a walk takes it over."""

type Stop = tuple[int, int, int]
"""Where a walk goes on, and in which state. The least comes first."""


class Walk[Find]:
    def __init__(
        self,
        start: Stop,
        beyond: dict[Stop, list[Find] | None],
        shortened: Callable[[list[Find]], list[Find] | None],
    ) -> None:
        """`beyond` is shared with other walks, and holds None for a place from which they fail."""
        self.found: list[Find] = []
        self._beyond, self._shortened = beyond, shortened
        self._pending = [start]
        self._has_failed = False
        self._stage = -1
        """How often all paths have met."""
        self._stages: dict[Stop, int] = {}
        self._meetings: list[tuple[int, Stop, int]] = []
        """Each with its stage, and the number of finds before it."""

    def next_stop(self) -> Stop | None:
        if not self._pending:
            return None
        stop = heappop(self._pending)
        if self._pending:
            return stop
        self._stage += 1
        if not self._stage:
            return stop
        if stop in self._beyond:
            self._take_over(stop)
            return None
        self._stages[stop] = self._stage
        self._meetings.append((self._stage, stop, len(self.found)))
        return stop

    def go_to(self, stop: Stop) -> None:
        stage = self._stages.get(stop)
        if stage is None:
            self._stages[stop] = self._stage
            heappush(self._pending, stop)
            return
        # Round a loop, what was found before a meeting lies beyond it as well.
        while self._meetings and self._meetings[-1][0] > stage:
            self._meetings.pop()

    def finish(self, *, failed: bool = False) -> list[Find] | None:
        failed = failed or self._has_failed
        for _, stop, earlier in self._meetings:
            self._beyond[stop] = None if failed else self.found[earlier:]
        return None if failed else self.found

    def _take_over(self, stop: Stop) -> None:
        rest = self._beyond[stop]
        if rest is not None and len(rest) > MAX_CARRIED:
            rest = self._beyond[stop] = self._shortened(rest)
        self._has_failed = rest is None
        self.found += rest or ()
