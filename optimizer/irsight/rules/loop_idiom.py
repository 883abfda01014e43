"""A counted loop that fills or copies memory, and does nothing else.

It may count up or down, and may be unrolled. It becomes `fill` or `copy`, or in LLVM IR `memset`
or `memcpy`. The loop's test stays in front, so the length is never negative.

Sound because the stores of successive iterations tile one stretch without a gap, the loop has no
other effect or exit, and its counter cannot wrap. `memset` needs all bytes equal, and `memcpy`
objects that are known to be apart. Within one array, a copy must not read what it has written.

Before:
    func @clear(%a, %n) {
      %i = mov 0
    head:
      br lt %i, %n, body, done
    body:
      store %a[%i], 0
      %i = add %i, 1
      jmp head
    done:
      ret
    }

After fix-all:
    func @clear(%a, %n) {
    head:
      br lt 0, %n, body, done
    body:
      fill %a, 0, %n, 0
    done:
      ret
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.idioms import Idiom, recognize
from ..transforms.bulk import do_in_bulk
from .rule import Finding, Level, Rule, Witness

MAX_BLOCKS: Final = 8


def loop_idioms(analyses: Analyses) -> Iterator[Finding]:
    function = analyses.function
    for loop in analyses.loops.all if function.reshapable and not function.reentered else ():
        if (
            len(loop.blocks) <= MAX_BLOCKS
            and not loop.header.anchored
            and (idiom := recognize(loop, analyses))
        ):
            yield _finding(idiom, analyses)


def _finding(idiom: Idiom, analyses: Analyses) -> Finding:
    verb, noun = ("copies", "copy") if idiom.value is None else ("fills", "fill")
    store, *others = sorted(idiom.stores, key=analyses.sequence.__getitem__)
    return Finding(
        store,
        f"this loop only {verb} memory, which one {noun} can do at once",
        f"Replace the loop by a {noun}",
        lambda editor: do_in_bulk(editor, analyses, idiom),
        [Witness(idiom.trip.test, "this test counts the iterations")],
        covers=others,
        # What one loop leaves behind may be the start or the limit of another.
        changes=[
            *idiom.loop.blocks,
            idiom.trip.exit,
            *(user.block for result in idiom.results for user in result.users),
        ],
    )


RULE: Final[Rule] = Rule("loop-idiom", Level.WARNING, loop_idioms, needs_loop=True)
