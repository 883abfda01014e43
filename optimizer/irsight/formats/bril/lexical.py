"""The tokens of Bril, for whatever must work without parsing."""

import re
from typing import Final

NAME: Final = r"[A-Za-z_%][A-Za-z0-9_%.]*+"
NUMBER: Final = r"[+-]?\.?[0-9](?:[eE][+-]|[A-Za-z0-9_.])*+"
CHARACTER: Final = r"'(?:\\[0abtnvfr]|[^\r\n])'"
STRING: Final = r'"[^"\r\n]*+"'
QUOTED: Final = f"{CHARACTER}|{STRING}"

COMMENT: Final = re.compile(rf"(#[^\r\n]*)|{QUOTED}")
TOKEN: Final = re.compile(rf"[@.]?{NAME}|{NUMBER}|{QUOTED}|\S")
is_name: Final = re.compile(NAME).fullmatch


def without_comments(text: str) -> str:
    """Blanks take their place, so every offset stays."""
    if "#" not in text:
        return text
    return COMMENT.sub(lambda found: " " * len(found[1]) if found[1] else found[0], text)
