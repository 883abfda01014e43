"""The branch peepholes that simplify a condition."""

from collections.abc import Iterator
from typing import Final

from ...analysis.cache import Analyses
from ...analysis.conditions import negation_of
from ...analysis.ranges import Ranges
from ...ir import ops, predicates
from ...ir.code import Instr, comparison_of, defined_by, is_only_user
from ...ir.editor import Editor
from ...ir.values import Const, Value, Var, int_of
from ..rule import Finding, Witness

_RANGE_TITLE: Final = "Test the range with one unsigned comparison"

_Test = tuple[int, Value, Value]


def condition_peepholes(analyses: Analyses) -> Iterator[Finding]:
    dialect = analyses.function.dialect
    for block in analyses.dominators.order:
        branch = block.terminator
        if branch.op is ops.BRANCH and not branch.fixed and branch not in analyses.explained:
            finding = _inverted(branch, analyses) or _two_tests(branch, analyses)
            finding = finding or (_fused(branch, analyses) if dialect.fused_branches else None)
            if finding is not None:
                yield finding
    for instr in analyses.reachable if dialect.unsigned_tests else ():
        if instr.op is ops.AND and (finding := _both_tests(instr, analyses)):
            yield finding


def _only_feeds(value: Value, user: Instr, analyses: Analyses) -> Instr | None:
    """What computes `value` for `user` alone, from operands that `user` could name too."""
    if not isinstance(value, Var) or not is_only_user(user, value) or value.pinned:
        return None
    made = value.definition
    if (
        made.fixed
        or made.implicit
        or not all(_is_at_hand(arg, user, analyses) for arg in made.args)
    ):
        return None
    return made


def _is_at_hand(value: Value, at: Instr, analyses: Analyses) -> bool:
    if value.name == analyses.function.dialect.accumulator:
        return False
    return analyses.registers is None or analyses.registers.holds(value, at)


def _inverted(branch: Instr, analyses: Analyses) -> Finding | None:
    made = _only_feeds(branch.args[0], branch, analyses) if branch.detail is None else None
    if made is None or negation_of(made) is None or branch.flags:
        return None

    def fix(editor: Editor) -> None:
        editor.set_args(branch, made.args[:1])
        editor.set_targets(branch.block, branch.blocks[::-1])
        editor.delete(made)

    message = "this negation only feeds a branch, which can swap its targets instead"
    related = [Witness(branch, "the branch")]
    return Finding(made, message, "Swap the branch's targets", fix, related, changes=[branch])


def _fused(branch: Instr, analyses: Analyses) -> Finding | None:
    made = _only_feeds(branch.args[0], branch, analyses) if branch.detail is None else None
    if made is None or made.op is not ops.COMPARE or made.block is not branch.block:
        return None

    def fix(editor: Editor) -> None:
        editor.become(branch, ops.BRANCH, made.args, made.detail)
        editor.delete(made)

    message = "this comparison only feeds a branch, which can make it itself"
    related = [Witness(branch, "the branch")]
    return Finding(made, message, "Compare in the branch", fix, related, changes=[branch])


def _as_range(lower: _Test, upper: _Test) -> tuple[Value, Value] | None:
    """The index and the limit, if the tests are `0 <= index` and `index < limit`."""
    for predicate, index, zero in (lower, _mirrored(lower)):
        if (predicate, int_of(zero)) in (
            (predicates.GE, 0),
            (predicates.GT, -1),
        ) and zero.type.bits > 1:
            for other, same, limit in (upper, _mirrored(upper)):
                if other == predicates.LT and same is index:
                    return index, limit
    return None


def _mirrored(test: _Test) -> _Test:
    return predicates.swapped(test[0]), test[2], test[1]


def _both_tests(both: Instr, analyses: Analyses) -> Finding | None:
    if both.fixed or not all(defined_by(arg, ops.COMPARE) for arg in both.args):
        return None
    first, second = (_only_feeds(arg, both, analyses) for arg in both.args)
    if first is None or second is None:
        return None
    a, b = ((test.detail, test.args[0], test.args[1]) for test in (first, second))
    found = _as_range(a, b) or _as_range(b, a)
    if found is None or not Ranges(analyses.numbering).is_never_negative(found[1], both):
        return None

    def fix(editor: Editor) -> None:
        editor.become(both, ops.COMPARE, found, predicates.ULT)
        editor.delete(first)
        editor.delete(second)

    tests = [first, second]
    return Finding(both, _range_message(*found), _RANGE_TITLE, fix, covers=tests, changes=tests)


def _two_tests(first: Instr, analyses: Analyses) -> Finding | None:
    """A branch on the lower bound, and in a block of its own a branch on the upper."""
    function = analyses.function
    if not function.dialect.unsigned_tests or not function.reshapable:
        return None
    for inner, outside in (first.blocks, first.blocks[::-1]):
        second = inner.terminator
        if len(inner.instrs) > 2 or len(inner.preds) > 1 or second.op is not ops.BRANCH:
            continue
        if second.blocks.count(outside) != 1 or second.fixed or inner is first.block:
            continue
        lower, upper = (
            _test_of(first, first.blocks[0] is inner),
            _test_of(second, second.blocks[1] is outside),
        )
        found = lower and upper and _as_range(lower, upper)
        compare = (
            second if second.detail is not None else _only_feeds(second.args[0], second, analyses)
        )
        if not found or compare is not inner.instrs[0]:
            continue
        index, limit = found
        # The second test will run for a negative index too, so it must be harmless then.
        is_harmless = isinstance(limit, Const) or defined_by(limit, ops.LENGTH)
        agree = all(phi.incoming(first.block) is phi.incoming(inner) for phi in outside.phis())
        if is_harmless and agree and Ranges(analyses.numbering).is_never_negative(limit, first):
            return _merged_branches(
                first, second, compare, (index, limit), second.blocks[1] is outside
            )
    return None


def _merged_branches(
    first: Instr, second: Instr, compare: Instr, bounds: tuple[Value, Value], holds: bool
) -> Finding:
    def fix(editor: Editor) -> None:
        editor.become(compare, compare.op, bounds, predicates.ULT)
        if not holds:
            editor.set_targets(second.block, second.blocks[::-1])
        editor.jump(first.block, second.block)

    related = [Witness(second, "the test of the upper bound")]
    changes = [second, compare]
    return Finding(
        first, _range_message(*bounds), _RANGE_TITLE, fix, related, covers=changes, changes=changes
    )


def _test_of(branch: Instr, holds: bool) -> _Test | None:
    compare = comparison_of(branch)
    if compare is None:
        return None
    predicate = compare.detail if holds else predicates.negated(compare.detail)
    return predicate, compare.args[0], compare.args[1]


def _range_message(index: Value, limit: Value) -> str:
    return f"`0 <= {index.name}` and `{index.name} < {limit.name}` are one unsigned comparison"
