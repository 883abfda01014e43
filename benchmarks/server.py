"""Time the server's answers on a module of LLVM IR, and watch its memory over many edits.

Usage: python -m benchmarks.server [--cpu] FILE.ll [EDITS]

Times are in milliseconds: as the client waits, or with --cpu as the server's main thread runs,
which suits a busy machine. This reads /proc, so it needs Linux.
"""

import re
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

from tests.support.soak import CAPABILITIES
from tests.support.wire import Wire

URI = "untitled:module"
REQUESTS = ["hover", "definition", "completion", "codeAction"]
ROUNDS = 50


class Bench:
    def __init__(self, wire, text, counts_cpu):
        self.clock = self.cpu_seconds if counts_cpu else time.perf_counter
        self.wire, self.random, self.version = wire, Random(0), 0
        self.functions = []
        """For each, the position of the address in each of its stores."""
        for number, line in enumerate(text.split("\n")):
            if line.startswith("define "):
                self.functions.append([])
            elif store := re.match(r"  store .*, ptr %.", line):
                self.functions[-1].append({"line": number, "character": store.end()})
        self.functions = [stores for stores in self.functions if stores]

    def anywhere(self):
        return self.random.choice(self.random.choice(self.functions))

    def request(self, name):
        position = self.anywhere()
        params = {
            "textDocument": {"uri": URI},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"diagnostics": [], "triggerKind": 1},
        }
        return self.timed(lambda: self.wire.result(f"textDocument/{name}", params))

    def edit(self):
        """Insert a dead instruction, wait for its finding, and take it out again."""
        line = self.anywhere()["line"]

        def replace(count, text, ready):
            start, end = ({"line": line + below, "character": 0} for below in (0, count))
            self.version += 1
            self.wire.change(
                URI, self.version, {"range": {"start": start, "end": end}, "text": text}
            )
            self.wire.diagnostics(URI, self.version, ready)

        def is_reported(found):
            return any(each["range"]["start"]["line"] == line for each in found)

        took = self.timed(lambda: replace(0, "  %probe = add i64 1, 1\n", is_reported))
        replace(1, "", lambda _: True)
        return took

    def is_analysed(self):
        return any(said["value"]["kind"] == "end" for said in self.wire.said("$/progress"))

    def timed(self, action):
        start = self.clock()
        action()
        return 1000 * (self.clock() - start)

    def cpu_seconds(self):
        return int(Path(f"/proc/{self.wire.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def megabytes(self):
        status = Path(f"/proc/{self.wire.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1024


def report(what, times):
    times = sorted(times)
    p95 = times[int(0.95 * (len(times) - 1))]
    print(f"{what:32} median {median(times):6.1f}   p95 {p95:6.1f}   worst {times[-1]:6.1f}")


def main(name, edits="5000", *, counts_cpu):
    text = Path(name).read_text()
    with Wire() as wire:
        bench = Bench(wire, text, counts_cpu)
        wire.initialize({**CAPABILITIES, "window": {"workDoneProgress": True}})
        first = bench.timed(lambda: (wire.open(URI, text, "llvm"), wire.diagnostics(URI, 0, bool)))
        print(f"{'first findings':32} {first:.0f}")
        busy = []
        while not bench.is_analysed():
            time.sleep(0.05)
            busy.append(bench.request(REQUESTS[len(busy) % len(REQUESTS)]))
        report("any request, during analysis", busy)
        time.sleep(3)
        for request in REQUESTS:
            report(request, [bench.request(request) for _ in range(ROUNDS)])
        times, memory = [], [bench.megabytes()]
        for _ in range(5):
            times += [bench.edit() for _ in range(int(edits) // 10)]
            memory.append(bench.megabytes())
        report("edit to its diagnostic", times)
        print(f"{'megabytes, as the edits go by':32}", *memory)


if __name__ == "__main__":
    main(*(word for word in sys.argv[1:] if word != "--cpu"), counts_cpu="--cpu" in sys.argv)
