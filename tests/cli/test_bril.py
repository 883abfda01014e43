"""`irsight run` on Bril: its arguments, and its imports."""

import shutil
from pathlib import Path

import pytest

SHOW = "@main(i: int, x: float, c: char) {\n  print i x c;\n}\n"
LIBRARY = """from "../main.bril" import @one;
@half(n: int): int {
  two: int = call @helper;
  n: int = div two n;
  ret n;
}
@helper: int {
  n: int = call @one;
  n: int = add n n;
  ret n;
}
"""
IMPORTER = """from "lib/a.bril" import @half as @helper;
@one: int {
  n: int = const 1;
  ret n;
}
@main(n: int) {
  n: int = call @helper n;
  print n;
}
"""


def test_arguments_may_start_with_a_minus(irsight, write):
    write("a.bril", SHOW)
    done = irsight("run", "a.bril", "-3", "-1e3", "--profile", "-")
    assert done.out == "-3 -1000.00000000000000000 -\n"
    assert done.err.startswith("instructions: 1\n")


@pytest.mark.parametrize("words", [("1.5", "1", "c"), ("1", "x", "c"), ("1", "1", "cd")])
def test_an_argument_must_have_its_type(irsight, write, words):
    write("a.bril", SHOW)
    done = irsight("run", "a.bril", *words)
    assert done.status == 2
    assert " needs " in done.err


def test_imports_may_form_a_cycle_and_keep_their_own_names(irsight, write):
    write("main.bril", IMPORTER)
    write("lib/a.bril", LIBRARY)
    assert irsight("run", "main.bril", "-2").out == "-1\n"
    assert "a.bril:4:3: division by zero" in irsight("run", "main.bril", "0").err


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("lib/a", "lib/b", "main.bril:1:26: "),
        ("@half", "@whole", "main.bril:1:26: `lib/a.bril` does not define `@whole`"),
        ("@helper n;", "@helper n n;", "main.bril:7:3: "),
    ],
)
def test_a_bad_import_is_located(irsight, write, old, new, complaint):
    write("main.bril", IMPORTER.replace(old, new))
    write("lib/a.bril", LIBRARY)
    done = irsight("run", "main.bril", "1")
    assert done.status == 2
    assert complaint in done.err


def test_the_example_runs_fewer_instructions_once_fixed(irsight):
    name = shutil.copy(Path(__file__).parents[2] / "examples/squares.bril", ".")
    before = irsight("run", "--profile", name, "100")
    assert irsight("check", "--fix").status == 0
    after = irsight("run", "--profile", name, "100")
    assert before.out == after.out == "328350\n"
    assert (before.err.split()[1], after.err.split()[1]) == ("1110", "506")
