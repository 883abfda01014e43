"""Text that can be read, but breaks a rule of its language.

A name is defined twice; a use is not dominated by its definition; a phi and the predecessors of
its block disagree; a block has no terminator; an operand has the wrong type, or a call the wrong
number of them; numbered values are out of order; or paths disagree on the open regions.
Renumbering is offered as a quick fix.

Before:
    define i32 @next(i32 %0) {
      %3 = add i32 %0, 1
      %2 = add i32 %3, %3
      ret i32 %2
    }

After:
    define i32 @next(i32 %0) {
      %2 = add i32 %0, 1
      %3 = add i32 %2, %2
      ret i32 %3
    }
"""

from typing import Final

from ..ir.problems import INVALID_IR
from .rule import Level, Rule

RULE: Final[Rule] = Rule(INVALID_IR, Level.ERROR)
