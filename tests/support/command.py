"""Small programs with known findings, and the command line as a process of its own."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

COMMAND = [sys.executable, "-m", "irsight_server"]
TIMEOUT = 60

CLEAN = "func @f(%x) {\n  ret %x\n}\n"
WASTEFUL = "func @f(%x) {\n  %unused = add %x, 1\n  ret %x\n}\n"
"""`dead-code` on line 2. Fixed, it is `CLEAN`."""
BROKEN = "func @g(%count) {\n  ret %cont\n}\n"
"""`undefined-name` on line 2."""
HINTED = "func @f(%x) {\n  ret %x ; irsight: ignore[dead-code]\n}\n"
"""`unused-ignore` on line 2. Fixed, it is `CLEAN`."""


def many_functions(count, padding=0):
    """Each has one dead value. Comments give the file a size without making it slow."""
    return "".join(
        f"; {'.' * padding}\n{WASTEFUL.replace('@f', f'@f{number}')}" for number in range(count)
    )


def spawn(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], **streams | options)


def on_terminal(command, **environment):
    """All the bytes that a terminal receives."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    process = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    received = b""
    with suppress(OSError):  # Linux signals the end with an error.
        while piece := os.read(ours, 65536):
            received += piece
    os.close(ours)
    process.wait(TIMEOUT)
    return received
