"""Look for cascades of fixes in random motifs: `python -m campaigns.cascades [COUNT]`.

Each motif is also run before and after its fixes, and the campaign fails if one goes wrong.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from random import Random

from tests.generated.cascades import FEW, MANY, extra_readings, tried_as_jitir, tried_as_llvm
from tests.generated.motifs import draw

TRIALS = {"jitir": tried_as_jitir, "llvm": tried_as_llvm}
CASCADE = (MANY - FEW) // 2
"""This many more readings are at least one for every second copy."""


def attempt(seed):
    motif = draw(Random(seed))
    return {name: (tried(motif), extra_readings(name, motif)) for name, tried in TRIALS.items()}


def main(count=3000):
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(attempt, range(count), chunksize=10))
    for name in TRIALS:
        ran, extras = zip(*(result[name] for result in results), strict=True)
        cascades = [seed for seed, extra in enumerate(extras) if extra >= CASCADE]
        print(f"{name}: {count} motifs, of which {sum(ran)} were run, with no difference")
        print(f"  {len(cascades)} take a round for every copy or two, as do seeds {cascades[:10]}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
