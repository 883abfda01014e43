"""Exit codes, fixes, selection, and what comments say about a whole file."""

import json
from dataclasses import replace

import pytest

from irsight.engine import unit
from tests.support.command import BROKEN, CLEAN, HINTED, WASTEFUL


@pytest.mark.parametrize(("text", "status"), [(CLEAN, 0), (HINTED, 0), (WASTEFUL, 1), (BROKEN, 1)])
def test_only_warnings_and_errors_fail_a_run(irsight, write, text, status):
    write("a.jitir", text)
    assert irsight("check").status == status


def test_fix_reports_what_is_left_at_its_new_line(irsight, write):
    path = write("a.jitir", WASTEFUL + BROKEN)
    done = irsight("check", "--fix", "--output-format=concise")
    assert path.read_text() == CLEAN + BROKEN
    assert done.status == 1
    assert done.out.startswith("a.jitir:5:7: error[undefined-name]")
    assert done.out.endswith("Fixed 1 file.\nFound 1 error.\n")


def test_a_complete_fix_passes(irsight, write):
    write("a.jitir", WASTEFUL)
    assert irsight("check", "--fix") == (0, b"Fixed 1 file.\n", "")


def test_diff_changes_nothing(irsight, write):
    path = write("a.jitir", WASTEFUL)
    done = irsight("check", "--diff")
    assert (done.status, done.err, path.read_text()) == (1, "Would fix 1 file.\n", WASTEFUL)
    assert done.out == (
        "--- a.jitir\n+++ a.jitir\n@@ -1,4 +1,3 @@\n"
        " func @f(%x) {\n-  %unused = add %x, 1\n   ret %x\n }\n"
    )


def test_an_empty_diff_passes_unless_there_is_an_error(irsight, write):
    write("a.jitir", CLEAN)
    assert irsight("check", "--diff")[:2] == (0, b"")
    write("a.jitir", BROKEN)
    done = irsight("check", "--diff")
    assert done[:2] == (1, b"")
    assert "undefined-name" in done.err


@pytest.mark.parametrize(
    ("options", "fixed"),
    [
        ([], HINTED),
        (["--select", "dead-code"], HINTED),
        (["--select", "dead-code,unused-ignore"], CLEAN),
        (["--select", "dead-code", "--select", "unused-ignore"], CLEAN),
        (["--select", "ALL"], CLEAN),
        (["--select", "ALL", "--ignore", "unused-ignore"], HINTED),
    ],
)
def test_a_hint_is_fixed_only_if_selected(irsight, write, options, fixed):
    path = write("a.jitir", HINTED)
    assert irsight("check", "--fix", *options).status == 0
    assert path.read_text() == fixed


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        (["--select", "dead-store"], ["undefined-name"]),
        (["--ignore", "dead-code"], ["undefined-name"]),
        (["--ignore", "ALL"], ["undefined-name"]),
        (["--ignore", "undefined-name"], ["dead-code", "undefined-name"]),
        (["--ignore", "ALL", "--select", "dead-code"], ["dead-code", "undefined-name"]),
    ],
)
def test_errors_are_reported_whatever_is_selected(found, write, options, rules):
    write("a.jitir", WASTEFUL + BROKEN)
    assert found(*options, fields=["rule"]) == rules


def test_a_compiler_test_is_rewritten_only_by_select_on_the_command_line(irsight, found, write):
    path = write("a.jitir", "; RUN: opt %s\n" + WASTEFUL)
    write("irsight.toml", 'select = ["dead-code"]\nlevels.dead-code = "error"')
    assert found("--fix") == [("dead-code", "hint")]
    assert irsight("check", "--fix", "--select", "dead-code").status == 0
    assert path.read_text() == "; RUN: opt %s\n" + CLEAN


@pytest.mark.parametrize(
    ("command", "level"), [("opt %s", "error"), ("not opt %s", "hint"), ("split-file %s", "hint")]
)
def test_errors_are_hints_where_a_test_is_invalid_on_purpose(found, write, command, level):
    write("a.jitir", f"; RUN: {command}\n{BROKEN}")
    assert found() == [("undefined-name", level)]


def test_ignore_file_silences_everything(found, write):
    text = f"{WASTEFUL}{BROKEN}; irsight: ignore-file\n"
    path = write("a.jitir", text)
    assert found("--fix", "--select", "ALL") == []
    assert path.read_text() == text


def test_standard_input_is_fixed_to_standard_output(irsight):
    options = ["--stdin-filename", "x.jitir", "--output-format", "json"]
    done = irsight("check", "--fix", *options, stdin=WASTEFUL + BROKEN)
    assert (done.status, done.out) == (1, CLEAN + BROKEN)
    assert [(f["file"], f["line"]) for f in json.loads(done.err)] == [("x.jitir", 5)]


def test_standard_input_that_cannot_be_fixed_comes_back(irsight, write):
    write("irsight.toml", 'exclude = ["vendor"]')
    excluded = irsight("check", "--fix", "--stdin-filename", "vendor/x.jitir", stdin=WASTEFUL)
    assert (excluded.status, excluded.out) == (0, WASTEFUL)
    unknown = irsight("check", "--fix", "-", stdin=WASTEFUL)
    assert (unknown.status, unknown.out) == (2, WASTEFUL)
    assert "--format" in unknown.err


def test_format_outweighs_the_suffix(found, write):
    write("a.ll", WASTEFUL)
    assert found("a.ll", "--format", "jitir") == [("dead-code", "warning")]


def test_options_may_stand_between_paths(found, write):
    write("a.jitir", WASTEFUL)
    write("b.jitir", WASTEFUL)
    assert found("b.jitir", "--jobs", "1", "a.jitir", fields=["file"]) == ["a.jitir", "b.jitir"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "usage: irsight"),
        (["check", "--select", "dead-stor"], "did you mean `dead-store`?"),
        (["check", "--ignore", "all"], "did you mean `ALL`?"),
        (["check", "--fix", "--diff"], "not allowed with"),
        (["check", "--jobs", "0"], "above 0"),
        (["check", "--fox"], "unexpected --fox"),
        (["check", "-", "a.ll"], "together with paths"),
        (["check", "missing.ll"], "missing.ll: cannot be read: No such file"),
        (["explain", "a", "b"], "unexpected b"),
    ],
)
def test_a_mistake_in_the_command_is_exit_2(irsight, arguments, complaint):
    done = irsight(*arguments)
    assert done.status == 2
    assert complaint in done.err


@pytest.mark.parametrize("options", [[], ["--fix"], ["--diff"]])
@pytest.mark.interpreted
def test_a_rule_that_raises_is_exit_2_and_costs_only_itself(irsight, write, monkeypatch, options):
    passes = [
        replace(rule, find=lambda _: 1 / 0) if rule.name == "redundant-value" else rule
        for rule in unit.PASSES
    ]
    monkeypatch.setattr(unit, "PASSES", passes)
    path = write("a.jitir", WASTEFUL)
    done = irsight("check", *options)
    assert done.status == 2
    assert done.err.count("a.jitir: irsight failed while running redundant-value on @f: Zero") == 1
    assert "%unused" in done.out or path.read_text() == CLEAN
