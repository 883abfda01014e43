"""Blocks that leave a loop, but lie in the middle of its text.

They run at most once for the whole loop. Moved after it, they no longer stand between the blocks
that run on every iteration. No edge changes. The code after an instruction that may throw is not
parted from it.

Before:
    func @find(%a, %n, %x) {
      %i = mov 0
    loop:
      %e = load %a[%i]
      br eq %e, %x, found, next
    found:
      ret %i
    next:
      %i = add %i, 1
      br lt %i, %n, loop, missing
    missing:
      ret -1
    }

After:
    func @find(%a, %n, %x) {
      %i = mov 0
    loop:
      %e = load %a[%i]
      br eq %e, %x, found, next
    next:
      %i = add %i, 1
      br lt %i, %n, loop, missing
    found:
      ret %i
    missing:
      ret -1
    }
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.loops import Loop
from ..ir.code import Block
from .rule import Finding, Level, Rule, Witness


def break_blocks(analyses: Analyses) -> Iterator[Finding]:
    blocks, dominates = analyses.function.blocks, analyses.dominators.dominates
    if not analyses.loops.all or not analyses.function.reshapable:
        return
    places = {block: place for place, block in enumerate(blocks)}
    reported: set[Block] = set()
    for loop in analyses.loops.all:
        first, last = (
            min(map(places.__getitem__, loop.blocks)),
            max(map(places.__getitem__, loop.blocks)),
        )
        if last - first < len(loop.blocks) or _is_attached(blocks, last + 1):
            continue
        for is_inside, group in groupby(blocks[first:last], loop.blocks.__contains__):
            run = list(group)
            if is_inside or run[0] in reported or not all(dominates(loop.header, b) for b in run):
                continue
            if _is_free(run, blocks, places):
                reported.add(run[0])
                yield _finding(run, loop, blocks[last])


def _is_free(run: list[Block], blocks: list[Block], places: dict[Block, int]) -> bool:
    is_tied = run[0].attached or _is_attached(blocks, places[run[-1]] + 1)
    return bool(run[0].name) and not is_tied


def _is_attached(blocks: list[Block], place: int) -> bool:
    return place < len(blocks) and blocks[place].attached


def _finding(run: list[Block], loop: Loop, last: Block) -> Finding:
    return Finding(
        run[0],
        f"`{run[0].name}` never goes back into the loop, yet lies inside the one that starts",
        "Move it after the loop",
        lambda editor: editor.move_blocks(run, after=last),
        [Witness(loop.header, "the loop starts here")],
        cites_line=True,
        changes=run,
        needs=[last],
    )


RULE: Final[Rule] = Rule("break-block", Level.HINT, break_blocks, needs_loop=True)
