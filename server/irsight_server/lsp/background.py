"""The analysis of one open document, in steps, and when its findings go to the editor.

The function that the user works in comes first, and then the others by their distance from it.
Publishing costs the editor more than it costs us, so it happens as seldom as the user allows: once
for a keystroke, and a few times a second while the rest streams in.
"""

import asyncio
from collections.abc import Iterator
from time import monotonic
from typing import TYPE_CHECKING, Final

from lsprotocol import types

from irsight.engine.parts import Part

from . import diagnostics
from .buffer import SMALL, Buffer
from .progress import Progress

if TYPE_CHECKING:
    from .server import Server

STREAM_INTERVAL: Final = 0.4
PATIENCE: Final = 0.15
"""Seconds for which outdated diagnostics may stand while a huge function is analysed."""
REST: Final = 0.5
"""Seconds without an edit, after which the user is no longer taken to be typing."""
OPENERS: Final = 20
LONG_WORK: Final = 10 * SMALL
"""Analysing this many characters deserves a progress bar."""


class Analysis:
    def __init__(self, server: Server, buffer: Buffer) -> None:
        self._server = server
        self._buffer = buffer
        self._document = buffer.document
        self._steps: Iterator[object] | None = None
        self._progress: Progress | None = None
        self._published: tuple[int | None, str] | None = None
        self._comfort: range | None = None
        self._publish_at = 0.0
        self._typing: asyncio.TimerHandle | None = None
        self._has_shown_any = False
        self._is_partial = True
        """Some reports were unfinished when diagnostics last went out."""
        self._unindexed = buffer.parts.all[::-1]
        """Scanned once there is nothing else to do, so that the first search is quick too."""
        self.is_urgent = False
        """The editor has no diagnostics yet for the latest text."""
        self.owed_refreshes: set[str] = set()
        """For the answers that were given before the analysis was complete."""
        buffer.is_opening = True
        self.restart()

    @property
    def has_work(self) -> bool:
        return self._steps is not None

    @property
    def is_out_of_sight(self) -> bool:
        """The user has moved towards findings that were left out."""
        return self._comfort is not None and self._buffer.focus_line not in self._comfort

    def restart(self) -> None:
        self._steps, self._comfort, self.is_urgent = self._run(), None, True

    def note_keystroke(self) -> None:
        self._end_typing()
        self._typing = asyncio.get_running_loop().call_later(REST, self._catch_up)

    def step(self) -> None:
        steps, self._steps = self._steps, None  # After an exception there is nothing to resume.
        if steps is not None and next(steps, self) is not self:
            self._steps = steps

    def close(self) -> None:
        self._end_typing()
        self._end_progress()
        if not self._server.client.pulls:
            self._send([], None)

    def _end_typing(self) -> None:
        if self._typing is not None:
            self._typing.cancel()
        self._typing = None

    def _catch_up(self) -> None:
        self._typing = None
        if not self.is_urgent and self._comfort is not None:
            self._server.guarded("publishing", self._publish)

    def _run(self) -> Iterator[object]:
        if not self._buffer.is_small and self._published is not None:
            yield from self._run_at_focus()
        while stale := self._nearest_first():
            yield from self._run_through(stale)
        self._buffer.is_opening = False
        if self.is_urgent or self._is_partial:
            self._publish()
        self._end_progress()
        self._server.refresh(self.owed_refreshes)
        self.owed_refreshes.clear()
        while self._unindexed:
            yield None
            self._server.collector.between_functions()
            self._buffer.names.outline(self._unindexed.pop())

    def _run_at_focus(self) -> Iterator[object]:
        part, deadline = self._buffer.parts.at(self._buffer.focus), monotonic() + PATIENCE
        for _ in self._document.analyse(part):
            has_errors = any(found.problem for found in part.report.diagnostics[:1])
            if self.is_urgent and (has_errors or monotonic() > deadline):
                self._publish()
            yield None
        self._publish()

    def _run_through(self, stale: list[Part]) -> Iterator[object]:
        total, done = sum(part.size for part in stale), 0
        if total > LONG_WORK and self._progress is None:
            self._progress = self._server.begin_progress("Analysing", self._buffer)
        deadline = monotonic() + PATIENCE
        for part in self._document.analyse_each(stale):
            if part not in self._document.stale:
                done += part.size
                self._finish(part, deadline)
                if self._progress is not None:
                    self._progress.report(done, total)
            yield None

    def _finish(self, part: Part, deadline: float) -> None:
        has_findings = bool(part.report.faults or diagnostics.shown(self._buffer, part))
        if not self._buffer.is_small:
            self._enter_changes()  # Now, or publishing would be one long step.
            is_first = has_findings and not self._has_shown_any
            if is_first or monotonic() > (deadline if self.is_urgent else self._publish_at):
                self._publish()
        self._server.collector.between_functions()

    def _nearest_first(self) -> list[Part]:
        start_of, focus = self._buffer.parts.start_of, self._buffer.focus
        stale = sorted(self._document.stale, key=lambda part: abs(start_of(part) - focus))
        if self._has_shown_any:
            return stale
        # A file may start with pages of data, where there is seldom anything to find.
        openers = [part for part in stale if part.chunk.name is not None][:OPENERS]
        return list(dict.fromkeys([*openers, *stale]))

    def _enter_changes(self) -> None:
        self._server.log_faults(f for part in self._document.changed for f in part.report.faults)
        diagnostics.enter_changes(self._buffer)

    def _publish(self) -> None:
        self.is_urgent, self._publish_at = False, monotonic() + STREAM_INTERVAL
        self._enter_changes()
        selection = diagnostics.select(self._buffer, in_haste=self._typing is not None)
        self._comfort, self._is_partial = selection.comfort, bool(self._document.stale)
        self._has_shown_any |= selection.size > 0
        latest = self._buffer.version, selection.items.text
        if latest == self._published:
            return
        # A client that pulls does so by itself after an edit.
        is_news = self._published is not None and self._published[0] == latest[0]
        self._published = latest
        if not self._server.client.pulls:
            self._send(selection.items, self._buffer.version)
        elif is_news:
            self._server.refresh([types.WORKSPACE_DIAGNOSTIC_REFRESH])

    def _send(self, items: object, version: int | None) -> None:
        params = {"uri": self._buffer.uri, "diagnostics": items}
        versioned = params if version is None else {**params, "version": version}
        self._server.protocol.send(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, versioned)

    def _end_progress(self) -> None:
        if self._progress is not None:
            self._progress.end()
            self._progress = None
