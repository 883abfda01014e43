"""Send the server random edits, requests and cancellations, and check that it keeps up.

Usage: python -m campaigns.soak [EDITS [SEED]]
"""

import sys

from tests.support.soak import CANCELLED, MODIFIED, REFUSED, soak
from tests.support.texts import CODECS

ENDINGS = {"answered": "answered", CANCELLED: "cancelled", MODIFIED: "outdated", REFUSED: "refused"}


def main(edits=10_000, seed=0):
    for number, encoding in enumerate(CODECS):
        outcomes = soak(edits, seed + number, encoding)
        requests = ", ".join(f"{outcomes[code]:,} {word}" for code, word in ENDINGS.items())
        print(f"{encoding}: {edits:,} edits; requests: {requests}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
