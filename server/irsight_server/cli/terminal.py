"""Colour, complaints and the progress bar."""

import os
import sys
from collections.abc import Callable
from io import TextIOWrapper
from time import monotonic
from typing import Final, TextIO

from irsight.ir.wording import printable

type Paint = Callable[[str, str], str]
"""Gives a text in a style."""

BOLD: Final = "1"
RED: Final = "31"
GREEN: Final = "32"
YELLOW: Final = "33"
BLUE: Final = "34"
CYAN: Final = "36"

QUIET_SECONDS: Final = 0.5
"""A run that is over by then never shows a bar."""
FRAME_SECONDS: Final = 0.1
BAR_WIDTH: Final = 24
_ERASE_LINE: Final = "\r\x1b[K"


def prepare_streams() -> None:
    """A character that the terminal's encoding lacks is printed as an escape."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def painter(stream: TextIO) -> Paint:
    wanted = os.environ.get("FORCE_COLOR") or _obeys_escapes(stream)
    if wanted and not os.environ.get("NO_COLOR"):
        return lambda style, text: f"\x1b[{style}m{text}\x1b[0m"
    return lambda _, text: text


def complain(message: str, details: str = "") -> None:
    _say(RED, "error", message)
    for line in details.splitlines():
        print(f"  {printable(line)}", file=sys.stderr, flush=True)


def remark(message: str) -> None:
    _say(CYAN, "note", message)


def _say(colour: str, kind: str, message: str) -> None:
    label = painter(sys.stderr)(f"{BOLD};{colour}", f"{kind}:")
    print(f"irsight: {label} {printable(message)}", file=sys.stderr, flush=True)


def _obeys_escapes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Progress:
    """One line of standard error, if that is a terminal. Leaving the `with` erases it."""

    def __init__(self, *, hidden: bool = False) -> None:
        self._is_wanted = not hidden and _obeys_escapes(sys.stderr)
        self._is_drawn = False
        self._next_frame = monotonic() + QUIET_SECONDS
        self.begin("", 1)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_drawn:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    def begin(self, label: str, total: int) -> None:
        self._label, self._total, self._done = printable(label), max(total, 1), 0

    def advance(self, weight: int) -> None:
        self._done += weight
        if self._is_wanted and monotonic() >= self._next_frame:
            self._draw()

    def _draw(self) -> None:
        share = min(self._done / self._total, 1)
        line = f"[{'=' * round(share * BAR_WIDTH):{BAR_WIDTH}}] {share:4.0%} {self._label}"
        # A line that wraps could not be erased.
        width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
        self._is_drawn, self._next_frame = True, monotonic() + FRAME_SECONDS
        print(_ERASE_LINE + line[:width], end="", file=sys.stderr, flush=True)
