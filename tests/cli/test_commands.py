"""`irsight run`, `irsight explain` and `--version`."""

from importlib.metadata import version

import pytest

from irsight import is_compiled
from irsight.rules.table import RULES
from tests.support.command import BROKEN, CLEAN

PROGRAM = """\
func @main(%a, %b) {
  %box = new Box
  store %box.item, %a
  %item = load %box.item
  %copy = mov %item
  print %copy, %b
  %quotient = div 1, %a
  ret
}
"""


def test_a_program_gets_its_arguments_and_is_profiled(irsight, write):
    write("a.jitir", PROGRAM)
    assert irsight("run", "a.jitir", "--profile", "-3", "-1e3") == (
        0,
        b"-3 -1000.0\n",
        "instructions: 7\nmoves: 1\nloads: 1\nstores: 1\nallocations: 1\n",
    )


def test_a_program_that_stops_says_where(irsight, write):
    write("a.jitir", CLEAN + PROGRAM)
    done = irsight("run", "--profile", "a.jitir", "0", "true")
    assert (done.status, done.out) == (1, "0 true\n")
    assert done.err.startswith("irsight: error: a.jitir:10:3: uncaught throw of 0\ninstructions: ")


def test_a_bril_program_prints_as_bril_does(irsight, write):
    write("a.bril", "@main(x: float, ok: bool) {\n  print x ok;\n}\n")
    assert irsight("run", "a.bril", "2", "true") == (0, b"2.00000000000000000 true\n", "")


@pytest.mark.parametrize(
    ("name", "text", "arguments", "complaint"),
    [
        ("a.jitir", PROGRAM, ["1"], "takes 2 arguments, not 1"),
        ("a.jitir", PROGRAM, ["1", "one"], "`one` is not a number"),
        ("a.jitir", CLEAN, [], "no function `@main`"),
        ("a.jitir", f"; irsight: ignore-file\n{BROKEN}{PROGRAM}", ["1", "2"], "a.jitir:3:7: "),
        ("a.ll", "", [], "only these formats can be run"),
    ],
    ids=["too few", "no number", "no main", "invalid", "llvm"],
)
def test_a_program_that_cannot_start_is_exit_2(irsight, write, name, text, arguments, complaint):
    write(name, text)
    done = irsight("run", name, *arguments)
    assert (done.status, done.out) == (2, "")
    assert complaint in done.err


def test_every_rule_is_listed_and_explained(irsight):
    assert [line.split()[0] for line in irsight("explain").out.splitlines()] == list(RULES)
    for name, rule in RULES.items():
        assert (
            irsight("explain", name).out == f"{name} ({rule.level})\n\n{rule.explanation.strip()}\n"
        )


def test_an_unknown_rule_gets_the_nearest(irsight):
    done = irsight("explain", "dead-stores")
    assert done.status == 2
    assert "did you mean `dead-store`?" in done.err


def test_the_version_is_that_of_the_package(irsight):
    build = " (compiled)" if is_compiled() else ""
    assert irsight("--version") == (0, f"irsight {version('irsight')}{build}\n".encode(), "")
