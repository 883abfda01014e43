"""Whatever LLVM accepts, it still accepts once it is fixed, and nothing is then left to fix."""

import csv

import pytest

from tests.support import judges
from tests.support.fixes import fixed, read

SHARES = 8


@pytest.mark.judge
@pytest.mark.parametrize("share", range(SHARES))
def test_fixed_files_are_accepted(share):
    folder = judges.corpus("llvm")
    rows = csv.DictReader(read(folder / "ACCEPT.tsv").splitlines(), delimiter="\t")
    names = [row["file"] for row in rows if row["llvm_as_19"] == "ok"]
    assert names
    for name in names[share::SHARES]:
        text = read(folder / name)
        result = fixed("llvm", text)
        if result != text:
            assert judges.llvm_as(result) in ("", judges.llvm_as(text)), name
            assert fixed("llvm", result) == result, name
