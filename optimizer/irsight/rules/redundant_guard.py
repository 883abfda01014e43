"""A guard that cannot fail.

Its condition is a constant, an earlier guard or branch has tested it, or it checks the shape of an
object made here. A bounds check is also proven from the loop around it: an index that starts at
zero, only grows, and is tested against the length is in range.

Sound because each step of such a proof allows for wrapping: `%i + 1` is greater than `%i` only
where `%i` is known to be less than something.

Before:
    func @slow(%i) {
      print %i
    }
    func @show(%a) {
      %n = len %a
      %i = mov 0
    head:
      br lt %i, %n, body, done
    body:
      %inside = ult %i, %n
      guard %inside else @slow(%i)
      print %i
      %i = add %i, 1
      jmp head
    done:
      ret
    }

After:
    func @slow(%i) {
      print %i
    }
    func @show(%a) {
      %n = len %a
      %i = mov 0
    head:
      br lt %i, %n, body, done
    body:
      %inside = ult %i, %n
      print %i
      %i = add %i, 1
      jmp head
    done:
      ret
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.ranges import Ranges
from ..ir import ops
from .rule import Finding, Level, Rule, deletion

_GUARDS: Final = (ops.GUARD, ops.ASSUME)


def redundant_guards(analyses: Analyses) -> Iterator[Finding]:
    for guard in [instr for instr in analyses.reachable if instr.op in _GUARDS]:
        numbering, condition = analyses.numbering, guard.args[0]
        if guard.block not in numbering.reached:
            continue
        finding = Finding(guard, "this guard always passes", "Delete the guard", deletion(guard))
        if guard in numbering.passing:
            yield finding.given(numbering.witnesses.get(guard))
        elif Ranges(numbering).is_true(condition, guard):
            finding.message += f": the tests above keep `{condition.name}` true"
            yield finding


RULE: Final[Rule] = Rule(
    "redundant-guard", Level.WARNING, redundant_guards, fades=True, needs_op=_GUARDS
)
