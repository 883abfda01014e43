"""A progress bar in the editor, if it has them."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from uuid import uuid4

from lsprotocol import types

from .protocol import Protocol


class Progress:
    def __init__(self, protocol: Protocol, title: str) -> None:
        self._protocol = protocol
        self._title = title
        self._token = str(uuid4())
        self._percentage: int | None = None
        """None while there is no bar."""
        self._is_over = False

    def begin(self, on_cancel: Callable[[], object] | None = None) -> None:
        """The bar appears once the client has accepted its token."""

        def show(answer: Future[Any]) -> None:
            if not (self._is_over or answer.cancelled() or answer.exception()):
                self._percentage = 0
                self._send("begin", title=self._title, percentage=0, cancellable=bool(on_cancel))

        if on_cancel is not None:
            cancellation = self._protocol.progress.tokens[self._token] = Future()
            cancellation.add_done_callback(lambda _: on_cancel())
        params = types.WorkDoneProgressCreateParams(self._token)
        request = self._protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
        request.add_done_callback(show)

    def report(self, done: int, total: int) -> None:
        percentage = min(100 * done // max(total, 1), 100)
        if self._percentage is not None and percentage > self._percentage:
            self._percentage = percentage
            self._send("report", percentage=percentage)

    def end(self) -> None:
        if self._percentage is not None:
            self._send("end")
        self._is_over, self._percentage = True, None
        self._protocol.progress.tokens.pop(self._token, None)

    def _send(self, kind: str, **fields: object) -> None:
        self._protocol.send(
            types.PROGRESS, {"token": self._token, "value": {"kind": kind, **fields}}
        )
