"""`irsight: ignore` in the comment syntax of each format."""

import re

import pytest

from tests.robustness.invariants import RULES
from tests.support.fixes import fixed

UNUSED = b"irsight: ignore[redundant-guard]"


def ignore(*rules):
    return f"irsight: ignore[{', '.join(sorted(rules))}]".encode()


def places(findings):
    return [(rule, line) for rule, line, _ in findings]


def test_a_comment_hides_the_finding_on_its_line_and_no_fix_makes_it(sample, check, fix):
    for rule, line in places(check(sample.data)):
        data = sample.with_comment_on(line, ignore(rule))
        assert not {(rule, line), ("unused-ignore", line)} & set(places(check(data)))
        for result in (fix(data, rule), *sample.single_fixes(data)):
            (kept,) = [text for text in result.splitlines() if ignore(rule) in text]
            assert re.search(rb"[a-zA-Z]{3}", kept.partition(sample.comment)[0]), "no code is left"


def test_when_all_is_ignored_nothing_is_fixed(sample, check, fix):
    data = sample.data
    for _ in range(data.count(b"\n")):  # Hiding one finding can bring out another.
        data, *_ = sample.ignorings(data) or [data]
    assert check(data) == []
    assert fix(data) == data


def test_on_a_header_it_covers_the_function(sample, check, fix):
    rules = {rule for rule, _ in places(check(sample.data))}
    data = sample.with_comment_on(sample.header_line, ignore(*rules))
    assert not (rules | {"unused-ignore"}) & {rule for rule, _ in places(check(data))}
    assert fix(data, ",".join(rules)) == data


@pytest.mark.parametrize("line", [1, 9])
def test_ignore_file_covers_everything(sample, check, fix, line):
    data = sample.with_comment_on(line, b"irsight: ignore-file")
    assert check(data) == []
    assert fix(data) == data


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["lf", "crlf"])
def test_ignore_here_hides_that_finding(sample, check, line_end):
    data = sample.data.replace(b"\n", line_end)
    for place, result in zip(places(check(data)), sample.ignorings(data), strict=True):
        after = places(check(result))
        assert place not in after
        assert "unused-ignore" not in dict(after)
        assert result.count(line_end) == result.count(b"\n") == data.count(b"\n")


def test_unused_ignores_are_found_on_every_line_and_removed_exactly(sample, check, fix):
    # V8 prints strings raw, so the rest of such a line is no comment.
    data = sample.with_comments(lambda line, _: line and b"<String" not in line and UNUSED)
    unused = [line for rule, line in places(check(data)) if rule == "unused-ignore"]
    assert unused == [n for n, line in enumerate(data.splitlines(), 1) if UNUSED in line]
    assert fix(data, "unused-ignore,redundant-guard") == re.sub(rb" +\n", b"\n", sample.data)


def test_a_misspelt_rule_is_pointed_out(sample, check):
    message = "there is no rule `dead-cod`; did you mean `dead-code`?"
    assert ("unused-ignore", 9, message) in check(sample.with_comment_on(9, ignore("dead-cod")))


@pytest.mark.parametrize(
    ("format_name", "text", "marker"),
    [
        ("v8", "LdaZero{}\nReturn\n", ";"),
        ("v8", "LdaZero{}\nReturn\n", "#"),
        ("llvm", "declare void @f(){}\n", ";;"),
    ],
)
def test_any_marker_goes_with_its_last_suppression(format_name, text, marker):
    assert fixed(format_name, text.format(f" {marker} {UNUSED.decode()}"), RULES) == text.format("")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"why " + UNUSED, b"why"),
        (UNUSED + b" why", b"why"),
        (b"why " + UNUSED + b" not", b"why not"),
        (b"\xff\xe2\x80\xa8 " + UNUSED, b"\xff\xe2\x80\xa8"),
    ],
)
def test_the_rest_of_the_comment_stays(sample, fix, before, after):
    data, expected = (sample.with_comment_on(sample.header_line, c) for c in (before, after))
    assert fix(data, "unused-ignore,redundant-guard") == expected
    assert expected in sample.single_fixes(data)
