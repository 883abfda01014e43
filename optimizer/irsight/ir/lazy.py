"""Attributes that are computed on first use.

`functools.cached_property` will not do: it keeps its value in a `__dict__`, which the classes that
mypyc compiles do not have, so there it computes the value at every use.
"""

from collections.abc import Callable
from typing import Any


class Lazy:
    """The base of each class that has `lazy` attributes."""

    def __init__(self) -> None:
        self.computed: dict[object, Any] = {}


class lazy[Owner: Lazy, T]:  # noqa: N801
    def __init__(self, compute: Callable[[Owner], T]) -> None:
        self._compute = compute

    def __get__(self, owner: Owner, _: object) -> T:
        computed = owner.computed
        if self not in computed:
            computed[self] = self._compute(owner)
        value: T = computed[self]
        return value
