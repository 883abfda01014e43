"""Settings files, and which files are found."""

import subprocess
from pathlib import Path

import pytest

from irsight.engine.suppressions import Marks
from irsight.formats.catalog import load_format
from irsight_server.policy import policy_for
from irsight_server.settings import find_settings
from tests.support import judges
from tests.support.command import CLEAN, HINTED, WASTEFUL


@pytest.fixture
def files(found, write):
    """Writes wasteful files, and gives those that a check reports."""

    def check(names, *arguments):
        for name in names:
            write(name, WASTEFUL)
        return found(*arguments, fields=["file"])

    return check


def test_the_nearest_settings_win_and_are_not_merged(files, write):
    write("pyproject.toml", '[tool.irsight]\nignore = ["dead-code"]')
    write("own/irsight.toml", "")
    write("own/pyproject.toml", '[tool.irsight]\nignore = ["dead-code"]')
    write("other/pyproject.toml", "not even [TOML")
    assert files(["a.jitir", "own/deep/a.jitir", "other/a.jitir"]) == ["own/deep/a.jitir"]


def test_select_on_the_command_line_replaces_that_of_the_settings(found, write):
    write("irsight.toml", 'select = ["dead-store"]\nignore = ["dead-code"]')
    write("a.jitir", WASTEFUL)
    assert found() == []
    assert found("--select", "dead-code") == [("dead-code", "warning")]


def test_a_rule_made_a_hint_neither_fails_nor_is_fixed(irsight, write):
    write("irsight.toml", '[levels]\ndead-code = "hint"')
    path = write("a.jitir", WASTEFUL)
    assert irsight("check", "--fix").status == 0
    assert path.read_text() == WASTEFUL


@pytest.mark.parametrize("setting", ['levels.unused-ignore = "warning"', 'select = ["ALL"]'])
def test_settings_can_have_a_hint_fixed(irsight, write, setting):
    write("irsight.toml", setting)
    path = write("a.jitir", HINTED)
    irsight("check", "--fix")
    assert path.read_text() == CLEAN


def test_per_file_ignores_count_from_the_settings_file(files, write, monkeypatch):
    write("irsight.toml", '[per-file-ignores]\n"src/old/*" = ["dead-code"]\n"*.x.jitir" = ["ALL"]')
    Path("src").mkdir()
    monkeypatch.chdir("src")
    names = ["a.jitir", "old/a.jitir", "new/a.x.jitir"]
    assert files(names, "--select", "dead-code") == ["a.jitir"]


def test_excludes_hold_for_named_files(irsight, files, write):
    write("irsight.toml", 'exclude = ["vendor/", "gen_*"]')
    names = ["a.jitir", "vendor/deep/a.jitir", "src/gen_a.jitir"]
    assert files(names) == files(names, *names) == ["a.jitir"]
    done = irsight("check", "vendor")
    assert (done.status, done.out) == (0, "")
    assert "vendor: skipped, since the settings exclude it" in done.err


def test_settings_reach_the_engine_and_the_editor(write):
    write("irsight.toml", '\ufeffvalue-numbering = "pessimistic"\r\nmax-diagnostics = 7')
    settings = find_settings(Path.cwd())
    policy = policy_for(settings, None, load_format("jitir"), Marks.TEST)
    assert (settings.max_diagnostics, policy.options.optimistic) == (7, False)
    assert not policy.fixes
    assert "dead-code" in policy.editor_fixes
    assert "unused-ignore" not in policy.editor_fixes


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("selct = []", "unknown setting `selct`; did you mean `select`?"),
        ("per_file_ignores = {}", "did you mean `per-file-ignores`?"),
        ('ignore = ["deadcode"]', "`ignore`: unknown rule `deadcode`; did you mean `dead-code`?"),
        ('select = "ALL"', "`select`: expected a list of strings"),
        ('levels.dead-code = "warn"', "did you mean `warning`?"),
        ("levels.dead-code = 3", "expected one of error, warning, hint"),
        ('levels.syntax-error = "hint"', "`syntax-error` is always an error"),
        ('per-file-ignores.a = ["dead-cod"]', "did you mean `dead-code`?"),
        ('value-numbering = "optimist"', "did you mean `optimistic`?"),
        ("max-diagnostics = true", "expected a whole number"),
        ("exclude = ['a\\']", "`exclude`:"),
        ("\nselect = [}", "line 2"),
    ],
)
def test_a_wrong_setting_stops_the_run_before_any_fix(irsight, write, text, complaint):
    write("sub/irsight.toml", text)
    write("sub/b.jitir", WASTEFUL)
    path = write("a.jitir", WASTEFUL)
    done = irsight("check", "--fix")
    assert (done.status, path.read_text()) == (2, WASTEFUL)
    assert "sub/irsight.toml: " in done.err
    assert complaint in done.err


IGNORE_FILES = {
    ".gitignore": "# c\r\nbuild/\r\n*.tmp.jitir\n/top.jitir\nbad\\\nsrc/**/gen\n!build/in.jitir",
    "src/.gitignore": "!keep.tmp.jitir\n/local.jitir",
    ".git/info/exclude": "mine.jitir",
}
IGNORED = ["build/in.jitir", "a.tmp.jitir", "top.jitir", "src/local.jitir", "src/a/gen/b.jitir"]
IGNORED += ["src/mine.jitir", "src/b.tmp.jitir"]
KEPT = ["local.jitir", "src/a/local.jitir", "src/keep.tmp.jitir", "src/top.jitir"]


@pytest.fixture
def repository(write):
    for name, text in IGNORE_FILES.items():
        write(name, text)


def test_folders_are_walked_as_git_would(files, repository):
    assert files(IGNORED + KEPT) == KEPT
    assert files([], "src") == KEPT[1:]


@pytest.mark.judge
def test_git_agrees_on_what_is_ignored(files, repository):
    subprocess.run([judges.tool("git"), "init", "-q"], check=True)
    ours = files(IGNORED + KEPT)
    assert ours == judges.output("git", "ls-files", "-o", "--exclude-standard", "*.jitir").split()


def test_what_is_named_is_checked_even_if_git_ignores_it(files, repository):
    assert files(IGNORED, "build", "top.jitir") == ["build/in.jitir", "top.jitir"]


def test_a_walk_passes_over_other_files_and_ends_in_a_loop_of_links(files):
    Path("loop").symlink_to(".")
    Path("self.jitir").symlink_to("self.jitir")
    Path("a-link.jitir").symlink_to("b.jitir")
    names = ["b.jitir", "notes.txt", "node_modules/a.jitir", "c.ll/d.jitir"]
    assert files(names, ".", "b.jitir") == ["b.jitir", "c.ll/d.jitir"]


def test_finding_no_file_is_said(irsight):
    done = irsight("check")
    assert (done.status, done.out) == (0, "")
    assert "no files" in done.err


def test_flex_source_is_skipped(irsight, write):
    write("lexer.ll", '%{\n#include "parser.h"\n%}\n%option noyywrap\n%%\n[0-9]+ return N;\n%%\n')
    assert irsight("check", "lexer.ll")[:2] == (0, b"")
