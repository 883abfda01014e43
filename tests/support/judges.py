"""The outside tools that judge our output, and the public corpora."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

LLVM_VERSION = 19
TIMEOUT = 120


def tool(name, version=LLVM_VERSION):
    """The path of `name-VERSION` or else `name`. A missing judge fails the test."""
    path = shutil.which(f"{name}-{version}") or shutil.which(name)
    if path is None:
        pytest.fail(f"{name} is not on PATH; `make test-all` installs it")
    return path


def run(name, *args, text=""):
    """Run a tool on `text`, whatever its exit code. Its output is bytes."""
    data = text.encode("utf-8", "surrogateescape")
    command = [tool(name), *map(str, args)]
    return subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT, check=False)


def output(name, *args, text=""):
    """What a tool prints. It must succeed."""
    done = run(name, *args, text=text)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode("utf-8", "surrogateescape")


def llvm_as(text):
    """Why LLVM rejects a module or its debug information; empty if it has no complaint."""
    done = run("llvm-as", "-o", os.devnull, text=text)
    complaint = done.stderr.decode(errors="replace")
    if done.returncode == 0 and "invalid debug info" not in complaint:
        return ""
    return complaint or f"llvm-as exited with {done.returncode}"


def lli(text):
    """The exit code and output of a module."""
    done = run("lli", text=text)
    return done.returncode, done.stdout


def clang(source, *flags, language="c"):
    """The LLVM IR of a program."""
    return output(
        "clang", "-w", "-S", "-emit-llvm", *flags, "-x", language, "-o-", "-", text=source
    )


def opt(text, passes):
    return output("opt", "-S", f"-passes={passes}", text=text)


def corpus(name):
    """A folder of the public corpora. The test is skipped where they are not at hand."""
    root = os.environ.get("IRSIGHT_CORPUS")
    if not root:
        pytest.skip("IRSIGHT_CORPUS is not set")
    return Path(root, name)
