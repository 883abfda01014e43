"""Run Bril's benchmarks before and after fix-all: `python -m campaigns.bril_benchmarks FOLDER`.

Fails if an output or a count differs from the expected files, if a second fix-all changes anything,
or if the geometric mean of the executed instructions, after over before, is above the target.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from tests.support.bril import execute, fixed, text_of

TARGET = 0.76


def measure(path):
    """The instructions executed before and after, and what went wrong."""
    text, expected = text_of(path), text_of(path.with_suffix(".out"))
    better = fixed(text)
    counts, wrong = [], []
    for when, program in (("before", text), ("after", better)):
        output, outcome = execute(program)
        counts.append(outcome.profile.instructions)
        if outcome.stop or output != expected:
            wrong.append(f"the output is wrong {when} fix-all")
    profile = path.with_suffix(".prof")
    if profile.exists() and int(text_of(profile).split()[-1]) != counts[0]:
        wrong.append("the count differs from its .prof")
    if fixed(better) != better:
        wrong.append("a second fix-all changes more")
    return *counts, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="`benchmarks` in a checkout of Bril")
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    options = parser.parse_args()
    paths = [p for p in sorted(options.folder.rglob("*.bril")) if p.with_suffix(".out").exists()]
    if not paths:
        parser.error(f"there are no benchmarks in {options.folder}")
    ratios, failures = [], 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for path, (before, after, wrong) in zip(paths, pool.map(measure, paths), strict=True):
            ratios.append(after / before)
            failures += bool(wrong)
            name = str(path.relative_to(options.folder))
            print(f"{name:44}{before:10}{after:10}{ratios[-1]:7.3f}", *wrong, sep="  ", flush=True)
    mean, slower = geometric_mean(ratios), sum(ratio > 1 for ratio in ratios)
    print(f"{len(paths)} benchmarks, {failures} failed, {slower} slower")
    print(f"geometric mean {mean:.3f}; the target is at most {TARGET}")
    return 1 if failures or mean > TARGET else 0


if __name__ == "__main__":
    sys.exit(main())
