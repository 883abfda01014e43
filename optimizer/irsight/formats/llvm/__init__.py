"""Textual LLVM IR."""

import re
from collections.abc import Sequence
from typing import Final

from ...ir.text import TextEdit
from ..base import Chunk, Format, Module, Occurrence
from .chunks import split
from .lexical import COMMENTS
from .module import LlvmModule
from .opcodes import OPCODES

_FLEX: Final = re.compile(r"^%(?:%[ \t]*$|%\r|\{|top\s*\{|option\s+[a-z0-9])", re.MULTILINE)


class Llvm(Format):
    name = "llvm"
    line_comment = ";"
    comment_pattern = COMMENTS
    opcodes = OPCODES
    is_ssa = True

    def split(self, text: str) -> list[Chunk]:
        return split(text)

    def module(self, chunks: Sequence[Chunk]) -> Module:
        return LlvmModule(self, chunks)

    def tidy(self, chunk: Chunk) -> list[TextEdit]:
        from .tidy import tidy  # Like `respell`, only an editor pays for this import.

        return tidy(chunk)

    def respell(self, occurrence: Occurrence, written: str, new_name: str) -> str | None:
        from .occurrences import respell

        return respell(occurrence, written, new_name)

    def declines(self, text: str) -> bool:
        # Every flex source has a `%%` line, and looking for that is quick.
        return "%%" in text and _FLEX.search(text) is not None


FORMAT: Final = Llvm()
