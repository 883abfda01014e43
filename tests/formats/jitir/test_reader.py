import re
from pathlib import Path
from random import Random

import pytest

from irsight.engine.batch import analyse_all
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.jitir import FORMAT, syntax
from irsight.ir import ops
from irsight.ir.effects import THROWS
from tests.generated.behaviour import read_functions
from tests.generated.programs import generate

CALLEES = "func @one(%a) {\n}\ndeclare @outside\n"


def errors(text):
    """The rule, the text under the span, the message and the suggestion of each."""
    document = Document(FORMAT, text, Options(frozenset()))
    analyse_all(document)
    assert not any(part.report.faults for part in document.parts.all)
    found = [(part.chunk.text, d) for part in document.parts.all for d in part.report.diagnostics]
    assert all(0 <= d.span.start <= d.span.end <= len(chunk) for chunk, d in found)
    return [(d.rule, c[slice(*d.span)], d.message, d.problem.suggestion) for c, d in found]


def program(body):
    return "func @f(%a, %b) {\n" + body.replace(" / ", "\n") + "\n}\n" + CALLEES


def read(body):
    function = read_functions(program(body))["@f"]
    assert not function.problems
    return function


@pytest.mark.parametrize(
    ("body", "at", "message", "suggestion"),
    [
        ("%x = ad %a, 1 / ret %x", "ad", "found `ad`; did you mean `add`?", "add"),
        ("PRINT %a", "PRINT", "did you mean `print`?", "print"),
        ("jmpx", "jmpx", "expected an instruction", "jmp"),
        ("%x = add %a", "", "expected `,`, found the end of the line", None),
        ("%x = add %a,", "", "expected a literal or a register", None),
        ("%x =", "", "expected an instruction, found the end of the line", None),
        ("%x = add %a %b", "%b", "expected `,`, found `%b`", None),
        ("%x = add a, 1", "a", "expected a register or a literal", "%a"),
        ("print ture", "ture", "expected a register or a literal", "true"),
        ("x = mov 1", "x", "expected a register", "%x"),
        ("mov %a", "mov", "needs a destination", None),
        ("%x = print %a", "print", "has no result", None),
        ("jmp", "", "expected a label", None),
        ("jmp a.b", "a.b", "expected a label", None),
        ("try handler", "handler", "expected `catch` or `finally`", None),
        ("guard %a @one(%a)", "@one", "expected `else`", None),
        ("%x = load %a", "", "expected `.` or `[`", None),
        ("print #", "#", "found `#`", None),
        ("declare @g", "declare @g", "inside a function", None),
    ],
)
def test_syntax_error(body, at, message, suggestion):
    [(rule, written, said, suggested)] = errors(program(body))
    assert (rule, written, suggested) == ("syntax-error", at, suggestion)
    assert message in said


@pytest.mark.parametrize(
    ("body", "at", "suggestion"),
    [
        ("%count = mov 1 / ret %cont", "%cont", "%count"),
        ("loop: / jmp lop", "lop", "loop"),
        ("x: / jmp y / y: / %p = phi [xx: 1]", "xx", "x"),
        ("call @onee(1)", "@onee", "@one"),
        ("guard %a else @outsid()", "@outsid", "@outside"),
        ("star %x", "star %x", None),
        ("%r1 = mov 1 / %r3 = mov 3 / call @outside(%r1..%r3)", "%r1..%r3", None),
        ("guard %a else @one(%sunk) with %sunk = P / print %sunk", "%sunk", None),
    ],
)
def test_undefined_name(body, at, suggestion):
    [(rule, written, _, suggested)] = errors(program(body))
    assert (rule, written, suggested) == ("undefined-name", at, suggestion)


@pytest.mark.parametrize(
    ("body", "at", "message"),
    [
        ("x: / x:", "x", "already defined"),
        ("%o = new P {x: 1, x: 2}", "x", "listed twice"),
        ("local %a, %a", "%a", "listed twice"),
        ("guard %a else @one(%p) with %p = P, %p = Q", "%p", "listed twice"),
        ("call @one()", "@one", "takes 1 argument, not 0"),
        ("guard %a else @one(1, 2)", "@one", "takes 1 argument, not 2"),
        ("call @one(%a..%b)", "%a..%b", "a range is"),
        ("call @one(%r2..%r1)", "%r2..%r1", "a range is"),
        ("call @one(%r0..%r999999999999)", "%r0..%r999999999999", "at most 1,024"),
        ("%x = add %a, 1.5", "1.5", "`add` needs an integer"),
        ("%x = fadd 1, %a", "1", "`fadd` needs a float"),
        ("%x = and %a, null", "null", "an integer or a boolean"),
        ("%x = len null", "null", "an object or array"),
        ("store %a[true], 1", "true", "needs an integer"),
        ("br 1, x, x / x:", "1", "needs a boolean"),
        ("br lt %a, null, x, x / x:", "null", "`lt` needs an integer"),
        ("print 18446744073709551616", "18446744073709551616", "64 bits"),
        ("try catch h / ret / h:", "ret", "`try catch h` is still open"),
        ("jmp x / h: / ret / x: / try finally h", "}", "still open"),
        ("leave x / x:", "leave x", "no open region"),
        ("endfinally", "endfinally", "no `finally` body"),
        ("br %a, x, y / x: / try catch h / y: / throw 1 / h:", "y:", "disagree"),
        ("x: / jmp y / y: / %p = phi [y: 1]", "y", "not a predecessor"),
        ("w: / br %a, x, y / x: / y: / %p = phi [x: 1]", "%p = phi [x: 1]", "entry for `w`"),
        ("x: / %p = phi [x: 1] / jmp x", "%p = phi [x: 1]", "without a label"),
        ("x: / y: / %p = phi [x: 1], [x: 2]", "2", "different values"),
        ("x: / y: / print / %p = phi [x: 1]", "%p = phi [x: 1]", "must come first"),
        ("osr %a", "osr %a", "must come first"),
        ("jmp x / x: / osr %a", "jmp x", "cannot flow into"),
    ],
)
def test_invalid_ir(body, at, message):
    [(rule, written, said, _)] = errors(program(body))
    assert (rule, written) == ("invalid-ir", at)
    assert message in said


@pytest.mark.parametrize(
    "body",
    [
        "jmp copy / copy: / br lt %a, 1, lt, acc / lt: / acc: / func: / 1: / jmp true / true: ret",
        "%o = new new {load: 1, 0: null} / %x = load %o.load / store %o.0, -inf / %y = is %o, is",
        "ldar %a / acc = load acc.acc / acc = load acc[acc] / eq null / ret acc",
        "print 1.5, -0.0, 2e3, 1E-7, nan, 007, -9223372036854775808, 18446744073709551615",
        "%r08 = mov 1 / %r09 = mov 1 / %r10 = mov 1 / call @outside(1, %r08..%r10, %r09..%r09)",
        "x: / br %a, y, y / y: / %p = phi [x: 1] / %q = phi [x: %a], [x: %a]",
        "x: / jmp y / print 1 / y: / %p = phi [x: 1]",
        "x: / jmp y / z: / ret / print 1 / y: / %p = phi [x: 1]",
        "x: / try catch h / y: / leave z / h: / %p = phi [y: 1] / z:",
        "local %unset / debugger",
        "ret / leave x / x: / endfinally",
        "try finally f / leave x / f: / br %a, x, y / y: / endfinally / x:",
        "%o = new P {} / guard true else @one(%a) with %a = [%b, %c], %c = P {}, %d = []",
    ],
)
def test_valid_text_has_no_error_and_is_written_back_unchanged(body):
    assert errors(program(body)) == []
    assert FORMAT.module([]).write(read(body)) == []


def test_each_broken_line_is_reported_and_causes_no_other_error():
    body = "%x = ad 1, 2 / lost: ? / print %x / jmp lost / %y = mul %x"
    assert [rule for rule, *_ in errors(program(body))] == ["syntax-error"] * 3


def test_errors_between_functions():
    assert [at for _, at, *_ in errors("fun @f() {\n  print 1\n  ret\n}\n")] == ["fun"]
    assert [at for _, at, *_ in errors("print 1\nret\n")] == ["print 1"]
    [(_, _, message, _)] = errors("func @f() {\n  call @g()\nfunc @g() {\n}")
    assert message == "expected `}` to end `@f`"
    assert [at for _, at, *_ in errors("func @f() {\n}\n" * 2)] == ["@f", "@f"]
    assert [at for _, at, *_ in errors("func @f(%a, %a) {\n}")] == ["%a"]


def edges(function):
    names = {block: block.name or str(index) for index, block in enumerate(function.blocks)}
    return {names[block]: {names[to] for to in block.succs} for block in function.blocks}


def test_what_may_throw_in_a_region_ends_its_block():
    function = read("try catch h / %x = div 1, 2 / %y = div 1, %a / call @one(1) / throw 1 / h:")
    assert edges(function) == {
        "0": {"1", "h"},
        "1": {"2", "h"},
        "2": {"3", "h"},
        "3": {"h"},
        "h": set(),
    }
    assert [block.attached for block in function.blocks] == [False, True, True, True, False]
    divisions = [instr for instr in function.instructions() if instr.op is ops.SDIV]
    assert [bool(instr.effects & THROWS) for instr in divisions] == [False, True]


def test_endfinally_goes_only_where_something_is_pending():
    found = edges(
        read(
            "try catch h / try finally f / br %a, p, q / p: / leave x / q: / throw 1 / "
            "f: / try finally g / leave e / g: / endfinally / e: / endfinally / "
            "x: / leave h / h:"
        )
    )
    assert (found["p"], found["q"], found["g"], found["e"]) == ({"f"}, {"f"}, {"e"}, {"x", "h"})


def test_a_label_stays_reachable_behind_a_finally_that_never_ends():
    function = read("try finally f / leave x / f: / ret / x:")
    assert edges(function)["1"] == {"f", "x"}
    assert [block.name for block in function.blocks if block.anchored] == ["f", "x"]


def test_what_cannot_be_renamed():
    function = read(
        "local %a / ldar 1 / add %b / star %r0 / %r1 = mov 1 / call @outside(2, %r0..%r1) / star %a"
    )
    _, ldar, add, star, _, call, write, _ = function.instructions()
    assert (ldar.fixed, star.fixed) == (0, 0)
    assert [add.can_rename_result(), add.can_rename_arg(0), add.can_rename_arg(1)] == [
        False,
        False,
        True,
    ]
    assert [call.can_rename_arg(position) for position in range(3)] == [True, False, False]
    assert [var.pinned for var in (*function.params, write.result)] == [True, False, True]


@pytest.mark.parametrize(
    ("body", "operands"),
    [
        ("store %a[%b], 7", ["7", "%a", "%b"]),
        ("store $g, 7", ["7", "$g"]),
        ("ldar 1 / add  07", ["add  07", "07"]),
        ("guard %a else @outside(%p, 1) with %p = P {x: %b}", ["%a", "1", "%b"]),
        ("x: / br %a, y, z / y: / z: / %p = phi [y: 2], [x: 1]", ["1", "2"]),
    ],
)
def test_operand_spans(body, operands):
    function = read(body)
    instr = function.statements[-1]
    spans = [FORMAT.module([]).operand_span(instr, n) for n in range(len(instr.args))]
    assert [function.text[start:end] for start, end in spans] == operands


def test_an_edit_concerns_only_those_who_name_what_changed():
    def agrees(old, new):
        before, after = FORMAT.split(old), FORMAT.split(new)
        return FORMAT.module(after).agrees_with(FORMAT.module(before), after[0])

    caller = program("call @one(1) ; not @outside")
    assert agrees(caller, caller.replace("declare @outside", "declare @other"))
    assert not agrees(caller, caller.replace("@one(%a)", "@one()"))
    assert not agrees(caller, caller + "func @f() {\n}")
    misspelt = program("call @two(1)")
    assert not agrees(misspelt, misspelt + "declare @twoo")


def test_every_word_of_the_grammar_is_kept_in_a_shape():
    grammar = Path(syntax.__file__).with_name("grammar.lark").read_text("utf-8")
    assert set(re.findall(r"[/|]([a-z]+)\\b/", grammar)) <= set(syntax.KEYWORDS)


def test_limits():
    assert errors(program(f"%{'x' * 1_000_000} = mov 1 ; {'c' * 5_000_000}")) == []
    assert len(errors(program("? / " * 5000))) == syntax.MAX_PROBLEMS
    [(_, _, message, _)] = errors(program("print 1" + ", 1" * (syntax.MAX_LINE // 3)))
    assert "longer than the limit" in message


@pytest.mark.parametrize("seed", range(150))
def test_damaged_text_never_raises(seed):
    random = Random(seed)
    lines = generate(random).splitlines(keepends=True)[:80]
    for _ in range(random.randint(1, 4)):
        one, other = (random.randrange(len(lines)) for _ in range(2))
        cut = random.randrange(len(lines[one]) + 1)
        junk = random.choice(
            ["\n", "\r", "\udc80", "\u2028", "\f", "}", "..", ":", "😀", lines[other]]
        )
        lines[one] = random.choice(["", lines[other], lines[one][:cut] + junk + lines[one][cut:]])
    text = "".join(lines)
    errors(text)
    chunks = FORMAT.split(text)
    assert "".join(chunk.text for chunk in chunks) == text
    for chunk in chunks:
        assert all(o.span.end <= len(chunk.text) for o in FORMAT.module([]).occurrences(chunk))
        assert all(not chunk.text[start:end].strip() for start, end, _ in FORMAT.tidy(chunk))
