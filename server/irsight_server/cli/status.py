"""How a command ends."""

from enum import IntEnum


class Status(IntEnum):
    CLEAN = 0
    FOUND = 1
    FAILED = 2
    # As a shell reports a death by SIGINT and by SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class CommandError(Exception):
    """The job cannot be done. The message names the cause, and the way out if there is one."""
