"""Run the server on standard input and output."""

import asyncio
import logging
import os
import sys
from typing import Final

from irsight.formats.catalog import NAMES, load_format

from .features import register_features
from .server import Server
from .transport import Transport

SWITCH_INTERVAL: Final = 0.0005
"""In seconds: how long the thread that reads messages may have to wait for a busy main thread."""


def serve() -> int:
    """The exit code is 0 if the client asked for a shutdown, and otherwise 1."""
    source, sink = (os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # A stray print must not end up between messages.
    sys.setswitchinterval(SWITCH_INTERVAL)
    # pygls logs a traceback for each refused request; real faults reach the client's log.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    for name in NAMES:
        load_format(name)  # Now, rather than while the user waits for a file's first findings.
    server = Server(Transport(source, sink))
    register_features(server)
    try:
        asyncio.run(server.run())
    except KeyboardInterrupt:
        return 1
    return 0 if server.protocol.is_shut_down else 1
