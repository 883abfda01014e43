"""The interpreter on Bril, and `irsight run`."""

import pytest

from irsight.interpreter import Limits
from tests.support.bril import execute


def printed(body):
    output, outcome = execute(f"@main {{\n{body}\n}}\n")
    assert outcome.stop is None
    return output


@pytest.mark.parametrize(
    ("literal", "shown"),
    [
        ("0.1", "0.10000000000000001"),
        ("-0.0", "-0.00000000000000000"),
        ("3.814697265625e-06", "0.00000381469726563"),
        ("1e10", "1.00000000000000000e+10"),
        ("1e-21", "9.99999999999999908e-22"),
        ("-1e999", "-Infinity"),
    ],
)
def test_floats_print_as_in_javascript(literal, shown):
    assert printed(f"x: float = const {literal}; print x;") == shown + "\n"


def test_division_truncates_and_wraps():
    constants = "a = const -7; b = const 2; min = const -9223372036854775808; m = const -1;"
    output = printed(f"{constants} q = div a b; r = div min m; print q r;")
    assert output == "-3 -9223372036854775808\n"


def test_phis_are_read_at_once_and_may_pass_on_nothing():
    body = """.a: x = const 1; y = const 2; go = const true; stop = const false;
    .l: p = phi x q .a .l; q = phi y p .a .l; c = phi go stop .a .l; u: int = phi p .l;
    print p q; br c .l .e; .e: print u;"""
    assert printed(body) == "1 2\n2 1\n1\n"


def test_an_inner_commit_leaves_the_outer_speculation_and_a_shadow_is_not_restored():
    body = """x = const 1; no = const false; speculate; speculate; x = const 2; set y x; commit;
    guard no .l; .l: y: int = get; print x y;"""
    assert printed(body) == "1 2\n"


@pytest.mark.parametrize(
    ("body", "marked", "words"),
    [
        ("z = const 0; x = div z z;", "x = div z z;", "by zero"),
        ("z = const 0; p: ptr<int> = alloc z;", "p: ptr<int> = alloc z;", "at least one"),
        ("n = const 1; p: ptr<int> = alloc n;", "p: ptr<int> = alloc n;", "never freed"),
        ("n = const 1; p: ptr<int> = alloc n; free p; store p n;", "store p n;", "freed"),
        ("n = const 1; p: ptr<int> = alloc n; x = load p;", "x = load p;", "not been written"),
        ("n = const 9999; p: ptr<int> = alloc n;", "p: ptr<int> = alloc n;", "limit"),
        ("n = const 55296; c = int2char n;", "c = int2char n;", "no character"),
        ("print x; x = const 1;", "print x;", "not set"),
        ("x: int = undef; print x;", "print x;", "undefined"),
        ("commit;", "commit;", "no speculation"),
        ("x = const 1; .l: speculate; jmp .l;", "speculate;", "limit"),
    ],
)
def test_a_fault_is_located(body, marked, words):
    text = f"@main {{\n{body}\n}}\n"
    stop = execute(text, limits=Limits(memory=5000))[1].stop
    assert text[slice(*stop.span)] == marked
    assert words in stop.message
