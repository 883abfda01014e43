"""A computation or phi that equals a value already at hand.

Operands may be swapped where the operation allows it. By default numbering is optimistic, so two
counters that advance together are one value. A call counts if it neither reads nor writes memory.

Sound because the earlier value is computed on every path to the later one. If the two differ in
flags such as `nsw`, the survivor keeps only those that both have.

Before:
    func @square_of_sum(%a, %b) {
      %s = add %a, %b
      %t = add %b, %a
      %p = mul %s, %t
      ret %p
    }

After:
    func @square_of_sum(%a, %b) {
      %s = add %a, %b
      %p = mul %s, %s
      ret %p
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.identities import is_copy
from ..ir.code import Instr
from ..ir.effects import INSPECTS
from ..ir.values import Const, Var
from ..transforms.reuse import Reuse, merge_lookalike, reuse
from .rule import Finding, Level, Rule, Witness


def redundant_values(analyses: Analyses) -> Iterator[Finding]:
    numbering = analyses.numbering
    for result, number in numbering.numbers.items():
        assert isinstance(result, Var)
        instr = result.definition
        if instr.implicit or instr.effects & INSPECTS or isinstance(number, Const):
            continue
        if instr in numbering.folded or instr in analyses.explained or is_copy(instr):
            continue
        equal = analyses.holders.earlier_equal(result)
        if equal is not None and (plan := reuse(analyses, instr, equal)) is not None:
            yield _same_value(instr, equal, plan)
    for instr, earlier in numbering.lookalikes.items():
        if not instr.effects & INSPECTS and (plan := merge_lookalike(analyses, instr, earlier)):
            yield _same_value(instr, earlier.results[0], plan)


def _same_value(instr: Instr, equal: Var, plan: Reuse) -> Finding:
    return Finding(
        instr,
        f"`{instr.results[0].name}` is the same value as `{equal.name}`",
        f"Reuse `{equal.name}`",
        related=[Witness(equal.definition, f"`{equal.name}` is defined here")],
        cites_line=True,
    ).fixed_by(plan)


RULE: Final[Rule] = Rule("redundant-value", Level.WARNING, redundant_values, fades=True)
