"""Find the traces of a dump, and cut the lines of their IR into margin and code.

    ---- TRACE 2 start 1/1 app.lua:3              heading, then any bytecode
    ---- TRACE 2 IR
    ....              SNAP   #1   [ ---- 0002 ]   snapshot
    0002  {sink}+ tab TNEW   #3    #0             reference, register, flags and code
    ---- TRACE 2 stop -> loop                     after any machine code

A trace's chunk runs up to the next one, so it includes what the program printed after it.
"""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from ...ir.text import Span, line_start
from ..base import Chunk

HEADLESS: Final = "TRACE"

_BLANKS: Final = r"[^\S\r\n]*+"
_REST: Final = r"[^\r\n]*+"
_COLOUR: Final = r"\x1b\[[0-9;]*+m"

COLOUR: Final = re.compile(_COLOUR)
COMMENT: Final = re.compile(rf'"[^\r\n]{{0,80}}?"(?![^\s~|):\x1b])|((?<!\S);{_REST})')
"""A string is at most 20 bytes, each of which may be written as an escape."""

LINE: Final = re.compile(
    rf"""
    (?!\Z){_BLANKS}
    (?P<statement>
      (?:
        (?P<reference>\d{{4,5}}+)(?!\S){_BLANKS}
        (?P<register>
          \{{(?:sink|\d++)(?=\}}) | \[[0-9a-f]++\] | [a-z]\w*+(?=[\ \t>+]++[a-z\x1b])
        )?+
        {_BLANKS} (?P<flag>[>}}]?+) {_BLANKS} (?P<carried>\+?+) {_BLANKS}
      | (?P<dots>\.{{4}}){_BLANKS}(?=SNAP)
      )?+
      (?P<code>{_REST})
    )
    (?:\r\n?|\n|\Z)
    """,
    re.VERBOSE,
)
"""Matches any line."""

_HEADING: Final = re.compile(
    rf"""
    ----\ (?P<title>TRACE\ (?P<number>\d++))
    \ (?P<event>start|IR|snapshots|mcode|stop|abort|exit)\b
    (?:(?<=start)\ (?P<parent>\d++)/|\ ->\ (?P<link>(?P<target>\d++)?[\w\ -]*+))?
    {_REST}
    """,
    re.VERBOSE,
)
_QUOTING: Final = re.compile(rf'{_BLANKS}(?:\d{{4}}|\.{{4}}) [^"]*+"')
_SNAPSHOT: Final = re.compile(rf"SNAP{_BLANKS}#")
LOOKS_LIKE_CODE: Final = re.compile(
    rf"[ >}}+](?:{_COLOUR})?[a-z][a-z0-9]{{1,2}} ?(?:{_COLOUR})? [A-Z]{{2,6}} |SNAP{_BLANKS}#"
)
# The source of a short chunk is its name, and is printed with its line ends.
_CHUNK_NAME: Final = re.compile(r'(?<![^\s|(m])"(?:(?![\r\n](?:\d{4}|\.{4}) )[^"]){1,40}+":\d')
_LINE_ENDS: Final = str.maketrans("\r\n", "  ")


class Sections(NamedTuple):
    """The parts of a chunk."""

    first: re.Match[str] | None
    """Its first heading."""
    body: Span | None
    """The lines of IR."""
    after: re.Match[str] | None
    """The heading at which the IR ends."""
    last: re.Match[str] | None
    """The heading that says `stop` or `abort`."""

    @property
    def is_aborted(self) -> bool:
        return self.last is not None and self.last["event"] == "abort"

    @property
    def name(self) -> str:
        """The number of an aborted trace is used again."""
        return (self.first["title"] if self.first else HEADLESS) + " (aborted)" * self.is_aborted

    def is_html(self, text: str) -> bool:
        return self.body is not None and text.find('<span class="irt_', *self.body) >= 0

    def shortcoming(self, text: str) -> str | None:
        """What is wrong with the way in which the dump was made."""
        if self.is_aborted:
            return None
        if self.body is None:
            return "has no IR and no snapshots" if self.last else None
        if self.is_html(text):
            return "is HTML"
        return None if _SNAPSHOT.search(text, *self.body) else "has no snapshots"


def split(text: str) -> list[Chunk]:
    starts, latest = [0], None
    for heading in _headings(text):
        event = heading["event"]
        if event == "start" or (event == "IR" and latest != "start"):
            starts.append(line_start(text, heading.start()))
        latest = latest if event == "exit" else event
    pieces = (text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
    return [_chunk(piece, is_alone=len(starts) == 1) for piece in pieces if piece]


def _chunk(text: str, *, is_alone: bool) -> Chunk:
    """The interface lets the module pick one of the chunks that fall short."""
    sections = sections_of(text)
    is_foreign = is_alone and not (sections.first or sections.body or text.isspace())
    interface = text if is_foreign or sections.shortcoming(text) else ""
    return Chunk(text, sections.name if sections.body else None, interface)


def sections_of(text: str) -> Sections:
    headings = [heading for heading in _headings(text) if heading["event"] != "exit"]
    first = next((h for h in headings if h["event"] in ("start", "IR")), None)
    last = next((h for h in headings if h["event"] in ("stop", "abort")), None)
    start = next((h.end() for h in headings if h["event"] == "IR"), None)
    if first is None and any(map(_is_code, LINE.finditer(text))):
        start = 0
    if start is None:
        return Sections(first, None, None, last)
    after = next((heading for heading in headings if heading.start() >= start), None)
    return Sections(first, Span(start, after.start() if after else len(text)), after, last)


def body_lines(text: str, body: Span) -> Iterator[re.Match[str]]:
    if '":' in text:
        text = _CHUNK_NAME.sub(lambda name: name[0].translate(_LINE_ENDS), text)
    return LINE.finditer(text, *body)


def without_comment(code: str) -> str:
    if ";" in code:
        code = next((code[: m.start()] for m in COMMENT.finditer(code) if m.lastindex), code)
    return code.rstrip()


def coloured_span(code: str, span: Span, base: int) -> Span:
    """Where a span of `code` without its colours lies, if `code` starts at `base`."""
    start, end = span
    for colour in COLOUR.finditer(code) if "\x1b" in code else ():
        end += len(colour[0]) * (colour.start() < end or colour.start() <= start)
        start += len(colour[0]) * (colour.start() <= start)
    return Span(base + start, base + end)


def _is_code(line: re.Match[str]) -> bool:
    return bool((line["reference"] or line["dots"]) and LOOKS_LIKE_CODE.search(line[0]))


def _headings(text: str) -> Iterator[re.Match[str]]:
    """The program's own output may stand before one on its line."""
    done = 0
    for heading in _HEADING.finditer(text):
        start = heading.start()
        first = max(done, text.rfind("\n", done, start) + 1, text.rfind("\r", done, start) + 1)
        if first == start or not _QUOTING.match(text, first, start):
            yield heading
        done = heading.end()
