"""Time whole commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from tests.support import judges

from .modules import YARDSTICK

IRSIGHT = str(Path(sys.executable).with_name("irsight"))


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(*command, runs=3, before=lambda: None):
    """The median wall time and peak memory. Exit code 1 means findings; others are failures."""
    results = []
    for _ in range(runs):
        before()
        start = perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, resources = os.wait4(process.pid, 0)
        results.append((perf_counter() - start, resources.ru_maxrss / 1024))
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode in (0, 1), command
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
