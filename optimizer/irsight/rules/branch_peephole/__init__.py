"""A branch or jump that can be simpler.

A comparison or a negation that only feeds a branch goes into it. `0 <= i` and `i < n` become one
unsigned test, where `n` is known not to be negative. A jump to a jump goes straight on, a jump to
the next statement goes, and two blocks that only a jump joins become one.

Where a program costs as much as the statements that it runs, as in Bril, a jump to a lone return
becomes that return, a return at the very end goes, and the jumps back to a small loop test become
copies of it. Each path then runs the same instructions as before, less one.

Sound because the branch can still name the operands, and each phi keeps one value for each edge. A
block whose address is taken, or that an exception enters, is never bypassed or merged.

Before:
    func @smaller(%a, %b) {
      %less = lt %a, %b
      br %less, first, second
    first:
      ret %a
    second:
      ret %b
    }

After:
    func @smaller(%a, %b) {
      br lt %a, %b, first, second
    first:
      ret %a
    second:
      ret %b
    }
"""

from collections.abc import Iterator
from typing import Final

from ...analysis.cache import Analyses
from ..rule import Finding, Level, Rule
from .conditions import condition_peepholes
from .copies import copy_peepholes
from .jumps import jump_peepholes


def branch_peepholes(analyses: Analyses) -> Iterator[Finding]:
    yield from condition_peepholes(analyses)
    simpler = list(jump_peepholes(analyses))
    yield from simpler
    taken = {finding.at for finding in simpler}
    yield from (f for f in copy_peepholes(analyses) if taken.isdisjoint((f.at, *f.covers)))


RULE: Final[Rule] = Rule("branch-peephole", Level.WARNING, branch_peepholes)
