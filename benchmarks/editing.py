"""Time a language server from outside, as an editor that takes pushed diagnostics would see it."""

import re
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter, sleep
from typing import NamedTuple

from tests.support import judges
from tests.support.wire import Wire

from .processes import IRSIGHT

OPENINGS = 5
EDITS = 100
PAUSE = 0.05
"""Seconds between a user's keystrokes."""
URI = "file:///module"
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
    "window": {"workDoneProgress": True},
}
PROBE_RULES = ("constant-value", "dead-code")
REQUESTS = ("hover", "definition", "completion", "codeAction")


class Latencies(NamedTuple):
    """In seconds."""

    first_findings: float
    edit_median: float
    edit_p95: float
    request_median: float
    request_worst_while_busy: float
    megabytes: float


class User:
    def __init__(self, wire, text):
        self.wire, self._versions, self._random = wire, count(1), Random(1)
        self._lines = text.split("\n")
        functions, has_unreachable = [[]], False
        for number, line in enumerate(self._lines):
            if line.strip() == "}":
                # Code that nothing reaches gets no finding of its own.
                functions[-1] *= not has_unreachable
                functions.append([])
                has_unreachable = False
            elif line.endswith("; No predecessors!"):
                has_unreachable = True
            elif line.startswith("  store "):
                functions[-1].append(number)
        self._functions = [numbers for numbers in functions if numbers]

    def some_line(self):
        """A store, in a function drawn at random."""
        return self._random.choice(self._random.choice(self._functions))

    def edit(self, statement, is_seen):
        """Insert a line, time how long its diagnostic takes, and take it out again."""
        line, start = self.some_line(), perf_counter()
        version = self._replace(line, line, statement + "\n")
        self.wire.diagnostics(URI, version, lambda found: is_seen(found, line))
        seconds = perf_counter() - start
        self.wire.diagnostics(URI, self._replace(line, line + 1, ""))
        return seconds

    def type_dead_code(self):
        def is_seen(found, line):
            return any(
                d["range"]["start"]["line"] == line and d["code"] in PROBE_RULES for d in found
            )

        return self.edit(f"  %probe = add i64 {self._random.randrange(10**6)}, 1", is_seen)

    def lines_of_longest(self):
        """A store in each function, those with the most first."""
        return (numbers[0] for numbers in sorted(self._functions, key=len, reverse=True))

    def request(self, method, line):
        position = {"line": line, "character": self._lines[line].rfind("%") + 1}
        where = {"position": position}
        if method == "codeAction":
            where = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
        start = perf_counter()
        self.wire.result(f"textDocument/{method}", {"textDocument": {"uri": URI}, **where})
        return perf_counter() - start

    @property
    def is_analysed(self):
        return any(progress["value"]["kind"] == "end" for progress in self.wire.said("$/progress"))

    @property
    def megabytes(self):
        status = Path(f"/proc/{self.wire.process.pid}/status").read_text("ascii")
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def _replace(self, first, end, text):
        span = {"start": {"line": first, "character": 0}, "end": {"line": end, "character": 0}}
        self.wire.change(URI, version := next(self._versions), {"range": span, "text": text})
        return version


@contextmanager
def _opened(text):
    """A user at the text, and the seconds from opening to the first findings."""
    with Wire([IRSIGHT, "server"]) as wire:
        wire.initialize(CAPABILITIES)
        user, start = User(wire, text), perf_counter()
        wire.open(URI, text, "llvm")
        wire.diagnostics(URI, 0, bool)
        yield user, perf_counter() - start


def _opening_seconds(text):
    with _opened(text) as (_, seconds):
        return seconds


def latencies(text):
    first = median(_opening_seconds(text) for _ in range(OPENINGS))
    with _opened(text) as (user, _):
        busy, methods, longest = [], cycle(REQUESTS), user.lines_of_longest()
        while not user.is_analysed:
            line = user.some_line() if len(busy) % 3 == 2 else next(longest)
            busy.append(user.request(next(methods), line))
            sleep(PAUSE)
        sleep(2)
        edits = _paced(user.type_dead_code, EDITS)
        requests = _paced(lambda: user.request(next(methods), user.some_line()), EDITS)
        p95 = quantiles(edits, n=20)[-1]
        return Latencies(first, median(edits), p95, median(requests), max(busy), user.megabytes)


def megabytes_over_edits(text, total=5000):
    """After a tenth of the edits, and after all. Each call of `type_dead_code` makes two."""
    with _opened(text) as (user, _):
        user.wire.until(lambda: user.is_analysed)
        readings = []
        for done in range(2, total + 1, 2):
            user.type_dead_code()
            if done in (total // 10, total):
                readings.append(user.megabytes)
        return readings


def mlir_edit_seconds(module):
    """The same module as MLIR, in mlir-lsp-server, which only parses and verifies it."""
    text = judges.output("mlir-translate", "--import-llvm", text=module)
    with Wire([judges.tool("mlir-lsp-server"), "--log=error"]) as wire:
        wire.initialize()
        wire.open(URI, text, "mlir")
        wire.diagnostics(URI)
        times = []
        for version in range(1, 8):
            # It takes only whole texts.
            probe = f"    %probe = llvm.mlir.constant({version} : i64) : i64\n    llvm.store "
            edited, start = text.replace("    llvm.store ", probe, 1), perf_counter()
            wire.change(URI, version, {"text": edited})
            assert wire.diagnostics(URI, version) == []
            times.append(perf_counter() - start)
        return median(times)


def _paced(action, times):
    results = []
    for _ in range(times):
        results.append(action())
        sleep(PAUSE)
    return results
