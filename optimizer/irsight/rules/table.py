"""Every rule. `PASSES` is the order in which they report and are fixed."""

from typing import Final

from . import (
    branch_peephole,
    break_block,
    constant_branch,
    constant_value,
    dead_code,
    dead_store,
    escaping_allocation,
    invalid_ir,
    loop_idiom,
    loop_invariant,
    no_advice,
    redundant_guard,
    redundant_load,
    redundant_move,
    redundant_value,
    register_pressure,
    sinkable_allocation,
    syntax_error,
    undefined_name,
    unreachable_block,
    unused_ignore,
)

ERRORS: Final = (syntax_error.RULE, undefined_name.RULE, invalid_ir.RULE)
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
