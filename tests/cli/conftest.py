import gc
import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from irsight_server.cli.main import status_of


class Done(NamedTuple):
    status: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def irsight(capsysbinary, monkeypatch):
    """Runs a command line in this process."""

    def run(*arguments, stdin=None):
        if stdin is not None:
            Path("standard input").write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.FileIO("standard input")))
        threshold = gc.get_threshold()
        status = status_of(list(arguments))
        gc.set_threshold(*threshold)
        out, err = capsysbinary.readouterr()
        return Done(status, out, err.decode())

    return run


@pytest.fixture
def found(irsight):
    """Some fields of each finding of `irsight check`."""

    def check(*arguments, fields=("rule", "level")):
        done = irsight("check", "--output-format", "json", *arguments)
        assert done.status != 2, done.err
        rows = [tuple(finding[field] for field in fields) for finding in json.loads(done.out)]
        return [row if len(row) > 1 else row[0] for row in rows]

    return check


@pytest.fixture
def write():
    def write_file(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
