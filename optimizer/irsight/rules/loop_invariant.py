"""A value, load or guard that is the same on every iteration of a loop.

It moves to the landing pad, the block from which the loop is entered, which is made if there is
none. It leaves the outermost loop that it can, together with the invariant values that it needs.

Sound because its operands come from outside the loop, and nothing in the loop may write what it
reads. What may fault is moved only if the first iteration is certain to run it, behind a copy of
the loop's test if need be. A guard must also come before anything observable, and takes the first
iteration's snapshot. A cycle with several ways in is left alone.

Before:
    func @count(%n) {
      %i = mov 0
    loop:
      %limit = mul %n, 2
      %i = add %i, 1
      br lt %i, %limit, loop, done
    done:
      ret %i
    }

After:
    func @count(%n) {
      %i = mov 0
      %limit = mul %n, 2
    loop:
      %i = add %i, 1
      br lt %i, %limit, loop, done
    done:
      ret %i
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.invariance import Hoist, find_hoists
from ..ir import ops
from ..ir.code import Instr
from ..transforms.hoisting import Hoister
from .rule import Finding, Level, Rule, Witness


def loop_invariants(analyses: Analyses) -> Iterator[Finding]:
    hoists = find_hoists(analyses)
    hoister = Hoister(analyses)
    taken_along: set[Instr] = set()
    findings = []
    for instr, hoist in reversed(hoists.items()):
        if instr not in taken_along or instr.op is ops.GUARD:
            findings.append(_finding(hoist, hoister, _not_yet_taken(hoist, taken_along)))
    return reversed(findings)


def _not_yet_taken(hoist: Hoist, taken: set[Instr]) -> list[Instr]:
    found = [hoist]
    for later in found:
        for earlier in later.after:
            if earlier.instr not in taken:
                taken.add(earlier.instr)
                found.append(earlier)
    return [earlier.instr for earlier in found[1:]]


def _finding(hoist: Hoist, hoister: Hoister, along: list[Instr]) -> Finding:
    instr, header = hoist.instr, hoist.loop.header
    what = f"`{instr.result.name}` is the same" if instr.result else "this guard decides the same"
    related = [Witness(other, "invariant too, and hoisted with it") for other in along]
    return Finding(
        instr,
        f"{what} on every iteration of the loop" + (" that starts" if header.start >= 0 else ""),
        "Hoist behind a copy of the loop test" if hoist.is_tested else "Hoist out of the loop",
        lambda editor: hoister.hoist(editor, hoist),
        [Witness(header, "the loop starts here"), *related],
        cites_line=True,
        covers=along,
    )


RULE: Final[Rule] = Rule("loop-invariant", Level.WARNING, loop_invariants, needs_loop=True)
