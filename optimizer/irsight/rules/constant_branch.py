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
from ..ir import ops
from ..ir.code import Block, Instr
from .rule import Finding, Level, Rule


def constant_branches(analyses: Analyses) -> Iterator[Finding]:
    numbering = analyses.numbering
    for branch, target in numbering.taken.items() if analyses.function.reshapable else ():
        yield _always(branch, target).given(numbering.witnesses.get(branch))


def _always(branch: Instr, target: Block) -> Finding:
    message, title = f"this always goes to `{target.name}`", f"Jump to `{target.name}`"
    return Finding(branch, message, title, lambda editor: editor.jump(branch.block, target))


RULE: Final[Rule] = Rule(
    "constant-branch", Level.WARNING, constant_branches, needs_op=(ops.BRANCH, ops.SWITCH)
)
