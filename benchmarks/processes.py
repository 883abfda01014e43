"""Time whole commands."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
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
_WARM = """
import os, pathlib, sys, time
from irsight_server.cli.main import status_of
warm_up, path, *flags = sys.argv[1:]
status_of(["check", "--diff", warm_up])
start = time.perf_counter()
status = status_of(["check", "--jobs=1", *flags, path])
pathlib.Path(path).with_suffix(".seconds").write_text(str(time.perf_counter() - start))
os._exit(status)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(*command):
    """Wall time and peak memory. Exit code 1 means findings; others are failures."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    code, seconds, kilobytes = map(float, subprocess.check_output(launch).split())
    assert code in (0, 1), command
    return Usage(seconds, kilobytes / 1024)


def yardstick(path):
    """The command, by LLVM 19 or else by the plain `opt` on PATH; None if neither reads it."""
    for opt in filter(None, (judges.tool("opt"), shutil.which("opt"))):
        command = (opt, "-S", f"-passes={YARDSTICK}", path, "-o", os.devnull)
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            return command
    return None


def check(path, *flags):
    return usage(IRSIGHT, "check", *flags, path)


def fix(path, *flags):
    with _restored(path):
        return check(path, "--fix", *flags)


def in_turns(*measures, rounds):
    """The median seconds of each. Taking turns, all meet the same moods of the machine."""
    times = [[measure().seconds for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def after_start_up(path, warm_up, *flags):
    """One process's time for `path` once it has checked `warm_up`, and its peak memory."""
    with _restored(path):
        megabytes = usage(sys.executable, "-c", _WARM, warm_up, path, *flags).megabytes
    return Usage(float(path.with_suffix(".seconds").read_text("ascii")), megabytes)


@contextmanager
def _restored(path):
    original = path.read_bytes()
    try:
        yield
    finally:
        path.write_bytes(original)
