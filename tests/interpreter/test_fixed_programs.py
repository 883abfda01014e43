"""Each example program prints the same after fix-all, and then meets its stated bounds."""

import re
from pathlib import Path

import pytest

from irsight.engine.batch import fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.jitir import FORMAT
from irsight.interpreter import run
from irsight.ir.text import apply_edits
from tests.generated.behaviour import read_functions
from tests.generated.soundness import FIX_ALL

PROGRAMS = sorted((Path(__file__).parents[1] / "programs" / "jitir").glob("*.jitir"))


@pytest.mark.parametrize("rules", [frozenset(), *FIX_ALL.values()], ids=["unfixed", *FIX_ALL])
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_output_and_bounds(path, rules):
    text, lines = path.read_text("utf-8"), []
    rewrite = fix_document(Document(FORMAT, text, Options(rules)), rules)
    outcome = run(read_functions(apply_edits(text, rewrite.edits)), output=lines.append)
    assert (rewrite.faults, outcome.stop) == ([], None)
    assert lines == path.with_suffix(".out").read_text("utf-8").splitlines()
    for count, bound in re.findall(r"; after: (\w+) <= (\d+)", text):
        assert (getattr(outcome.profile, count) <= int(bound)) == bool(rules)
