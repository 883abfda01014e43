"""A branch or switch that always goes the same way.

Its condition is a constant, or an earlier test on every path to it has settled the matter. The
blocks that it no longer reaches are left to `unreachable-block`.

Before:
    func @sign(%x) {
      br lt %x, 0, negative, other
    negative:
      br le %x, 0, minus, other
    minus:
      ret -1
    other:
      ret 1
    }

After:
    func @sign(%x) {
      br lt %x, 0, negative, other
    negative:
      jmp minus
    minus:
      ret -1
    other:
      ret 1
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..ir.code import Block, Instr
from .rule import Finding, Level, Rule, Witness


def constant_branches(analyses: Analyses) -> Iterator[Finding]:
    numbering = analyses.numbering
    for branch, target in numbering.taken.items() if analyses.function.reshapable else ():
        yield _always(branch, target, numbering.witnesses.get(branch))


def _always(branch: Instr, target: Block, test: Instr | None) -> Finding:
    return Finding(
        branch,
        f"this always goes to `{target.name}`" + (", given the test" if test else ""),
        f"Jump to `{target.name}`",
        lambda editor: editor.jump(branch.block, target),
        [Witness(test, "this test decides it")] if test else (),
        cites_line=test is not None,
    )


RULE: Final = Rule("constant-branch", Level.WARNING, __doc__, constant_branches)
