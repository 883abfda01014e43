"""Hold every fix to account on random JIT IR programs: `python -m campaigns.generated [COUNT]`.

Fails if a fix is wrong, or if some rule never fired. The first programs to fail in each way are
minimized and saved.
"""

import argparse
import os
import re
import signal
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from tests.generated.programs import generate
from tests.generated.reduce import described, minimized
from tests.generated.soundness import ALL_RULES, Trial, ViolationError

PROGRESS_EVERY = 500
HANG_SECONDS = 30
SAVED_OF_EACH_KIND = 3


def is_optimistic(seed):
    return seed % 4 != 0


def attempt(seed, singles):
    """How often each rule fired, and the violation if there was one."""
    random = Random(seed)
    text = generate(random)

    def choose(found):
        return found if singles is None else random.sample(found, min(singles, len(found)))

    signal.signal(signal.SIGPROF, lambda *_: sys.exit(f"seed {seed} hangs"))
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        return Trial(text, optimistic=is_optimistic(seed)).check(choose), None
    except ViolationError as error:
        return Counter(), (error.stage, error.symptom, error.details, error.fixed)


def save(seed, violation, folder):
    text, violation = minimized(generate(Random(seed)), violation, optimistic=is_optimistic(seed))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / (re.sub(r"\W+", "-", f"{violation.stage} {seed}") + ".jitir")
    path.write_text(described(text, violation), "utf-8")
    return path


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=20_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    parser.add_argument("--singles", type=int, help="try only this many fixes alone in a program")
    parser.add_argument("--failures", type=Path, default=Path("build/failures"))
    return parser.parse_args()


def main():
    options = parse_arguments()
    seeds = range(options.first_seed, options.first_seed + options.count)
    findings, programs, failures = Counter(), Counter(), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(attempt, singles=options.singles), seeds, chunksize=5)
        for done, (seed, (fired, failure)) in enumerate(zip(seeds, results, strict=True), 1):
            findings += fired
            programs.update(fired.keys())
            if failure:
                way = ": ".join(failure[:2])
                failures[way] += 1
                if failures[way] <= SAVED_OF_EACH_KIND:
                    path = save(seed, ViolationError(*failure), options.failures)
                    print(f"seed {seed}: {way}; see {path}", flush=True)
            if done % PROGRESS_EVERY == 0:
                print(f"{done} programs, {failures.total()} failed", file=sys.stderr)
    print(f"{'rule':24}{'findings':>10}{'programs':>10}")
    for rule in sorted(ALL_RULES):
        print(f"{rule:24}{findings[rule]:10}{programs[rule]:10}")
    for way, count in failures.most_common():
        print(f"{count} failed in {way}")
    if silent := sorted(ALL_RULES - findings.keys()):
        print(f"never fired: {', '.join(silent)}")
    print(f"{len(seeds)} programs, {failures.total()} failed")
    return 1 if failures or silent else 0


if __name__ == "__main__":
    sys.exit(main())
