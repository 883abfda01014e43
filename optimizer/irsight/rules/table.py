"""Every rule. `PASSES` is the order in which they report and are fixed."""

from typing import Final

from . import errors, no_advice, unused_ignore
from .rule import Rule

ERRORS: Final = (errors.SYNTAX_ERROR, errors.UNDEFINED_NAME, errors.INVALID_IR)
PASSES: Final[tuple[Rule, ...]] = ()
UNUSED_IGNORE: Final = unused_ignore.RULE
RULES: Final = {rule.name: rule for rule in (*ERRORS, *PASSES, UNUSED_IGNORE, no_advice.RULE)}
