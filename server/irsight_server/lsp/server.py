"""The server's state, and the loop that shares its one thread out.

A waiting message comes first, then the analysis that a keystroke waits for, then long requests, and
last the rest of the analysis. All work is cut into slices, so none of it holds up the others.
"""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Any, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from irsight.engine.report import Fault
from irsight.engine.unit import fault_of

from ..version import VERSION
from .background import Analysis
from .buffer import Buffer
from .client import Client, linkless
from .memory import Collector
from .progress import Progress
from .protocol import Protocol, lenient_converter
from .transport import Transport
from .workspace import Workspace, path_of

SLICE: Final = 0.003
PRECEDENCE: Final = 0.2
"""Seconds for which a long request holds up the analysis. After that they take turns."""
HEARTBEAT: Final = 1.0
"""In seconds. Not every editor can watch files, so the settings are read again this often."""
CURSOR_REST: Final = 0.15
IDLE_PERIOD: Final = 5.0
MAX_REMEMBERED_FAULTS: Final = 1000


class Server(LanguageServer):
    protocol: Protocol
    collector: Collector

    def __init__(self, transport: Transport) -> None:
        super().__init__(
            "irsight", VERSION, protocol_cls=Protocol, converter_factory=lenient_converter
        )
        self.protocol.set_writer(transport, include_headers=False)
        self.client = Client(types.ClientCapabilities())
        self.documents = Workspace(self.client.encoding, self._folders, self.warn)
        self.analyses: dict[str, Analysis] = {}
        """By URI, the most recently edited last."""
        self.pending_preferences: dict[str, asyncio.Future[Any]] = {}
        self.pushed_preferences: object = None
        """From a client that cannot be asked."""
        self._transport = transport
        self._wake = asyncio.Event()
        self._following: asyncio.TimerHandle | None = None
        self._reserved_turns = 0
        self._last_message = monotonic()
        self._logged: set[str] = set()
        self._parent: int | None = None

    def meet(self, params: types.InitializeParams) -> None:
        self.client = Client(params.capabilities, params.initialization_options)
        self.documents = Workspace(self.client.encoding, self._folders, self.warn)
        # From inside a container the client's process cannot be seen at all.
        self._parent = params.process_id if _is_alive(params.process_id) else None

    async def run(self) -> None:
        self.protocol.warm_up()
        self.collector = Collector()
        inbox = self._transport.inbox
        self._transport.listen(self._wake.set)
        heartbeat = asyncio.create_task(self._beat())
        while not inbox or inbox[0] is not None:
            if inbox:
                self._last_message = monotonic()
                self.guarded("handling a message", self.protocol.receive, inbox.popleft())
                # One turn starts its handler, before any later change; the next sends its answer.
                await asyncio.sleep(0)
            elif (analysis := self._next_analysis()) is None:
                self.collector.between_functions()
                self._wake.clear()
                await self._wake.wait()
                continue
            elif analysis.is_urgent or not self._reserved_turns:
                self.guarded("analysing", self._advance, analysis)
            self._reserved_turns = max(self._reserved_turns - 1, 0)
            await asyncio.sleep(0)
        heartbeat.cancel()

    def reanalyse(self, buffer: Buffer) -> None:
        analysis = self.analyses.pop(buffer.uri, None) or Analysis(self, buffer)
        self.analyses[buffer.uri] = analysis
        analysis.restart()
        self._wake.set()

    def follow_cursor(self, buffer: Buffer) -> None:
        """Once it rests, since each new selection of findings is a large message."""
        if (analysis := self.analyses.get(buffer.uri)) is None or not analysis.is_out_of_sight:
            return

        def follow() -> None:
            if self.documents.opened(buffer.uri) is buffer and analysis.is_out_of_sight:
                self.reanalyse(buffer)

        if self._following is not None:
            self._following.cancel()
        self._following = asyncio.get_running_loop().call_later(CURSOR_REST, follow)

    def forget(self, uri: str) -> None:
        if analysis := self.analyses.pop(uri, None):
            analysis.close()

    def reload_settings(self) -> None:
        if changed := self.documents.reload_settings():
            self.reconfigure(changed)

    def reconfigure(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            self.reanalyse(buffer)
        self.refresh(self.client.refreshes)

    async def paced[T](self, items: Iterable[T], buffer: Buffer | None) -> list[T]:
        """Gather slow items in slices. The request fails if the buffer changes meanwhile."""
        revision = buffer.revision if buffer else 0
        found, deadline, precedence = [], monotonic() + SLICE, monotonic() + PRECEDENCE
        for item in items:
            found.append(item)
            if monotonic() > deadline:
                if deadline < precedence:
                    self._reserved_turns = 3  # For the next slice, and for the answer to go out.
                self.collector.between_functions()
                await asyncio.sleep(0)
                if buffer is not None:
                    buffer.require(revision)
                deadline = monotonic() + SLICE
        return found

    async def analysed(self, buffer: Buffer, refresh: str | None = None) -> None:
        """Finish every report, unless that takes long and the client can be told to ask again."""
        document, analysis = buffer.document, self.analyses.get(buffer.uri)
        if refresh in self.client.refreshes and analysis and not buffer.is_small:
            await self.paced(document.analyse(buffer.parts.at(buffer.focus)), buffer)
            if document.stale:
                analysis.owed_refreshes.add(refresh)
            return
        while stale := list(document.stale):
            await self.paced(document.analyse_each(stale), buffer)

    def refresh(self, methods: Iterable[str]) -> None:
        for method in self.client.refreshes.intersection(methods):
            if method != types.WORKSPACE_DIAGNOSTIC_REFRESH or self.client.pulls:
                self.protocol.send_request(method)

    def begin_progress(
        self, doing: str, buffer: Buffer, on_cancel: Callable[[], object] | None = None
    ) -> Progress:
        progress = Progress(self.protocol, f"{doing} {buffer.path.name if buffer.path else ''}")
        if self.client.shows_progress:
            progress.begin(on_cancel)
        return progress

    def warn(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.protocol.send(types.WINDOW_SHOW_MESSAGE, {"type": kind, "message": linkless(message)})

    def log_faults(self, faults: Iterable[Fault], *, show: bool = False) -> None:
        """Each only once, since the next keystroke is likely to meet it again."""
        for fault in faults:
            if len(self._logged) >= MAX_REMEMBERED_FAULTS:
                self._logged.clear()
            if fault.message not in self._logged:
                self._logged.add(fault.message)
                entry = {"type": types.MessageType.Error, "message": "\n".join(fault)}
                self.protocol.send(types.WINDOW_LOG_MESSAGE, entry)
                if show:
                    self.warn(fault.message, types.MessageType.Error)

    def guarded(self, doing: str, action: Callable[..., object], *args: object) -> None:
        try:
            action(*args)
        except Exception as error:
            self.log_faults([fault_of(doing, error)], show=True)

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcException):
            self.log_faults([fault_of("handling a message", error)], show=True)
        elif isinstance(error, JsonRpcInternalError):
            details = "".join((error.data or {}).get("traceback", ()))
            message = f"irsight failed while handling a message: {error.message}"
            self.log_faults([Fault(message, details)], show=True)

    def _next_analysis(self) -> Analysis | None:
        waiting = [analysis for analysis in reversed(self.analyses.values()) if analysis.has_work]
        if self.protocol.is_shut_down:
            return None
        return max(waiting, key=lambda analysis: analysis.is_urgent, default=None)

    def _advance(self, analysis: Analysis) -> None:
        deadline = monotonic() + SLICE
        while analysis.has_work and not self._transport.inbox and monotonic() < deadline:
            analysis.step()

    async def _beat(self) -> None:
        while self._parent is None or _is_alive(self._parent):
            await asyncio.sleep(HEARTBEAT)
            if not self.protocol.is_shut_down:
                self.guarded("reading the settings", self.reload_settings)
            if monotonic() > self._last_message + IDLE_PERIOD and self._next_analysis() is None:
                self.collector.when_idle()
            self._wake.set()  # A failed write shows only in the inbox.
        self._transport.close()
        self._wake.set()

    def _folders(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        uris = uris or [self.workspace.root_uri or ""]
        return [path for path in map(path_of, uris) if path is not None]


def _is_alive(process: int | None) -> bool:
    if os.name != "posix" or process is None or process <= 0:  # Elsewhere signal 0 would end it.
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
