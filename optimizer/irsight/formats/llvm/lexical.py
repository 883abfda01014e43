"""Names, strings and comments: what can be known of the text without parsing it."""

import re
from typing import Final, NamedTuple

BLANKS: Final = " \t\r\n\f\v"
NAME_CHARACTER: Final = r"[-a-zA-Z$._0-9]"
NAME: Final = rf'(?:{NAME_CHARACTER}++|"[^"]*+")'
WORD_START: Final = r"(?<![-a-zA-Z$._0-9%@!#])"
WORD_END: Final = r"(?![-a-zA-Z$._0-9:])"

# A string may span lines, but a quote that is still being typed must not swallow later functions.
STRING: Final = r'"[^"\r\n]*+(?:"|(?:[\r\n](?!define )[^"\r\n]*+)*"?)'
COMMENT: Final = r";[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
COMMENTS: Final = re.compile(rf"({COMMENT})|{STRING}")
GLOBAL: Final = re.compile(rf"@{NAME}")
LABEL: Final = re.compile(rf"{NAME}:")
BLOCK_ADDRESS: Final = re.compile(rf"blockaddress\s*\(\s*(@{NAME})\s*,\s*(%{NAME})\s*\)")

_BARE: Final = re.compile(rf"(?!\d){NAME_CHARACTER}+")
_PLAINLY_QUOTED: Final = re.compile(rf'"{NAME_CHARACTER}*+[ !#-\[\]-~]++"')
"""It needs its quotes, and no escape."""
_HIDING: Final = re.compile(rf"({COMMENT}|{STRING})")
_BACKSLASH: Final = re.compile(rb"\\(?:\\|(?![0-9a-fA-F]{2}))")
"""One that stands for itself: doubled, or before anything but two hexadecimal digits."""
_UNPRINTABLE: Final = re.compile(rb"[^ !#-\[\]-~]")
_IN_LINE: Final = re.compile(r"[^\r\n]")


class Masked(NamedTuple):
    """Two views of a text, with the same offsets."""

    code: str
    """Comments are blanks."""
    skeleton: str
    """So are they here, and strings hold only zeros."""


def masked(text: str) -> Masked:
    if ";" not in text and '"' not in text and "/" not in text:
        return Masked(text, text)
    code = _HIDING.split(text)
    skeleton = code.copy()
    for index in range(1, len(code), 2):
        piece = code[index]
        if piece[0] == ";":
            code[index] = skeleton[index] = " " * len(piece)
        elif piece[0] == "/":
            is_closed = piece.endswith("*/", 2)
            blank = _IN_LINE.sub(" ", piece)
            code[index] = skeleton[index] = blank if is_closed else "/" + blank[1:]
        elif len(piece) > 1:
            skeleton[index] = '"' + "0" * (len(piece) - 2) + ('"' if piece[-1] == '"' else "0")
    return Masked("".join(code), "".join(skeleton))


def is_numbered(name: str) -> bool:
    return name[1:].isdecimal()


def canonical(name: str) -> str:
    """The one spelling of a name with a sigil: `%"\\61"` is `%a`, and `%01` is `%1`."""
    if name.startswith('"', 1):
        if _PLAINLY_QUOTED.fullmatch(name, 1):
            return name
        return name[0] + quoted(unescaped(name[2:-1]))
    if name.startswith("0", 1) and is_numbered(name):
        return name[0] + (name[1:].lstrip("0") or "0")
    return name


def unescaped(content: str) -> bytes:
    raw = _BACKSLASH.sub(rb"\\5C", content.encode("utf-8", "surrogateescape"))
    # Python's own escapes are undone in C, which matters for megabytes of binary data.
    return raw.replace(b"\\", b"\\x").decode("unicode_escape").encode("latin-1")


def quoted(name: bytes) -> str:
    """A name without its sigil, in quotes if it needs them."""
    text = _UNPRINTABLE.sub(lambda match: b"\\%02X" % match[0][0], name).decode()
    return text if _BARE.fullmatch(text) else f'"{text}"'
