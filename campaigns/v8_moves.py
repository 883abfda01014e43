"""Compare irsight with V8's register optimizer on npm's sources, and prove its fixes right.

Usage: python -m campaigns.v8_moves [NODE...]
"""

import subprocess
import sys

from tests.support.judges import tool
from tests.support.v8_equivalence import HEADING, count_moves, faults
from tests.support.v8_listings import listing_of, npm_sources, v8_version

FIX = ["check", "--fix", "--select", "redundant-move", "--format", "v8", "-"]


def fixed(listing):
    data = listing.encode("utf-8", "surrogateescape")
    output = subprocess.run([tool("irsight"), *FIX], input=data, capture_output=True, check=False)
    if output.returncode:
        sys.exit(output.stderr.decode(errors="replace"))
    return output.stdout.decode("utf-8", "surrogateescape")


def moves_by_function(listing):
    return [count_moves(function) for function in listing.split(HEADING)[1:]]


def compare(node, sources):
    """Print one row, and return whether irsight did better and did right."""
    version = v8_version(node)
    plain, optimized = listing_of(node, sources, "--no-ignition-reo"), listing_of(node, sources)
    result = fixed(plain)
    wrong = faults(plain, result, version)
    before, theirs, ours = map(moves_by_function, (plain, optimized, result))
    behind = sum(mine > other for mine, other in zip(ours, theirs, strict=True))
    shares = [f"{sum(left):,} ({sum(left) / sum(before):.3f})" for left in (theirs, ours)]
    print_row(version, f"{len(before):,}", f"{sum(before):,}", *shares, behind, len(wrong))
    for fault in wrong:
        print(fault, file=sys.stderr)
    return sum(ours) < sum(theirs) and not wrong


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(nodes):
    sources = npm_sources()
    print(f"{len(sources)} files\n")
    titles = ["V8", "Functions", "Moves", "V8 leaves", "irsight leaves", "Behind in", "Faults"]
    print_row(*titles)
    print_row(*["---"] * len(titles))
    outcomes = [compare(node, sources) for node in nodes or [tool("node")]]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
