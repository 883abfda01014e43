"""Fix random C programs, and compare their checksums: `python -m campaigns.csmith [COUNT]`.

A program that, before any fix, crashes or does not end within a few seconds is not counted, and
another is drawn.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.support import csmith

SECONDS_TO_RUN = 2.5


def attempt(seed, singles):
    """Whether the program was judged, and what went wrong."""
    try:
        return csmith.check(seed, singles, SECONDS_TO_RUN), None
    except AssertionError as error:
        return True, str(error)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    parser.add_argument("--singles", type=int, default=0, help="also try this many fixes alone")
    options = parser.parse_args()
    judged = failed = 0
    seeds = range(options.first_seed, options.first_seed)
    with ProcessPoolExecutor(options.jobs) as pool:
        while judged < options.count:
            seeds = range(seeds.stop, seeds.stop + min(options.count - judged, 100))
            results = pool.map(partial(attempt, singles=options.singles), seeds)
            for seed, (was_judged, failure) in zip(seeds, results, strict=True):
                judged += was_judged
                if failure:
                    failed += 1
                    print(f"seed {seed}: {failure}", flush=True)
            print(f"{judged} programs, {failed} failed, up to seed {seeds[-1]}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
