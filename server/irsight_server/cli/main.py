"""Run one command, and turn whatever ends it into a message and an exit code."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Final, NoReturn

from .status import CommandError, Status
from .terminal import complain, prepare_streams

YOUNG_OBJECTS: Final = 2_000_000
"""Most of the IR is freed without the collector, which at Python's 700 would only scan the function
that is still being analysed, again and again."""


def main() -> NoReturn:
    status = status_of(sys.argv[1:])
    # All is flushed, and freeing a big module object by object would only keep the user waiting.
    os._exit(status)


def status_of(argv: list[str]) -> int:
    try:
        prepare_streams()
        status = _run(argv)
        sys.stdout.flush()
        sys.stderr.flush()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        return Status.PIPE_CLOSED
    except Exception as error:
        with suppress(OSError):
            _explain(error)
        return Status.FAILED
    return status


def _run(argv: list[str]) -> int:
    usual = gc.get_threshold()
    gc.set_threshold(YOUNG_OBJECTS)
    # Imported here, so that Ctrl-C is quiet from the start.
    from ..settings import SettingsError
    from .arguments import parse_arguments

    try:
        arguments = parse_arguments(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if arguments.command == "server":
        gc.set_threshold(*usual)
        from ..lsp.main import serve

        return serve()
    try:
        status: int = import_module(f"{__package__}.{arguments.command}").execute(arguments)
    except SettingsError as error:
        raise CommandError(error) from error
    return status


def _explain(error: Exception) -> None:
    """Without the engine's help, since importing that may be what failed."""
    from traceback import format_exception

    if isinstance(error, CommandError | OSError):
        complain(str(error))
    else:
        complain("irsight itself failed", "".join(format_exception(error)))
