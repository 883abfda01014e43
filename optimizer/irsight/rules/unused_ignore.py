"""A suppression that suppresses nothing.

Only rules that ran are judged, so `--select` does not make the other suppressions look unused.

Before:
    func @same(%x) {
      ret %x ; irsight: ignore[dead-code]
    }

After:
    func @same(%x) {
      ret %x
    }
"""

from typing import Final

from .rule import Level, Rule

RULE: Final[Rule] = Rule("unused-ignore", Level.HINT, fades=True)
