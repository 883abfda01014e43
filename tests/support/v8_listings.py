"""Listings of npm's own sources, printed by a real Node."""

import subprocess
import tempfile
from pathlib import Path

from tests.support.judges import TIMEOUT, tool

COMPILE_ONLY = Path(__file__).with_name("compile_only.js")


def npm_sources():
    root = Path(tool("npm")).resolve().parents[1]
    return sorted([*root.glob("lib/**/*.js"), *root.glob("node_modules/@npmcli/*/lib/**/*.js")])


def v8_version(node):
    """The major and minor number."""
    full = subprocess.check_output([node, "-p", "process.versions.v8"], text=True, timeout=TIMEOUT)
    return ".".join(full.split(".")[:2])


def listing_of(node, sources, *flags):
    # Node drops what a pipe does not take at once, so the listing goes to a file.
    with tempfile.TemporaryFile() as output:
        command = [node, *flags, COMPILE_ONLY, *sources]
        subprocess.run(command, stdout=output, timeout=TIMEOUT, check=True)
        output.seek(0)
        return output.read().decode("utf-8", "surrogateescape")
