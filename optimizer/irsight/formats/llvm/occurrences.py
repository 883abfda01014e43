"""Find names and opcodes by their neighbours alone, so that half-typed text works too."""

import re
from collections.abc import Iterator, Mapping
from typing import Final

from ...ir.text import Span, line_end, line_start
from ..base import Chunk, Kind, Occurrence
from .chunks import outline
from .computations import BINARY
from .lexical import NAME, WORD_START, canonical, is_numbered, masked, quoted, unescaped
from .opcodes import OPCODES

_TOKEN: Final = re.compile(
    rf"(?P<name>[%@]{NAME}|[!#]\d+)|(?P<label>{WORD_START}{NAME}:)"
    rf"|(?P<comdat>\${NAME})|[-\w$.]++|[!#$][-\w$.]*+|\S"
)
_BEFORE_TYPE: Final = frozenset(
    {
        "(",
        ",",
        "{",
        "[",
        "x",
        "to",
        "alloca",
        "load",
        "atomic",
        "volatile",
        "inalloca",
        "swifterror",
    }
    | {"getelementptr", "inbounds", "nuw", "nusw", "phi", "landingpad"}
)
"""A `%` name after one of these is a type, unless it is a second operand or in a phi's entry."""
_AFTER_TYPE: Final = frozenset(
    {"*", "{", "<", "null", "undef", "poison", "zeroinitializer", "addrspace"}
)
_NOTABLE: Final = frozenset({"(", ")", "define", "declare", *OPCODES})
_PAIRED: Final = frozenset({"icmp", "fcmp", *BINARY})
_LOCAL_DEFINITION: Final = re.compile(rf"(%{NAME})\s*+=|[\r\n{{][ \t]*+({NAME}):")
_NEW_NAME: Final = re.compile(r'"[^"]+"|[^"\s]+')
_KINDS: Final = {"!": Kind.METADATA, "#": Kind.ATTRIBUTES}


class Scanner:
    def __init__(self, chunk: Chunk, definitions: Mapping[str, str]) -> None:
        self.chunk = chunk
        self._definitions = definitions
        self._code, self._skeleton = masked(chunk.text)
        is_function = chunk.name is not None
        self._body = outline(self._skeleton, 0).header_end if is_function else len(chunk.text)

    def everything(self) -> Iterator[Occurrence]:
        return self._between(0, len(self._code))

    def on_line(self, offset: int) -> list[Occurrence]:
        """From the definition above to the one below, since no state is carried past one."""
        skeleton, body = self._skeleton, self._body
        above = skeleton.rfind("=", body, line_start(skeleton, offset))
        below = skeleton.find("=", line_end(skeleton, max(offset, body)))
        return list(self._between(line_start(skeleton, max(above, 0)), below + 1 or len(skeleton)))

    def local_definitions(self) -> list[Occurrence]:
        code, body = self._code, self._body
        found = [o for o in self._between(0, body) if o.kind is Kind.REGISTER]
        for match in _LOCAL_DEFINITION.finditer(self._skeleton, body):
            start, end = match.span(match.lastindex or 0)
            kind, sigil = (Kind.REGISTER, "") if match[1] else (Kind.LABEL, "%")
            name = canonical(sigil + code[start:end])
            found.append(Occurrence(kind, name, Span(start, end), defines=True))
        return found

    def _between(self, first: int, last: int) -> Iterator[Occurrence]:
        chunk, code, skeleton, body = self.chunk, self._code, self._skeleton, self._body
        definitions, tokens = self._definitions, list(_TOKEN.finditer(skeleton, first, last))
        texts = [code[token.start() : token.end()] for token in tokens] + [""] * 4
        depth, opcode, is_declaring = 0, "", False
        for index, token in enumerate(tokens):
            text = texts[index]
            if token.lastgroup is None and text not in _NOTABLE:
                continue
            span, before, after = Span._make(token.span()), texts[index - 1], texts[index + 1]
            if token.lastgroup is None:
                depth = max(depth + (text == "(") - (text == ")"), 0)
                is_declaring = is_declaring or text in ("define", "declare")
                if text in OPCODES and before != "atomicrmw":
                    opcode = text if depth == 0 else opcode
                    yield Occurrence(Kind.OPCODE, text, span)
            elif token.lastgroup == "label":
                if span.start > body and (depth == 0 or skeleton[span.start - 1] in "\r\n"):
                    depth, span = 0, Span(span.start, span.end - 1)
                    yield Occurrence(Kind.LABEL, canonical("%" + text[:-1]), span, True)
            elif token.lastgroup == "comdat":
                # A bare `comdat` means the one named like its global, so both are renamed at once.
                yield Occurrence(Kind.GLOBAL, canonical("@" + text[1:]), span)
            elif text[0] == "@":
                name = canonical(text)
                definition = definitions.get(name)
                is_function = after == "(" if definition is None else not definition.startswith("@")
                kind = Kind.FUNCTION if is_function else Kind.GLOBAL
                yield Occurrence(kind, name, span, is_declaring or after == "=")
                is_declaring = False
            elif text[0] != "%":
                yield Occurrence(_KINDS[text[0]], canonical(text), span, after == "=")
            elif texts[index - 4] == "blockaddress":
                owner = canonical(texts[index - 2])
                yield Occurrence(
                    Kind.LABEL, canonical(text), span, owner=None if owner == chunk.name else owner
                )
            elif span.start < body:
                if depth == 1 and after in (",", ")") and before not in ("(", ",", "{", "x"):
                    if chunk.name is not None:
                        yield Occurrence(Kind.REGISTER, canonical(text), span, True)
                else:
                    yield Occurrence(Kind.TYPE, canonical(text), span, after == "=")
            elif after == "=":
                depth = 0
                yield Occurrence(Kind.REGISTER, canonical(text), span, True)
            else:
                name = canonical(text)
                yield Occurrence(
                    _local_kind(texts, index, opcode, depth, name in definitions), name, span
                )


def _local_kind(texts: list[str], index: int, opcode: str, depth: int, may_be_type: bool) -> Kind:
    before, after = texts[index - 1], texts[index + 1]
    if before == "label" or (opcode == "phi" and (before, after) == (",", "]")):
        return Kind.LABEL
    if not may_be_type:
        return Kind.REGISTER
    precedes_value = after[:1] in ("%", "@") and texts[index + 2] != "="
    if precedes_value or after in _AFTER_TYPE:
        return Kind.TYPE
    if before == "[" or (before == "," and opcode in _PAIRED and depth == 0):
        return Kind.REGISTER
    is_result = after == "(" and (
        before.isalpha() and before not in ("void", "ptr", "float", "double")
    )
    return Kind.TYPE if before in _BEFORE_TYPE or is_result else Kind.REGISTER


def respell(occurrence: Occurrence, written: str, new_name: str) -> str | None:
    sigil = occurrence.name[0]
    bare = new_name.removeprefix(sigil)
    if occurrence.kind in _KINDS.values():
        return sigil + bare if bare.isascii() and bare.isdecimal() else None
    # A number would have to fit the order of all others.
    if occurrence.kind is Kind.OPCODE or is_numbered(sigil + bare) or not _NEW_NAME.fullmatch(bare):
        return None
    if bare[0] in "%@!#" or any(n.startswith("@llvm.") for n in (occurrence.name, sigil + bare)):
        return None
    name = quoted(unescaped(bare.strip('"')))
    if occurrence.kind is Kind.GLOBAL:
        sigil = written[0]
    return sigil + name if written.startswith(sigil) else name
