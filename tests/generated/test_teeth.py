from pathlib import Path

import pytest

import irsight
from campaigns.teeth import MUTATIONS, verdict
from irsight.rules.table import PASSES


@pytest.mark.parametrize("mutation", MUTATIONS, ids=lambda mutation: mutation.forgets)
def test_the_condition_is_still_there_to_be_taken_out(mutation):
    source = Path(irsight.__file__).parent / mutation.file
    assert source.read_text("utf-8").count(mutation.condition) == 1


def test_every_rule_with_a_fix_is_mutated():
    unfixable = {"escaping-allocation"}
    assert {mutation.rule for mutation in MUTATIONS} == {rule.name for rule in PASSES} - unfixable


@pytest.mark.interpreted
def test_a_mutation_is_caught():
    assert verdict(MUTATIONS[0]).startswith("caught")
