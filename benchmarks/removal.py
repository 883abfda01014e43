"""How much fix-all removes and hoists, beside LLVM's own passes: `python -m benchmarks.removal`.

LICM's count is of the remarks it makes in the yardstick. What it can still hoist after fix-all is
what irsight missed.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support import judges
from tests.support.fixes import DEFAULT_PASSES, fixed

from .modules import MODULES, RUNNABLE, YARDSTICK

_INSTRUCTION = re.compile(r"^  [%a-z]", re.MULTILINE)


class Removal(NamedTuple):
    before: int
    after_opt: int
    after_irsight: int
    hoisted_by_licm: int
    missed: int
    result: str

    @property
    def hoisted_share(self):
        return 1 - self.missed / self.hoisted_by_licm

    @property
    def meets_targets(self):
        return self.after_irsight <= self.after_opt and self.hoisted_share >= 0.9


def measure(module):
    result = fixed("llvm", module, DEFAULT_PASSES)
    texts = module, judges.opt(module, YARDSTICK), result
    counts = (len(_INSTRUCTION.findall(text)) for text in texts)
    return Removal(*counts, _hoists(module, YARDSTICK), _hoists(result, "loop-mssa(licm)"), result)


def _hoists(module, passes):
    done = judges.run(
        "opt", "-disable-output", "-pass-remarks=licm", f"-passes={passes}", text=module
    )
    assert done.returncode == 0, done.stderr
    return done.stderr.count(b": hoisting ")


def built_and_run(module):
    with TemporaryDirectory() as folder:
        program = Path(folder, "program")
        judges.output("clang++", "-w", "-x", "ir", "-", "-o", program, text=module)
        return subprocess.run([program], capture_output=True, check=True, timeout=60).stdout


def main():
    print(
        "| Module | Instructions | After `opt` | After irsight | LICM hoists | Of those, irsight |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    is_good = True
    for name in ("stb", *RUNNABLE):
        module = MODULES[name]()
        found = measure(module)
        counts = " | ".join(f"{count:,}" for count in found[:4])
        print(f"| {name} | {counts} | {found.hoisted_share:.1%} |", flush=True)
        is_good &= found.meets_targets
        if name in RUNNABLE and built_and_run(found.result) != built_and_run(module):
            sys.exit(f"{name} prints something else once it is fixed")
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
