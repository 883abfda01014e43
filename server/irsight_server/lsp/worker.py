"""Run a long task in a process of its own, so that the server stays responsive and can drop it.

The worker gets a copy of the text. It ends when its input does, so it never outlives the server.
"""

import asyncio
import gc
import os
import pickle
import struct
import sys
from collections.abc import Callable
from threading import Thread
from typing import Final, NamedTuple

from irsight.engine.document import Document
from irsight.engine.report import Fault
from irsight.engine.unit import Options, fault_of
from irsight.formats.catalog import load_format

from .jobs import Outcome, Task, perform
from .positions import Positions

YOUNG_OBJECTS: Final = 100_000
_LENGTH: Final = struct.Struct("!Q")


class Order(NamedTuple):
    format_name: str
    text: str
    options: Options
    encoding: str
    has_bom: bool
    task: Task


async def perform_apart(order: Order, on_progress: Callable[[int], None]) -> Outcome:
    """Cancelling this ends the worker."""
    pipe = asyncio.subprocess.PIPE
    # Without -P, a module in the folder that the user has opened could stand in for ours.
    command = "-P", "-c", f"from {__name__} import main; main()"
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdin=pipe, stdout=pipe
    )
    assert process.stdin is not None and process.stdout is not None
    try:
        process.stdin.write(pickle.dumps(order))
        while True:
            (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
            message: Outcome | int = pickle.loads(await process.stdout.readexactly(length))
            if isinstance(message, Outcome):
                return message
            on_progress(message)
    except asyncio.IncompleteReadError:
        return Outcome(None, [Fault(f"irsight's worker ended with code {await process.wait()}")])
    finally:
        process.stdin.close()
        await process.communicate()


def main() -> None:
    sink = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(YOUNG_OBJECTS)

    def send(message: Outcome | int) -> None:
        data = pickle.dumps(message)
        sink.write(_LENGTH.pack(len(data)) + data)
        sink.flush()

    def await_dismissal() -> None:
        os.read(0, 1)
        os._exit(0)

    try:
        order: Order = pickle.load(sys.stdin.buffer)
    except EOFError, pickle.UnpicklingError:  # Dismissed before it began.
        return
    Thread(target=await_dismissal).start()
    try:
        document = Document(load_format(order.format_name), order.text, order.options)
        positions = Positions(document.parts, order.encoding)
        positions.has_bom = order.has_bom
        send(perform(document, positions, order.task, send))
    except BrokenPipeError:
        return
    except Exception as error:
        send(Outcome(None, [fault_of("optimizing", error)]))
