"""The example in each rule's explanation is a test, and the rule pages are made from those."""

import re
from textwrap import dedent

import pytest

from irsight.rules.table import RULES
from tests.support.fixes import DEFAULT_PASSES, analysed, findings, fixed, fixed_alone


def example(rule, heading):
    match = re.search(rf"^{heading}:\n((?:    .*\n|\n)+)", rule.explanation, re.MULTILINE)
    return match and dedent(match[1]).strip("\n") + "\n"


def format_of(text):
    return "llvm" if "define " in text else "jitir" if "func " in text else "v8"


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_example_holds(rule):
    before = example(rule, "Before") or example(rule, "Example")
    rules = {rule.name, "dead-code"} if rule.name == "unused-ignore" else {rule.name}
    document = analysed(format_of(before), before, rules)
    found = findings(document)
    assert {diagnostic.rule for _, diagnostic in found} == {rule.name}
    if (after := example(rule, "After fix-all")) is not None:
        assert fixed(format_of(before), before, DEFAULT_PASSES) == after
    elif (after := example(rule, "After")) is None:
        assert not any(diagnostic.fix_title for _, diagnostic in found)
    elif rule.find is None:
        assert fixed_alone(document, *found[0]) == after
    else:
        assert fixed(format_of(before), before, rules) == after
