"""A computation whose result is a constant, or one of its own inputs.

Constants are followed through phis, round loops, and from the branches and guards above: past a
test of `%n` against 3, `%n` is 3.

Sound because folding is exact for each integer width and float type, and is the very arithmetic
that `irsight run` uses. Nothing is folded that would throw, that the language leaves undefined, or
that depends on the target. `x + 0.0`, `x * 0.0` and `x == x` on floats are not identities.

Before:
    func @area(%x) {
      %side = add 2, 4
      %a = mul %x, %side
      %b = add %a, 0
      ret %b
    }

After:
    func @area(%x) {
      %a = mul %x, 6
      ret %a
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..ir import ops
from ..ir.code import Instr
from ..ir.values import Const, Value
from ..transforms.reuse import reuse
from .rule import Finding, Level, Rule


def constant_values(analyses: Analyses) -> Iterator[Finding]:
    numbering = analyses.numbering
    for instr, value in _known_results(analyses):
        number = numbering.of(value)
        value = number if isinstance(number, Const) else value
        if instr in analyses.explained or (plan := reuse(analyses, instr, value)) is None:
            continue
        message = f"`{instr.results[0].name}` is always `{value.name}`"
        title = f"Fold to `{value.name}`"
        finding = Finding(instr, message, title).fixed_by(plan)
        yield finding.given(numbering.witnesses.get(instr))


def _known_results(analyses: Analyses) -> Iterator[tuple[Instr, Value]]:
    numbering = analyses.numbering
    yield from numbering.folded.items()
    for block in numbering.reached:
        for phi in block.phis() if block.instrs[0].op is ops.PHI else ():
            if isinstance(number := numbering.of(phi.results[0]), Const):
                yield phi, number


RULE: Final[Rule] = Rule("constant-value", Level.WARNING, constant_values, fades=True)
