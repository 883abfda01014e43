"""The state of one run that instructions act on, and its limits."""

from collections.abc import Callable, Iterable
from typing import Final

from ..ir.code import Instr
from ..ir.values import Const
from .conventions import Conventions
from .outcome import Limits
from .values import Allocation, Array, Datum, FaultError, Object, Registers

type Debugger = Callable[[dict[str, Datum]], None]
"""Is shown the locals by name, without sigils, and may change them in place."""

# Roughly what CPython spends, in words.
OVERHEAD: Final = 24
WORDS_PER_ENTRY: Final = 4
ELEMENTS_PER_STEP: Final = 16


class Runtime:
    def __init__(
        self,
        output: Callable[[str], object],
        limits: Limits,
        conventions: Conventions,
        debugger: Debugger | None,
        stack: Callable[[], Iterable[Registers]],
    ) -> None:
        self.output = output
        self.limits = limits
        self.conventions = conventions
        self.debugger = debugger
        self.steps_left = limits.steps
        self.sunk_objects_built = 0
        self.unfreed: dict[Allocation, Instr] = {}
        """With the instruction that made each."""
        self._stack = stack
        self._globals: dict[str, Object] = {}
        self._words_left = limits.memory

    def value_of(self, const: Const) -> Datum:
        """A global is an object of one field, so loads and stores need not tell them apart."""
        if const.region is None:
            return self.conventions.constant(const)
        return self._globals.setdefault(const.name, Object(const.name, {}))

    def charge_elements(self, count: int) -> None:
        self.steps_left -= count // ELEMENTS_PER_STEP

    def reserve(self, words: int) -> None:
        """Garbage is not noticed until the limit seems reached; then what is left is measured."""
        self._words_left -= words
        if self._words_left >= 0:
            return
        limit = self.limits.memory
        left = limit - words - self._words_in_use()
        if left < 0:
            raise FaultError(f"the program needs more than the limit of {limit:,} words of memory")
        # Close to the limit, measuring at every allocation would take for ever.
        self._words_left = max(left, limit // 8)

    def _words_in_use(self) -> int:
        frames = list(self._stack())
        words = sum(OVERHEAD + WORDS_PER_ENTRY * len(registers) for registers in frames)
        words += sum(OVERHEAD + len(allocation.items) for allocation in self.unfreed)
        holders: list[Iterable[Datum]] = [self._globals.values(), *(r.values() for r in frames)]
        seen: set[Object | Array] = set()
        while holders:
            for value in holders.pop():
                if type(value) is Object and value not in seen:
                    words += OVERHEAD + WORDS_PER_ENTRY * len(value.fields)
                    holders.append(value.fields.values())
                    seen.add(value)
                elif type(value) is Array and value not in seen:
                    words += OVERHEAD + len(value.items)
                    holders.append(value.items)
                    seen.add(value)
        return words
