"""Bril's own tests and benchmarks. `make bril-benchmarks` also runs the long ones."""

import csv
from random import Random

import pytest

from tests.support import judges
from tests.support.bril import errors, execute, fixed, single_fixes, text_of

pytestmark = pytest.mark.judge
LONG = 30_000


def table(name):
    with (judges.corpus("bril") / name).open(encoding="utf-8") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_every_program_prints_the_same_before_and_after_fixes():
    root = judges.corpus("bril")
    counts = {root / row["program"]: int(row["baseline_dyn"]) for row in table("baseline.tsv")}
    programs = [out.with_suffix(".bril") for out in sorted(root.rglob("*.out"))]
    assert len(programs) > 170
    for path in programs:
        text, expected = text_of(path), text_of(path.with_suffix(".out"))
        assert errors(text) == [], path
        better = fixed(text)
        assert fixed(better) == better, path
        if counts.get(path, 0) > LONG or path.stem.startswith("alloc_"):
            continue
        output, outcome = execute(text)
        assert (output, outcome.stop) == (expected, None), path
        assert outcome.profile.instructions == counts.get(path, outcome.profile.instructions), path
        singles = single_fixes(text, lambda found: Random(0).sample(found, min(3, len(found))))
        for rule, after in [("fix-all", better), *singles]:
            output, outcome = execute(after)
            assert (output, outcome.stop) == (expected, None), (path, rule)


def test_every_bad_program_gets_a_located_error():
    root = judges.corpus("bril")
    rows = table("errors.tsv")
    assert len(rows) > 100
    for row in rows:
        text = text_of(root / row["program"])
        lines = {line for line, _, _ in errors(text)}
        if row["checker"] == "brilck":
            assert int(row["message"].partition(":")[0]) in lines, row
        elif not lines:
            assert row["checker"] == "brili"
            assert execute(text)[1].stop.span, row
