"""The rules that the readers, the verifier and the engine report."""

from typing import Final

from ..ir import problems
from .rule import Level, Rule

SYNTAX_ERROR: Final = Rule(
    problems.SYNTAX_ERROR,
    Level.ERROR,
    """Text that cannot be read.

The message says what was expected, and names the nearest opcode to a misspelt one. Reading goes on
at the next line. The function gets no advice until it is repaired; the others are not affected.

Before:
    func @twice(%x) {
      %y = ad %x, %x
      ret %y
    }

After:
    func @twice(%x) {
      %y = add %x, %x
      ret %y
    }
""",
)

UNDEFINED_NAME: Final = Rule(
    problems.UNDEFINED_NAME,
    Level.ERROR,
    """A register, label, function, global or type that is not defined.

The nearest defined name is offered as a quick fix. It is a guess, so fix-all never applies it.

Before:
    func @same(%count) {
      ret %cont
    }

After:
    func @same(%count) {
      ret %count
    }
""",
)

INVALID_IR: Final = Rule(
    problems.INVALID_IR,
    Level.ERROR,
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
""",
)
