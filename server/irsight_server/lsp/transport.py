"""The framing of messages on a pair of byte streams.

pygls's reader takes three turns of the event loop for a message, each of which may be a slice of
analysis. Here a thread reads whole messages, and analysis can see that one is waiting.
"""

import asyncio
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Thread
from typing import BinaryIO, Final

PIPE_SIZE: Final = 1 << 20
"""Holds a thousand diagnostics, so that writing them does not wait for the editor to read."""


class Transport:
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source = source
        self._sink = sink
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # It may be no pipe.
                fcntl.fcntl(sink, fcntl.F_SETPIPE_SZ, PIPE_SIZE)
        self.inbox: deque[bytes | None] = deque()
        """The bodies of the messages that wait. None says that the client is gone."""

    def listen(self, on_arrival: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()

        def relay(body: bytes | None) -> None:
            self.inbox.append(body)
            with suppress(RuntimeError):  # The loop has ended.
                loop.call_soon_threadsafe(on_arrival)

        def read() -> None:
            try:
                for body in self._bodies():
                    relay(body)
            finally:
                relay(None)

        Thread(target=read, name="reader", daemon=True).start()

    def write(self, data: bytes) -> None:
        try:
            self._sink.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
            self._sink.flush()
        except OSError:
            self.inbox.appendleft(None)

    def close(self) -> None:
        self.inbox.appendleft(None)

    def _bodies(self) -> Iterator[bytes]:
        length = None
        for header in self._source:
            name, _, value = header.partition(b":")
            if name.lower() == b"content-length" and value.strip().isdigit():
                length = int(value)
            elif not header.strip() and length is not None:
                yield self._source.read(length)
                length = None
