"""Print changed text: byte for byte to a file or pipe, and made harmless to a terminal."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from io import BytesIO
from typing import Final

from irsight.ir.sequences import in_both_orders, shared_ends
from irsight.ir.wording import printable

from .terminal import BOLD, CYAN, GREEN, RED, painter

MAX_LINE_PAIRS: Final = 1_000_000
"""`difflib` is quadratic at best, so a longer stretch without a landmark is replaced whole."""

_STYLES: Final = {"-": RED, "+": GREEN, "@": CYAN}


def print_patch(name: str, old: bytes, new: bytes) -> None:
    lines = unified_diff(name, old, new)
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(lines)
        return
    paint = painter(sys.stdout)
    for number, line in enumerate(map(_harmless, lines)):
        style = BOLD if number < 2 else _STYLES.get(line[0])
        print(paint(style, line) if style else line)


def print_text(data: bytes) -> None:
    if sys.stdout.isatty():
        sys.stdout.writelines(f"{_harmless(line)}\n" for line in BytesIO(data))
    else:
        sys.stdout.buffer.write(data)
    sys.stdout.flush()


def _harmless(line: bytes) -> str:
    text = line.decode("utf-8", "surrogateescape").removesuffix("\n").removesuffix("\r")
    return "\t".join(map(printable, text.split("\t")))


def unified_diff(name: str, old: bytes, new: bytes) -> Iterator[bytes]:
    """Lines end at a line feed alone, as they do for `patch`."""
    before, after = BytesIO(old).readlines(), BytesIO(new).readlines()
    yield b"--- %s\n" % _quoted(name)
    yield b"+++ %s\n" % _quoted(name)
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        yield b"@@ -%s +%s @@\n" % (_range(first[1], last[2]), _range(first[3], last[4]))
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from _marked(b" " if tag == "equal" else b"-", before[old_start:old_end])
            if tag != "equal":
                yield from _marked(b"+", after[new_start:new_end])


def _quoted(name: str) -> bytes:
    plain = os.fsencode(name)
    if name.isprintable() and not re.search(r'[ "\\]', name):
        return plain
    return b'"%s"' % re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], plain)


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        if line.endswith(b"\n"):
            yield mark + line
        else:
            yield from (mark + line + b"\n", b"\\ No newline at end of file\n")


class _Matcher(SequenceMatcher[bytes]):
    """Lines that occur once on each side are landmarks, and `difflib` searches only between."""

    def __init__(self, before: list[bytes], after: list[bytes]) -> None:
        super().__init__(None, before, after)
        self._before, self._after = before, after

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for old, new, size in self._matches():
            last = blocks[-1] if blocks else None
            if last and (last.a + last.size, last.b + last.size) == (old, new):
                blocks[-1] = Match(last.a, last.b, last.size + size)
            elif size:
                blocks.append(Match(old, new, size))
        return [*blocks, Match(len(self._before), len(self._after), 0)]

    def _matches(self) -> Iterator[tuple[int, int, int]]:
        before, after = self._before, self._after
        old = new = 0
        for old_end, new_end in [*_landmarks(before, after), (len(before), len(after))]:
            for a, b, size in _matches_between(before[old:old_end], after[new:new_end]):
                yield old + a, new + b, size
            yield old_end, new_end, int(old_end < len(before))
            old, new = old_end + 1, new_end + 1


def _matches_between(before: list[bytes], after: list[bytes]) -> list[tuple[int, int, int]]:
    head, tail = shared_ends(before, after)
    old_end, new_end = len(before) - tail, len(after) - tail
    middle: list[Match] = []
    if 0 < (old_end - head) * (new_end - head) <= MAX_LINE_PAIRS:
        matcher = SequenceMatcher(None, before[head:old_end], after[head:new_end])
        middle = matcher.get_matching_blocks()
    return [
        (0, 0, head),
        *((head + a, head + b, n) for a, b, n in middle),
        (old_end, new_end, tail),
    ]


def _landmarks(before: list[bytes], after: list[bytes]) -> list[tuple[int, int]]:
    """The longest run of unique lines that both sides have in one order."""
    old_counts, new_counts = Counter(before), Counter(after)
    unique = {line: n for n, line in enumerate(after) if old_counts[line] == new_counts[line] == 1}
    places = {old: unique[line] for old, line in enumerate(before) if line in unique}
    return [(old, places[old]) for old in in_both_orders(places)]
