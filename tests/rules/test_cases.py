"""Each file in `cases/RULE/` is a test of that rule.

A line on which the rule must fire ends with `; expect: PART OF THE MESSAGE`. On all other lines it
must not. `NAME.fixed.SUFFIX` is what fixing with that rule alone gives; if there is no such file,
nothing may change. Run with `IRSIGHT_BLESS=1` to write those files, and read what changed.
"""

import os
import re
from pathlib import Path

import pytest

from irsight.engine.unit import Unit
from irsight.formats.catalog import name_by_suffix
from irsight.rules.table import PASSES
from tests.support import judges
from tests.support.fixes import analysed, findings, fixable, fixed, fixed_alone, read

FOLDER = Path(__file__).with_name("cases")
CASES = [path for path in sorted(FOLDER.glob("*/*")) if ".fixed" not in path.suffixes]


def name_of(path):
    return str(path.relative_to(FOLDER))


def load(path):
    return name_by_suffix(path.name), read(path), {path.parent.name}


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_fires_only_where_expected(path):
    _, text, _ = load(path)
    lines = (re.search(r"[;#] expect: (.*)", line) for line in text.split("\n"))
    expected = {number: match[1] for number, match in enumerate(lines, 1) if match}
    document = analysed(*load(path))
    found = {
        document.parts.position(part, diagnostic.span.start).line + 1: document.message(
            part, diagnostic
        )
        for part, diagnostic in findings(document)
    }
    matched = {
        n: expected[n] if expected.get(n, "\0") in said else said for n, said in found.items()
    }
    assert matched == expected


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_fix(path):
    result, beside = fixed(*load(path)), path.with_suffix(f".fixed{path.suffix}")
    if os.environ.get("IRSIGHT_BLESS") and result != read(path):
        beside.write_text(result, "utf-8")
    assert result == read(beside if beside.exists() else path)


@pytest.mark.judge
@pytest.mark.parametrize("path", [path for path in CASES if path.suffix == ".ll"], ids=name_of)
def test_llvm_agrees(path):
    document, text = analysed(*load(path)), read(path)
    singles = [fixed_alone(document, *found) for found in fixable(document)]
    behaviour = judges.lli(text) if "@main(" in text else None
    for result in {text, fixed(*load(path)), fixed("llvm", text), *singles}:
        assert judges.llvm_as(result) == ""
        assert behaviour is None or judges.lli(result) == behaviour


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_a_rule_that_is_skipped_would_have_found_nothing(path):
    document = analysed(*load(path))
    for part in document.parts.all:
        if part.chunk.name is not None:
            unit = Unit(document.context(part), part.chunk.text)
            skipped = [rule for rule in PASSES if not rule.may_apply(unit.analyses)]
            assert [rule.name for rule in skipped if unit.findings(rule)] == []


def test_every_rule_has_cases():
    assert {path.parent.name for path in CASES} == {rule.name for rule in PASSES}
