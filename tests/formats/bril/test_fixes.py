"""What the rules do to Bril, and what they must leave alone."""

from collections import Counter
from random import Random

import pytest

from irsight.formats.bril import FORMAT
from tests.support.bril import analysed, execute, fixed, single_fixes
from tests.support.fixes import findings

from .generator import ARGUMENTS, generate

HEADER = "@main(n: int, b: bool) {\n"
LOOP = ".h: {test} br c .body .end; .body: n: int = add n n; {back} .end: print n;"
TEST = "c: bool = lt n m;"


def main(body):
    return f"{HEADER}{body}\n}}\n@f(): int {{\n.l: jmp .l;\n}}\n"


def loop(test=TEST, back="jmp .h;"):
    return "m: int = const 9; " + LOOP.format(test=test, back=back)


def cell(rest):
    return f"one: int = const 1; p: ptr<int> = alloc one; {rest}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x: int = id n; y: int = add x x; print y;", "y: int = add n n; print y;"),
        ("x = const 2; y = mul x x; print y;", "y = const 4; print y;"),
        ("x: int = const 7; y: int = const 7; print x y;", "x: int = const 7; print x x;"),
        ("x: float = const 1; y: float = fadd x x; print y;", "y: float = const 2.0; print y;"),
        ("c: char = const 'a'; i: int = char2int c; print i;", "i: int = const 97; print i;"),
        ("nop; two: int = const 2; x: int = div n two; print n; ret;", "print n;"),
        (cell("store p n; x: int = load p; free p; print x;"), "print n;"),
        ("speculate; t: bool = const true; guard t .l; commit; .l:", "speculate; commit; .l:"),
        ("set x n; x: int = get; print x;", "print n;"),
        (loop(), loop(back=f"{TEST} br c .body .end;")),
        (
            "br b .x .y; .x: print n; jmp .z; .y: print b; .z: ret; .w: ",
            "br b .x .y; .x: print n; ret; .y: print b; .z: ret; .w:",
        ),
    ],
)
def test_fix_all(before, after):
    assert fixed(main(before)).split() == main(after).split()


def test_a_step_of_zero_is_its_pointer():
    text = "@f(p: ptr<int>) {\n  z: int = const 0;\n  q: ptr<int> = ptradd p z;\n  free q;\n}\n"
    assert fixed(text) == "@f(p: ptr<int>) {\n  free p;\n}\n"


@pytest.mark.parametrize(
    "body",
    [
        "x: int = div n n;",
        "z: int = const 0; x: int = div n z;",
        "br b .x .y; .x: n: int = const 2; .y: x: int = div n n;",
        "c: char = int2char n;",
        "x: int = call @f;",
        "p: ptr<int> = alloc n;",
        "p: ptr<int> = alloc n; free p;",
        cell("br b .x .y; .x: free p; .y:"),
        cell("free p; free p;"),
        cell("x: int = load p; print x; free p;"),
        cell("q: ptr<int> = ptradd p one; free q;"),
        cell("q: ptr<int> = alloc one; print p q; free p; free q;"),
        "one: int = const 1; .l: p: ptr<int> = alloc one; br b .l .e; .e: free p;",
        "z: float = const 0; x: float = fdiv z z; print x;",
        "z: float = const 1e308; x: float = fmul z z; print x;",
        "z: float = const 0.0; m: float = const -0.0; print z m;",
        "x: int = const 94906267; y: int = mul x x; print y;",
        "x: int = const 1; set y x; br b .l .m; .l: set y n; .m: y: int = get; print y;",
        "x: int = undef; .l: br b .u .l; .u: y: int = add x x; print y; jmp .l;",
    ],
)
def test_what_may_stop_the_program_or_cannot_be_written_stays(body):
    rules = {"dead-code", "sinkable-allocation", "redundant-load", "redundant-value"}
    rules |= {"redundant-move", "constant-value", "loop-invariant"}
    assert fixed(main(body), rules) == main(body)


@pytest.mark.parametrize(
    "body",
    [
        loop(test=f"print n; {TEST}"),
        loop(test="n: int = add n m; " * 4 + TEST),
        loop(test=f"x: int = get; {TEST}", back="set x n; jmp .h;"),
        loop(back="br b .h .on; .on: print n; jmp .h;"),
        loop(back="jmp .h; # irsight: ignore[branch-peephole]\n"),
        ".h: br b .x .y; .x: print n; jmp .h; .y: print b; jmp .h;",
        "br b .x .y; .x: print n; jmp .z; .y: print b; .z: print n;",
        "br b .x .y; .x: ret; .y: print n;",
    ],
)
def test_a_jump_stays_if_a_copy_might_not_pay_or_not_end(body):
    assert fixed(main(body), {"branch-peephole"}) == main(body)


def test_a_failed_guard_sees_the_old_variables_and_the_new_memory():
    text = main(
        cell("store p one; x: int = const 4; speculate; x: int = const 5; store p x; guard b .l;")
        + " commit; .l: y: int = load p; print x y; free p;"
    )
    for program in (text, fixed(text)):
        assert execute(program, ["0", "false"])[0] == "4 5\n"
        assert execute(program, ["0", "true"])[0] == "5 5\n"


@pytest.mark.parametrize(
    "body",
    [
        "x: any = id n;",
        "br b .x .y; .x: speculate; .y: x: int = id n;",
        "speculate; set x n; guard b .l; commit; .l: x: int = get;",
    ],
)
def test_what_the_rules_cannot_follow_gets_one_notice(body):
    assert [found.rule for _, found in findings(analysed(main(body)))] == ["no-advice"]


def test_a_fix_keeps_comments_spacing_and_line_ends():
    before = "\tx:int=id n; # gone\r\n\ty : int = add # inner 🐶\r\n\t\tx   x;\r\n\tprint y;"
    after = "\t# gone\r\n\ty : int = add # inner 🐶\r\n\t\tn   n;\r\n\tprint y;"
    assert fixed(main(before)) == main(after)


def behaviour(text):
    runs = [execute(text, arguments) for arguments in ARGUMENTS]
    comments = Counter(text[start:end] for start, end in FORMAT.comments(text))
    return [(output, outcome.stop and outcome.stop.message) for output, outcome in runs], comments


@pytest.mark.parametrize("seed", range(40))
def test_no_fix_changes_what_a_generated_program_does(seed):
    random = Random(seed)
    text = generate(random)
    if seed % 4 == 0:
        text = text.replace(";\n  ", "; ").replace("\n", "\r\n")
    expected = behaviour(text)
    assert {stop for _, stop in expected[0]} <= {None, "division by zero"}
    for rule, after in single_fixes(text, lambda found: random.sample(found, min(6, len(found)))):
        assert after != text, rule
        assert behaviour(after) == expected, rule
    after = fixed(text)
    assert behaviour(after) == expected
    assert fixed(after) == after


@pytest.mark.parametrize(
    "text",
    [
        "struct A = { x: int; } @main {\n  n: int = const 1;\n  print n;\n}\n",
        "struct A = {\n  x: int;\n} @main { n: int = const 1; print n; }\n",
        "@main {\n  n: int = const 1;\n  print n;\n} struct A = { x: int; }\n",
        'from "a.bril" import @g; @main { n: int = const 1; print n; }\n',
    ],
)
def test_a_function_may_share_a_line_with_a_declaration(text):
    assert execute(text)[0] == "1\n"
    assert [found.rule for _, found in findings(analysed(text))] == ["no-advice"]


def test_functions_that_share_a_line_run_and_get_no_advice():
    text = "@f { c: char = const '}'; print c; } @g {\n  call @f;\n} @h {}\n@main { call @g; }\n"
    assert execute(text)[0] == "}\n"
    assert [found.rule for _, found in findings(analysed(text))] == ["no-advice"]
    assert fixed(text) == text


@pytest.mark.parametrize("way", ["jmp .end;", "c: bool = const true; br c .end .r;"])
def test_the_only_return_of_a_function_that_may_run_off_its_end_stays(way):
    text = f"@f(n: int): int {{\n{way}\n.r:\nret n;\n.end:\nprint n;\n}}\n"
    assert "ret n;" in fixed(text)
