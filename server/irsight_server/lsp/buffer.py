"""One document as the editor holds it, with the settings that govern it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Final

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from irsight.engine.document import LONG_CHUNK, Document
from irsight.engine.parts import Part
from irsight.formats.base import Format
from irsight.insight.names import Names
from irsight.insight.readings import Readings
from irsight.ir.text import BOM, LINE, narrowed

from ..policy import NO_RULES, SILENCE, policy_for
from ..settings import Settings
from .client import Preferences
from .ledger import Ledger
from .positions import Position, Positions, column_in

SMALL: Final = 20_000
"""In characters. Work on less text is done at once and whole, since nobody would wait for it."""
MANY_CHANGES: Final = 50
"""With more in one message, as after a fix-all, the text is split only once, after the last."""

_revisions: Final = count(1)

type Change = types.TextDocumentContentChangePartial | types.TextDocumentContentChangeWholeDocument


class Buffer:
    def __init__(
        self, uri: str, path: Path | None, format_: Format, text: str, encoding: str
    ) -> None:
        self.uri = uri
        self.path = path
        self.document = Document(format_, text.removeprefix(BOM), NO_RULES)
        self.parts = self.document.parts
        self.positions = Positions(self.parts, encoding)
        self.positions.has_bom = text.startswith(BOM)
        self.names = Names(self.document)
        self.readings = Readings(self.document)
        self.errors, self.advice = Ledger(self.parts), Ledger(self.parts)
        """As of the last `enter_changes`."""
        self.version: int | None = None
        """The client's; None for a file that it has not opened."""
        self.revision = next(_revisions)
        """Ours. It is never used twice, and changes with the policy too."""
        self.focus = 0
        """The offset at which the user works."""
        self.is_opening = False
        """Its first analysis is under way."""
        self.settings = Settings()
        self.preferences = Preferences()
        self.policy = SILENCE
        self._marks = self.document.marks

    @property
    def is_small(self) -> bool:
        return len(self.parts) <= SMALL

    @property
    def max_diagnostics(self) -> int:
        return self.preferences.max_diagnostics or self.settings.max_diagnostics

    @property
    def focus_line(self) -> int:
        part = self.parts.at(self.focus)
        return self.parts.position(part, self.focus - self.parts.start_of(part)).line

    def must_hurry(self, part: Part) -> bool:
        """Whether a request goes without analysing `part`, which is long and is on its way."""
        return self.is_opening and not self.is_small and part.size > LONG_CHUNK

    def look_at(self, position: Position) -> tuple[Part, int]:
        """The part at the user's cursor, and the offset within it."""
        part, offset = self.positions.place(position)
        self.focus = self.parts.start_of(part) + offset
        return part, offset

    def parts_in(self, range_: types.Range) -> list[Part]:
        return self.parts.between(*sorted(map(self.positions.offset, (range_.start, range_.end))))

    def configure(self, settings: Settings) -> None:
        self.settings, self._marks = settings, self.document.marks
        policy = policy_for(settings, self.path, self.document.format, self._marks)
        if self.path is not None and settings.excludes(self.path):
            policy = SILENCE
        if policy != self.policy:
            self.policy = policy
            self.document.configure(policy.options)
            for part in self.parts.all:
                self._forget(part)
            self.outdate()

    def change(self, changes: Sequence[Change], version: int) -> None:
        self.version = version
        self.outdate()
        ranged = [c for c in changes if isinstance(c, types.TextDocumentContentChangePartial)]
        is_at_start = any(change.range.start.line == 0 for change in ranged)
        may_move_bom = is_at_start and (
            self.positions.has_bom or any(BOM in c.text for c in ranged)
        )
        if len(ranged) < len(changes) or len(changes) > MANY_CHANGES or may_move_bom:
            self._replace_text(changes)
        else:
            for change in ranged:
                ends = map(self.positions.offset, (change.range.start, change.range.end))
                start, end = sorted(ends)
                self.document.edit(start, end, change.text)
                self.focus = start
        if self.document.marks != self._marks:
            self.configure(self.settings)

    def outdate(self) -> None:
        self.revision = next(_revisions)

    def require(self, revision: int) -> None:
        if revision != self.revision:
            raise JsonRpcContentModified("the text has changed meanwhile")

    def _forget(self, part: Part) -> None:
        part.memo.clear()
        self.document.changed.add(part)

    def _replace_text(self, changes: Sequence[Change]) -> None:
        old = self.parts.text()
        new = _changed(BOM * self.positions.has_bom + old, changes, self.positions.encoding)
        self._forget(self.parts.all[0])  # Its columns count the byte order mark.
        self.positions.has_bom = new.startswith(BOM)
        edit = narrowed(old, new.removeprefix(BOM))
        self.document.edit(*edit)
        self._forget(self.parts.all[0])
        if new != old and not edit.start <= self.focus <= edit.start + len(edit.text):
            self.focus = edit.start


def _changed(text: str, changes: Sequence[Change], encoding: str) -> str:
    lines = _lines(text)

    def clamped(position: types.Position) -> tuple[int, int]:
        if position.line >= len(lines):
            return len(lines) - 1, len(lines[-1])
        line = lines[position.line].rstrip("\r\n")
        return position.line, column_in(line, position.character, encoding)

    for change in changes:
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            lines = _lines(change.text)
            continue
        (first, start), (last, end) = sorted(map(clamped, (change.range.start, change.range.end)))
        # The line above is split again too, since its CR may gain an LF.
        above = max(first - 1, 0)
        before = "".join(lines[above:first]) + lines[first][:start]
        fresh = _lines(before + change.text + lines[last][end:])
        lines[above : last + 1] = fresh if last == len(lines) - 1 else fresh[:-1]
    return "".join(lines)


def _lines(text: str) -> list[str]:
    """With their ends. The last has none, and may be empty."""
    lines: list[str] = LINE.findall(text)
    return [*lines, ""] if text[-1:] in "\r\n" else lines
