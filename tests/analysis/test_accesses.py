"""The index of a long block only saves steps, so short programs get the same findings with it."""

from pathlib import Path
from random import Random

import pytest

from irsight.analysis import accesses, fates
from irsight.formats.catalog import name_by_suffix
from tests.generated.motifs import LLVM, draw, written
from tests.generated.programs import generate
from tests.support.fixes import described, read

RULES = {"dead-store", "redundant-load"}
CASES = Path(__file__).parents[1] / "rules/cases"


def programs():
    for path in sorted(path for rule in RULES for path in (CASES / rule).iterdir()):
        yield name_by_suffix(path.name), read(path)
    for seed in range(60):
        yield "jitir", generate(Random(seed))
        text = written(LLVM, draw(Random(seed)), 3)
        yield "llvm", text if seed % 2 else text.replace("target datalayout", "; none")


@pytest.mark.interpreted
@pytest.mark.parametrize("suspects", [1, accesses.MAX_SUSPECTS])
def test_skipping_accesses_changes_no_finding(suspects, monkeypatch):
    monkeypatch.setattr(accesses, "MAX_SUSPECTS", suspects)

    def found(min_indexed):
        for module in (accesses, fates):
            monkeypatch.setattr(module, "MIN_INDEXED", min_indexed)
        return [described(*program, RULES) for program in programs()]

    assert found(0) == found(10_000)
