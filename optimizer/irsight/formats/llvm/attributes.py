"""Attributes, and what they promise of a call or a pointer."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from ...ir.effects import ANY_ACCESS, CAPTURES, LOADS, STORES

type Attributes = Mapping[str, str]
"""The argument of each attribute, without brackets; empty if it has none."""

_PARTS: Final = re.compile(r'("[^"]*"|#?\w+)\s*(?:\((.*)\)|=?\s*(.*))', re.DOTALL)
_BOTH: Final = LOADS | STORES
_ACCESSES: Final = {"none": 0, "read": LOADS, "write": STORES}
_LIMITS: Final = {"readnone": 0, "readonly": LOADS, "writeonly": STORES}


class Memory(NamedTuple):
    """How a function may touch each kind of memory: LOADS, STORES or both."""

    arguments: int = _BOTH
    hidden: int = _BOTH
    other: int = _BOTH

    def within(self, limit: Memory) -> Memory:
        return Memory(*(a & b for a, b in zip(self, limit, strict=True)))


_UNLIMITED: Final = Memory()
_PLACES: Final = {
    "argmemonly": Memory(hidden=0, other=0),
    "inaccessiblememonly": Memory(arguments=0, other=0),
    "inaccessiblemem_or_argmemonly": Memory(other=0),
    **{word: Memory(how, how, how) for word, how in _LIMITS.items()},
}


@lru_cache
def split_attribute(text: str) -> tuple[str, str]:
    found = _PARTS.match(text)
    return (found[1], (found[2] or found[3] or "").strip()) if found else (text, "")


def number(attributes: Attributes, name: str, default: int = 0) -> int:
    text = attributes.get(name, "")
    return int(text) if text.isdecimal() and len(text) <= 20 else default


def memory_of(*promises: Attributes) -> Memory:
    """What keeps all of them."""
    memory = _UNLIMITED
    for attributes in filter(None, promises):
        if "memory" in attributes:
            memory = memory.within(_stated_memory(attributes["memory"]))
        for word in _PLACES.keys() & attributes.keys():
            memory = memory.within(_PLACES[word])
    return memory


@lru_cache
def _stated_memory(text: str) -> Memory:
    places = {}
    for item in text.split(","):
        place, _, access = item.rpartition(":")
        places[place.strip()] = _ACCESSES.get(access.strip(), _BOTH)
    other = default = places.pop("", 0)
    arguments, hidden = places.pop("argmem", default), places.pop("inaccessiblemem", default)
    for place, how in places.items():
        other |= 0 if place.startswith("target_mem") else how
        hidden |= 0 if place == "errnomem" else how
    return Memory(arguments, hidden, other)


def access_of(attributes: Attributes) -> int:
    """What a callee may do with a pointer that it takes with these attributes."""
    access = ANY_ACCESS
    for word in _LIMITS.keys() & attributes.keys():
        access &= _LIMITS[word] | CAPTURES
    if "nocapture" in attributes or attributes.get("captures") == "none":
        access &= ~CAPTURES
    return access
