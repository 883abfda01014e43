"""What `make demo` and the manual show."""

import re
import shutil
from pathlib import Path

import pytest

from irsight.formats.catalog import CATALOG
from irsight_server.settings import Settings, find_settings
from tests.support import judges

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
DUMPS = [path for entry in CATALOG if entry.heading for path in EXAMPLES.glob(f"*{entry.suffix}")]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("sum.ll", {"sinkable-allocation"}),
        ("stores.ll", {"dead-store", "redundant-load"}),
        ("scale.bril", {"redundant-move", "constant-value"}),
        ("moves.jitir", {"redundant-move"}),
        ("side-exit.jitir", {"sinkable-allocation"}),
    ],
)
def test_an_example_shows_its_rules_and_is_fixed_in_full(irsight, found, name, rules):
    shutil.copy(EXAMPLES / name, name)
    assert rules <= set(found(fields=["rule"]))
    assert irsight("check", "--fix").status == 0
    assert irsight("check", "--diff")[:2] == (0, b"")


def test_the_sunk_point_is_built_once(irsight):
    name = shutil.copy(EXAMPLES / "side-exit.jitir", ".")
    before = irsight("run", "--profile", name)
    irsight("check", "--fix")
    after = irsight("run", "--profile", name)
    assert before.out == after.out == "Point 46\n46\n"
    assert (before.err.split()[-1], after.err.split()[-1]) == ("47", "1")


@pytest.mark.parametrize("example", DUMPS, ids=lambda path: path.name)
def test_a_dump_is_known_by_its_heading_only_when_named(irsight, found, example):
    shutil.copy(example, "out.log")
    assert found("out.log") == found(str(example)) != []
    assert "no files" in irsight("check").err


def test_a_dump_is_rewritten_only_by_select_on_the_command_line(irsight, found, write):
    write("irsight.toml", 'select = ["ALL"]')
    text = (EXAMPLES / "total.v8bc").read_text()
    path = write("a.v8bc", text)
    assert set(found("--fix", fields=["level"])) == {"hint"}
    assert path.read_text() == text
    irsight("check", "--fix", "--select", "redundant-move")
    assert path.read_text().count("Star") < text.count("Star")


@pytest.mark.judge
@pytest.mark.parametrize("name", ["sum.ll", "stores.ll"])
def test_llvm_accepts_an_example_before_and_after(irsight, name):
    text = (EXAMPLES / name).read_text()
    fixed = irsight("check", "--fix", "--stdin-filename", name, stdin=text).out
    assert fixed != text
    assert judges.llvm_as(text) == judges.llvm_as(fixed) == ""


def test_the_settings_in_the_manual_are_valid_and_complete(write):
    manual = (ROOT / "docs/settings.md").read_text()
    write("irsight.toml", re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert find_settings(Path.cwd()).levels["dead-store"] == "error"
    assert all(f"| `{name.replace('_', '-')}` |" in manual for name in Settings._fields[1:])
