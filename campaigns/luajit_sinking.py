"""Predict LuaJIT's sink tags on random programs, or on the Lua files named.

python -m campaigns.luajit_sinking [--programs N] [FILE...]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.lua_programs import program
from tests.support.luajit_dumps import ALLOCATIONS, STORES, disagreements, dump, instructions

MODES = ("tisT", "tirsT", "+rsaA")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--programs", type=int, default=200)
    options = parser.parse_args()
    counts = Counter()
    with TemporaryDirectory() as folder:
        for index, path in enumerate(options.files or _generated(options.programs, Path(folder))):
            text = dump(path, MODES[index % len(MODES)])
            counts["traces"] += text.count(" stop -> ")
            for match in instructions(text).values():
                if match["op"] in (*ALLOCATIONS, *STORES):
                    kind = "allocations" if match["op"] in ALLOCATIONS else "stores"
                    counts.update([kind, *[f"sunk {kind}"] * (match["flag"] == "}")])
            if wrong := disagreements(text):
                counts["disagreements"] += len(wrong)
                kept = Path(f"{path.stem}.jdump")
                kept.write_bytes(text.encode("utf-8", "surrogateescape"))
                print(f"{kept}: lines {wrong[:10]}")
    print(", ".join(f"{count:,} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["disagreements"] else 0


def _generated(count, folder):
    for seed in range(count):
        path = folder / f"random{seed}.lua"
        path.write_text(program(seed))
        yield path


if __name__ == "__main__":
    sys.exit(main())
