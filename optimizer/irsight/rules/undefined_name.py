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
"""

from typing import Final

from ..ir.problems import UNDEFINED_NAME
from .rule import Level, Rule

RULE: Final[Rule] = Rule(UNDEFINED_NAME, Level.ERROR)
