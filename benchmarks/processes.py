"""Time whole commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.support import judges

from .modules import YARDSTICK

IRSIGHT = str(Path(sys.executable).with_name("irsight"))

# A child's peak memory starts at its parent's, so the parent must be a small process.
_LAUNCHER = """
import os, sys, time
silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, resources = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, resources.ru_maxrss)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(*command, runs=3, before=lambda: None):
    """The median wall time and peak memory. Exit code 1 means findings; others are failures."""
    results = []
    for _ in range(runs):
        before()
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        code, seconds, kilobytes = map(float, subprocess.check_output(launch).split())
        assert code in (0, 1), command
        results.append((seconds, kilobytes / 1024))
    return Usage(*map(median, zip(*results, strict=True)))


def opt_seconds(path):
    """By LLVM 19, or else by the plain `opt` on PATH; None if neither reads the file."""
    for opt in filter(None, (judges.tool("opt"), shutil.which("opt"))):
        command = (opt, "-S", f"-passes={YARDSTICK}", path, "-o", os.devnull)
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            return usage(*command, runs=7).seconds
    return None


def check(path, *flags, runs=3):
    return usage(IRSIGHT, "check", *flags, path, runs=runs)


def fix(path, *flags, runs=3):
    original = path.read_bytes()
    try:
        return usage(
            IRSIGHT,
            "check",
            "--fix",
            *flags,
            path,
            runs=runs,
            before=lambda: path.write_bytes(original),
        )
    finally:
        path.write_bytes(original)
