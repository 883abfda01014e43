from pathlib import Path

import pytest

from irsight.interpreter import Conventions, Limits, Profile, run
from irsight.ir.values import Var
from tests.generated.behaviour import read_functions

CALLEES = """
declare @outside
func @fail(%v) {
  throw %v
}
func @same(%v) {
  ldar 99
  ret %v
}
"""


def functions_of(body):
    text = "func @main() {\n" + body.replace(" / ", "\n") + "\n}" + CALLEES
    functions = read_functions(text)
    assert not any(function.problems for function in functions.values())
    return functions


def execute(body, **options):
    """The printed lines with `|` between them, and the outcome."""
    lines = []
    outcome = run(functions_of(body), output=lines.append, **options)
    return "|".join(lines), outcome


@pytest.mark.parametrize(
    ("computation", "printed"),
    [
        ("add 9223372036854775807, 1", "-9223372036854775808"),
        ("mul 4294967296, 4294967296", "0"),
        ("div -7, 2", "-3"),
        ("rem -7, 2", "-1"),
        ("div -9223372036854775808, -1", "-9223372036854775808"),
        ("shl 1, 65", "2"),
        ("shl 1, -1", "-9223372036854775808"),
        ("shr -8, 1", "-4"),
        ("xor true, true", "false"),
        ("or 4, 1", "5"),
        ("not false", "true"),
        ("ult -1, 1", "false"),
        ("uge -1, 1", "true"),
        ("le -1, 1", "true"),
        ("eq 1, true", "false"),
        ("eq 1, 1.0", "false"),
        ("ne 0, null", "true"),
        ("eq null, null", "true"),
        ("eq nan, nan", "false"),
        ("ne nan, nan", "true"),
        ("eq 0.0, -0.0", "true"),
        ("fle nan, nan", "false"),
        ("flt -inf, 2e3", "true"),
        ("fdiv 1.0, -0.0", "-inf"),
        ("fdiv 0.0, 0.0", "nan"),
        ("fadd 0.1, 0.2", "0.30000000000000004"),
        ("itof 9007199254740993", "9007199254740992.0"),
        ("is 1, P", "false"),
        ("new Point", "Point"),
        ("array 0", "array"),
        ("load $unset", "null"),
    ],
)
def test_value(computation, printed):
    assert execute(f"%x = {computation} / print %x")[0] == printed


ROW = "%a = array 3 / store %a[0], 1 / store %a[1], 2 / "
SHOW_ROW = " / %x = load %a[0] / %y = load %a[1] / %z = load %a[2] / print %x, %y, %z"


@pytest.mark.parametrize(
    ("body", "printed"),
    [
        ("ldar 5 / sub 2 / call @same(1) / star %x / print %x", "3"),
        (
            "a: / b: / %x = phi [a: 1], [b: %y] / %y = phi [a: 2], [b: %x] / print %x, %y / "
            "br eq %x, 1, b, c / c:",
            "1 2|2 1",
        ),
        (ROW + "copy %a, 1, %a, 0, 2" + SHOW_ROW, "1 1 2"),
        (
            ROW + "fill %a, 1, 2, null / fill %a, 9, 0, 1 / copy %a, -4, %a, 7, -1" + SHOW_ROW,
            "1 null null",
        ),
        ("%p = new P / %q = new P / %s = eq %p, %q / %x = load %p.x / print %s, %x", "false null"),
        (
            "%d = mov 7 / try catch h / %d = div 1, 0 / leave h / h: / %e = caught / print %d, %e",
            "7 0",
        ),
        (
            "%d = mov 7 / try catch h / %d = call @fail(3) / leave h / "
            "h: / %e = caught / print %d, %e",
            "7 3",
        ),
        ("try finally f / leave x / f: / print 1 / endfinally / x: / print 2", "1|2"),
        (
            "try catch h / try finally f / throw 4 / f: / print 1 / endfinally / "
            "h: / %e = caught / print %e",
            "1|4",
        ),
        (
            "try catch h / try finally f / leave x / f: / throw 5 / x: / print 0 / leave h / "
            "h: / %e = caught / print %e",
            "5",
        ),
        (
            "try finally f / leave x / f: / try catch h / throw 1 / h: / endfinally / x: / print 2",
            "2",
        ),
        ("try finally f / throw 1 / f: / print 3 / ret", "3"),
        ("try finally f / guard false else @same(1) / leave f / f: / print 0 / ret", ""),
        ("local %x, %y / %x = mov 1 / debugger / print %y", "x=1 y=null|null"),
    ],
)
def test_behaviour(body, printed):
    lines, outcome = execute(body)
    assert (lines, outcome.stop) == (printed, None)


@pytest.mark.parametrize(
    ("body", "at", "message"),
    [
        ("%x = mov 1.5 / %y = add 1, %x / print", "%y = add 1, %x", "an integer, found a float"),
        ("%x = mov true / %y = add %x, %x", "%y = add %x, %x", "found a boolean"),
        ("%y = and true, 1", "%y = and true, 1", "a boolean, found an integer"),
        ("%x = mov 1 / br %x, a, a / a:", "br %x, a, a", "expected a boolean"),
        ("%x = mov 1 / guard %x else @same(1)", "guard %x else @same(1)", "expected a boolean"),
        ("%a = array 2 / %x = load %a[-1]", "%x = load %a[-1]", "index -1 is out of range"),
        ("%a = array 2 / fill %a, 1, 2, 0", "fill %a, 1, 2, 0", "index 2 is out of range"),
        ("%a = array 2 / store %a.x, 1", "store %a.x, 1", "an object, found an array"),
        ("%a = array -1", "%a = array -1", "negative length"),
        ("print %x / %x = mov 1", "print %x", "`%x` is not set"),
        ("%x = caught", "%x = caught", "nothing has been caught"),
        ("try catch h / %a = array -1 / leave h / h:", "%a = array -1", "negative"),
        ("call @fail(null)", "throw %v", "uncaught throw of null"),
        (
            "try catch h / guard false else @fail(1) / leave h / h:",
            "throw %v",
            "uncaught throw of 1",
        ),
        ("call @outside()", "call @outside()", "outside function"),
        ("a: / jmp a", "jmp a", "limit of 10,000 steps"),
        ("%a = array 900 / a: / fill %a, 0, 900, 1 / jmp a", "jmp a", "steps"),
        ("call @main()", "call @main()", "deeper than the limit of 20"),
        ("%a = array 4611686018427387904", "%a = array 4611686018427387904", "words of memory"),
        ("%p = mov null / a: / %p = new P {next: %p} / jmp a", "%p = new P {next: %p}", "memory"),
    ],
)
def test_stop(body, at, message):
    functions = functions_of(body)
    stop = run(functions, output=print, limits=Limits(steps=10_000, depth=20, memory=2000)).stop
    assert functions[stop.function].text[slice(*stop.span)] == at
    assert message in stop.message


def test_garbage_does_not_count_as_memory():
    body = "%i = mov 0 / a: / %a = array 500 / %i = add %i, 1 / br lt %i, 99, a, b / b:"
    assert execute(body, limits=Limits(memory=2000))[1].stop is None


def test_deep_recursion_needs_no_python_stack():
    text = "func @main(%n) {\nbr eq %n, 0, b, a\na:\n%n = sub %n, 1\ncall @main(%n)\nb:\nret %n\n}"
    assert run(read_functions(text), [20_000], output=print).result == 19_999


def test_sunk_objects_are_built_together_and_only_on_the_exit():
    exit_ = "else @same(%p) with %p = P {me: %p, row: %r}, %r = [%p, 4]"
    assert execute(f"guard true {exit_}")[1].profile.allocations == 0
    _, outcome = execute(f"%p = mov 1 / guard false {exit_}")
    point = outcome.result
    assert (point.fields[".me"], point.fields[".row"].items) == (point, [point, 4])
    assert outcome.profile.allocations == 2


def test_profile_counts_statements_that_ran():
    body = (
        "local %x / a: / ldar 1 / b: / %p = phi [a: 1] / %q = phi [a: 2] / %o = new P / "
        "store %o.x, 1 / %x = load %o.x / %x = div 1, 0 / %x = mov 1"
    )
    assert execute(body)[1].profile == Profile(7, moves=1, loads=1, stores=1, allocations=1)


def test_a_second_entry_sets_only_its_registers():
    functions = functions_of(
        "%x = mov 1 / %y = mov 2 / a: / print %x / print %y / ret / osr %x / jmp a"
    )
    lines = []
    outcome = run(functions, [5], output=lines.append, root=functions["@main"].other_roots[0])
    assert (lines, outcome.stop.message) == (["5"], "`%y` is not set")


def test_a_debugger_can_change_locals():
    body = "local %x / %x = mov 1 / debugger / print %x"
    assert execute(body, debugger=lambda locals_: locals_.update(x=2.5))[0] == "x=1|2.5"


def test_a_run_that_cannot_start():
    assert run({}, output=print).stop.message == "there is no function `@main` to run"
    assert "takes 0 arguments, not 1" in run(functions_of(""), [1], output=print).stop.message


def test_arguments():
    values = [Conventions().argument(text, Var("%a")) for text in ("-3", "2e3", "true", "null")]
    assert repr(values) == "[-3, 2000.0, True, None]"
    for text in ("x", "", "9" * 30):
        with pytest.raises(ValueError, match="`"):
            Conventions().argument(text, Var("%a"))


def test_the_example_of_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "jitir.md").read_text("utf-8")
    lines = []
    run(read_functions(page.split("```jitir\n")[1].split("```")[0]), output=lines.append)
    assert lines == ["45", "100 4950"]
