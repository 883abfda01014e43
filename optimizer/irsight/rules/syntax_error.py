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
"""

from typing import Final

from ..ir.problems import SYNTAX_ERROR
from .rule import Level, Rule

RULE: Final[Rule] = Rule(SYNTAX_ERROR, Level.ERROR)
