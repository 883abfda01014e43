"""Valid input on which irsight gives no advice, and the reason.

A dump may use an opcode that irsight does not know, or lack a part that the rules depend on. Any
advice could then be wrong, so there is this one message instead. It is shown whatever is selected,
unless it is ignored by name.

Example:
    LdaZero
    LdaTomorrow r0
    Return
"""

from typing import Final

from ..ir.problems import NO_ADVICE
from .rule import Level, Rule

RULE: Final[Rule] = Rule(NO_ADVICE, Level.HINT)
