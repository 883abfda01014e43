"""Programs that a tempting but wrong rewrite breaks."""

import csv
import re
from pathlib import Path

import pytest

from tests.support import judges
from tests.support.fixes import analysed, fixable, fixed, fixed_alone, read

TRAPS = Path(__file__).parents[1] / "programs/llvm-traps"
EXIT_CODES = {
    row["file"]: int(row["exit"])
    for row in csv.DictReader(read(TRAPS / "EXPECTED.tsv").splitlines(), delimiter="\t")
}


def outcomes(name):
    """The program after fix-all, and after each single fix."""
    text = read(TRAPS / name)
    document = analysed("llvm", text)
    return [fixed("llvm", text), *(fixed_alone(document, *found) for found in fixable(document))]


def code(text):
    return re.sub(r";.*", "", text)


def feeder(text, user):
    """The instruction that defines the first operand of `user`."""
    operand = re.search(rf"{user} = [^%]*(%[\w.]+)", text)[1]
    return re.search(rf"{re.escape(operand)} = (.*)", text)[1]


@pytest.mark.judge
@pytest.mark.parametrize("name", EXIT_CODES)
def test_the_exit_code_stays(name):
    for text in set(outcomes(name)):
        assert judges.llvm_as(text) == ""
        assert judges.lli(text)[0] == EXIT_CODES[name], text


def test_a_division_that_may_overflow_is_not_hoisted():
    for text in map(code, outcomes("division-by-minus-one.ll")):
        assert "sdiv" not in re.search(r"@f\(.*?entry:(.*?)\n\S+:", text, re.DOTALL)[1]


def test_a_freeze_is_no_copy():
    for text in map(code, outcomes("freeze.ll")):
        assert not re.search(r"\b(or|icmp|udiv|br) .*%bad\b", text)


def test_a_reused_sum_does_not_gain_a_promise():
    for text in map(code, outcomes("nsw-flag.ll")):
        assert "nsw" not in feeder(text, "%grew")


def test_a_reused_load_does_not_gain_a_promise():
    for text in map(code, outcomes("load-metadata.ll")):
        assert "!range" not in feeder(text, "%big")
