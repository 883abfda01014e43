"""Make numbers and the user's text fit to stand in a message."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """With an escape for each character that could steer a terminal or has no glyph."""
    if text.isprintable():
        return text
    return "".join([char if char.isprintable() else _escaped(char) for char in text])


def _escaped(char: str) -> str:
    is_stray_byte = 0xDC80 <= ord(char) <= 0xDCFF
    return f"\\x{ord(char) & 0xFF:02x}" if is_stray_byte else char.encode("unicode_escape").decode()
