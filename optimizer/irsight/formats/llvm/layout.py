"""What `target datalayout` says."""

import re
from typing import Final

from ...ir.types import POINTER, Type

_DEFAULTS: Final = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-a:0"
_NOMINAL: Final = "i64:64"
_SPECIFICATION: Final = re.compile(r"([pifvaAPG])(\d{0,9})((?::\d{1,9})*)")


class Layout:
    """Without a text, that of x86-64 stands in, and nothing is certain."""

    def __init__(self, text: str) -> None:
        self.is_stated = bool(text)
        parts = f"{_DEFAULTS}-{text or _NOMINAL}".split("-")
        self._pointers: dict[int, tuple[int, int, int]] = {}
        self._aligns: dict[str, dict[int, int]] = {kind: {} for kind in "ifva"}
        self._spaces = {"A": 0, "P": 0, "G": 0}
        for found in filter(None, map(_SPECIFICATION.fullmatch, parts)):
            kind, number = found[1], int(found[2] or 0)
            values = [max(int(bits) // 8, 1) for bits in found[3].split(":")[1:]]
            if kind in self._spaces:
                self._spaces[kind] = number
            elif kind == "p" and len(values) >= 2:
                self._pointers[number] = values[0], values[1], values[3 if len(values) > 3 else 0]
            elif kind != "p" and values:
                self._aligns[kind][number] = values[0]
        self.struct_align = self._aligns["a"][0]
        self.program_space = self._spaces["P"]
        self.plain_pointer = Type(POINTER, "ptr")
        """One for all modules with this layout. `Types` fills it in."""

    def pointer(self, space: int) -> tuple[int, int, int]:
        """Size, alignment and size of an index, in bytes."""
        return self._pointers.get(space, self._pointers[0])

    def space(self, text: str) -> int:
        """The number in `addrspace(...)`, which may be one of the layout's letters."""
        found = re.search(r'\(\s*(?:(\d{1,9})|"([APG])")', text)
        return 0 if found is None else int(found[1]) if found[1] else self._spaces[found[2]]

    def align(self, kind: str, bits: int) -> tuple[int, bool]:
        """Of an integer, float or vector: `i`, `f` or `v`. And whether it is certain."""
        stated = self._aligns[kind]
        if bits in stated:
            return stated[bits], self.is_stated
        if kind != "i":
            return 1 << max((bits + 7) // 8 - 1, 0).bit_length(), self.is_stated
        if wider := [width for width in stated if width > bits]:
            return stated[min(wider)], self.is_stated
        # From 18, LLVM adds `i128:128` to the layouts of some targets as it reads them.
        return (stated[max(stated)], True) if max(stated) >= 128 else (16, False)
