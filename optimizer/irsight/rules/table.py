"""Every rule. `PASSES` is the order in which they report and are fixed."""

from typing import Final

from . import (
    branch_peephole,
    break_block,
    constant_branch,
    constant_value,
    dead_code,
    dead_store,
    errors,
    escaping_allocation,
    loop_idiom,
    loop_invariant,
    no_advice,
    redundant_guard,
    redundant_load,
    redundant_move,
    redundant_value,
    register_pressure,
    sinkable_allocation,
    unreachable_block,
    unused_ignore,
)

ERRORS: Final = (errors.SYNTAX_ERROR, errors.UNDEFINED_NAME, errors.INVALID_IR)
PASSES: Final = (
    unreachable_block.RULE,
    sinkable_allocation.RULE,
    redundant_move.RULE,
    constant_value.RULE,
    constant_branch.RULE,
    redundant_guard.RULE,
    redundant_load.RULE,
    redundant_value.RULE,
    dead_store.RULE,
    dead_code.RULE,
    loop_idiom.RULE,
    loop_invariant.RULE,
    branch_peephole.RULE,
    escaping_allocation.RULE,
    break_block.RULE,
    register_pressure.RULE,
)
UNUSED_IGNORE: Final = unused_ignore.RULE
RULES: Final = {rule.name: rule for rule in (*ERRORS, *PASSES, UNUSED_IGNORE, no_advice.RULE)}
