"""Files as users save them give the same findings and fixes, and keep their habits."""

import re
from collections import Counter
from itertools import cycle

import pytest

from irsight.formats.catalog import CATALOG
from tests.robustness.samples import SAMPLES

ODD = (
    "\f \v \x1c \x85 \u2028 \u2029 😀 é \" ' { } ( [ /* ; # // ".encode() + b"\xff\xc3 \xed\xa0\x80"
)
HABITS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "tabs": lambda data: re.sub(rb"(?m)^ +", b"\t", data),
    "no last newline": lambda data: data.removesuffix(b"\n"),
    "odd comments": lambda data: data.replace(b"~", ODD),
}


def annotated(sample):
    """Each line has a comment of its own."""
    return sample.with_comments(lambda _, number: b"<%d~>" % number)


def results(sample, fix, data):
    return [fix(data), *sample.single_fixes(data)]


def test_every_format_has_a_sample():
    assert all(any(s.name.endswith(entry.suffix) for s in SAMPLES) for entry in CATALOG)


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_changes_no_finding_and_survives_every_fix(sample, check, fix, habit):
    plain, saved = annotated(sample) if "comments" in habit else sample.data, HABITS[habit]
    assert check(saved(plain)) == check(plain) != []
    expected = results(sample, fix, plain)
    assert plain not in expected
    actual = results(sample, fix, saved(plain))
    if habit == "tabs":  # A dump's margin is laid out anew when a fix moves a source position.
        actual = [*map(saved, actual)] if sample.name.endswith(".v8bc") else actual
    assert actual == [*map(saved, expected)]


def test_comments_change_no_finding_and_all_survive(sample, check, fix):
    data = annotated(sample)
    assert check(data) == check(sample.data)
    for result in results(sample, fix, data):
        assert Counter(re.findall(rb"<\d+~>", result)) == Counter(re.findall(rb"<\d+~>", data))


def test_each_line_keeps_its_own_end(sample, check, fix):
    plain, ends = annotated(sample), cycle([b"\r\n", b"\n", b"\n"])
    mixed = re.sub(rb"\n", lambda _: next(ends), plain)
    assert check(mixed) == check(plain)
    pairs = zip(results(sample, fix, plain), results(sample, fix, mixed), strict=True)
    for expected, actual in pairs:
        assert actual.replace(b"\r\n", b"\n") == expected
        untouched = set(expected.splitlines())
        kept = [line for line in mixed.splitlines(keepends=True) if line.rstrip() in untouched]
        assert set(kept) <= set(actual.splitlines(keepends=True))


@pytest.mark.parametrize("blanks", [b" \t", b"\f"], ids=["blanks", "form feed"])
def test_blanks_at_line_ends_change_no_finding(sample, check, fix, blanks):
    data = sample.data.replace(b"\n", blanks + b"\n")
    assert check(data) == check(sample.data)
    assert fix(data).split() == fix(sample.data).split()
