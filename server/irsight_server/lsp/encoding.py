"""JSON that is made once and sent many times.

What is derived from a part is kept as text with a hole for each line number. When an edit above
moves the part, filling in the holes is all that it costs.
"""

import json
import re
from collections.abc import Callable, Iterable
from secrets import token_hex
from typing import Any, Final, NamedTuple

from irsight.engine.parts import Part
from irsight.ir.text import Span

from .positions import Positions

type Json = dict[str, Any]

_MARK: Final = token_hex(8)
_MARKED: Final = re.compile(rf'"{_MARK}(\d+)"')


class Encoded:
    """A value that is JSON already."""

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def array(cls, pieces: Iterable[str]) -> Encoded:
        """Each piece is any number of items, joined by commas."""
        return cls(f"[{','.join(filter(None, pieces))}]")


def encode(value: object, simplify: Callable[[Any], object] | None = None) -> str:
    """`simplify` turns other objects into something that JSON can hold."""
    ready: list[str] = []

    def stand_in(other: object) -> object:
        if isinstance(other, Encoded):
            ready.append(other.text)
            return f"{_MARK}{len(ready) - 1}"
        assert simplify is not None
        return simplify(other)

    text = json.dumps(value, default=stand_in, separators=(",", ":"))
    return _MARKED.sub(lambda mark: ready[int(mark[1])], text) if ready else text


class Template(NamedTuple):
    text: str
    """For the `%` operator."""
    lines: tuple[int, ...]
    """Counted from the start of the part."""

    def at(self, first_line: int) -> str:
        return self.text % tuple([first_line + line for line in self.lines])

    @classmethod
    def joining(cls, templates: list[Template]) -> Template:
        lines = [line for template in templates for line in template.lines]
        return cls(",".join([template.text for template in templates]), tuple(lines))


class Draft:
    """Makes the pieces of a template. They must be asked for in the order in which they stand."""

    def __init__(self, positions: Positions, part: Part) -> None:
        self._locate = positions.locator(part)
        self._lines: list[int] = []

    def line(self, line: int) -> str:
        self._lines.append(line)
        return "%d"

    def position(self, offset: int) -> str:
        line, column = self._locate(offset)
        self._lines.append(line)
        return f'{{"line":%d,"character":{column}}}'

    def range(self, span: Span) -> str:
        return f'{{"start":{self.position(span.start)},"end":{self.position(span.end)}}}'

    @staticmethod
    def string(text: str) -> str:
        return json.dumps(text).replace("%", "%%")

    def finish(self, text: str) -> Template:
        lines, self._lines = self._lines, []
        return Template(text, tuple(lines))
