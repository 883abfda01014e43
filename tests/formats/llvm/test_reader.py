"""Valid text in any layout has no problems; a fault is marked where it is, and only there."""

import re
from pathlib import Path

import pytest

from irsight.formats.llvm import FORMAT
from irsight.formats.llvm.lexical import masked
from irsight.formats.llvm.tokens import MAX_NESTING
from irsight.ir.problems import INVALID_IR, SYNTAX_ERROR, UNDEFINED_NAME
from irsight.ir.text import apply_edits
from tests.formats.llvm.documents import body, function, problems
from tests.support import judges

SAMPLE = Path(__file__).with_name("sample.ll").read_text()


def respaced(blank):
    code, skeleton = masked(SAMPLE)
    return apply_edits(code, [(*gap.span(), blank) for gap in re.finditer(r"\s+", skeleton)])


VALID = {
    "sample": SAMPLE,
    "crlf": SAMPLE.replace("\n", "\r\n"),
    "cr": SAMPLE.replace("\n", "\r"),
    "tabs": SAMPLE.replace("  ", "\t"),
    "no last newline": SAMPLE.rstrip(),
    "odd comments": SAMPLE.replace("a comment", "\u2028 \f 😀 \udcff define"),
    "one line": respaced(" "),
    "a word a line": respaced("\n"),
    "other spellings": body(
        '%"a" = add i32 %"\\78", 1', "%01 = add i32 %a, 1", "%2 = add i32 %1, 1"
    ),
    "line end in a string": '@s = constant [5 x i8] c"a\n}\nb"\n',
    "prefix data": "define void @f() prefix { i32 } { i32 1 } {\n ret void\n}\n",
    "pointees that differ": body("%a = alloca i32", "load i64, i64* %a", parameters=""),
    "undeclared intrinsic": body("call i32 @llvm.abs.i32(i32 %x, i1 false)"),
    "callbr result on either edge": body(
        '%a = callbr i32 asm "", "=r,!i"() to label %b [label %c]',
        "b: ret void",
        "c: store i32 %a, ptr %p",
    ),
}

INVALID = [
    ("%a = ad i32 %x, 1", SYNTAX_ERROR, "ad", "did you mean `add`?"),
    ("stor i32 1, ptr %p", SYNTAX_ERROR, "stor", "did you mean `store`?"),
    ("%\u0663 = add i32 %x, 1", SYNTAX_ERROR, "%", "expected an opcode"),
    ("%a = add i32 x, 1", SYNTAX_ERROR, "x", "expected a value"),
    ("%a = add i32 %x 1", SYNTAX_ERROR, "1", "expected `,`"),
    ("%a = load i32, %p", SYNTAX_ERROR, "", "expected a value"),
    ("store i32 1, ptrr %p", SYNTAX_ERROR, "ptrr", "expected a type"),
    ("%a = add i32 %x,", SYNTAX_ERROR, "", "found the end of the line"),
    ("%a = add i32 %y, 1", UNDEFINED_NAME, "%y", "value `%y`"),
    ("call void @ff()", UNDEFINED_NAME, "@ff", "did you mean `@f`?"),
    ("%a = alloca %T", UNDEFINED_NAME, "%T", "type `%T`"),
    ("call void @f(ptr byval(%T) %p, i32 0)", UNDEFINED_NAME, "%T", "type `%T`"),
    ("store i32 1, ptr %p, !tbaa !7", UNDEFINED_NAME, "!7", "metadata"),
    ("br label %nowhere", UNDEFINED_NAME, "%nowhere", "label"),
    ("br label %x", INVALID_IR, "%x", "is a value, not a label"),
    ("%x = add i32 1, 1", INVALID_IR, "%x", "already defined"),
    ("%a = add i64 1, %x", INVALID_IR, "%x", "has type `i32`, not `i64`"),
    ("%a = add float 1.0, 2.0", INVALID_IR, "1.0", "integer"),
    ("%a = fadd float 1.0, 0.1", INVALID_IR, "0.1", "not a constant of type `float`"),
    ("%a = add i32 null, 1", INVALID_IR, "null", "not a constant of type `i32`"),
    ("%a = zext i32 %x to i8", INVALID_IR, "%x", "cannot convert"),
    ("%a = icmp lt i32 %x, 1", INVALID_IR, "lt", "slt"),
    ("%a = store i32 1, ptr %p", INVALID_IR, "%a", "no value"),
    ("store i32 1, i32 %x", INVALID_IR, "%x", "pointer"),
    ("store i32 1, ptr %p, align 3", INVALID_IR, "align 3", "power of two"),
    ("%a = getelementptr { i8 }, ptr %p, i32 0, i32 1", INVALID_IR, "1", "below 1"),
    ("%a = extractvalue [2 x i8] undef, 2", INVALID_IR, "2", "no member 2"),
    ("%a = select i1 true, i32 1, i64 2", INVALID_IR, "2", "`i32`"),
    ("call void (ptr, i32) @f(ptr %p)", INVALID_IR, "(ptr %p)", "takes 2 arguments, not 1"),
    ("store [1 x i32] [i32 %x], ptr %p", INVALID_IR, "%x", "local value"),
    ("%a = add i32 %a, 1", INVALID_IR, "%a", "every path"),
    ("%0 = add i32 %x, 1", INVALID_IR, "%0", "out of order"),
    ("ret i32 %x", INVALID_IR, "%x", "returns `void`"),
    ("%a = add i32 %x, 1 b:", INVALID_IR, "b:", "no terminator"),
    ("a: br label %a", INVALID_IR, "br label %a", "entry block"),
    ("resume i32 0", INVALID_IR, "resume i32 0", "personality"),
]


@pytest.mark.parametrize("name", VALID)
def test_valid_text_has_no_problem(name):
    assert problems(VALID[name]) == []


@pytest.mark.parametrize(("line", "rule", "marked", "words"), INVALID)
def test_a_fault_is_marked_exactly(line, rule, marked, words):
    (problem,) = problems(body(line))
    assert problem[:3] == (2, rule, marked)
    assert words in problem[3]


@pytest.mark.judge
def test_llvm_agrees_with_both_tables():
    assert [name for name, text in VALID.items() if judges.llvm_as(text)] == []
    assert [line for line, *_ in INVALID if not judges.llvm_as(body(line))] == []


@pytest.mark.parametrize("line", ["%a = add i32 %x, 0", "call void @f(ptr %p, i32 0)"])
def test_a_misspelt_opcode_does_not_continue_the_line_before(line):
    (problem,) = problems(body(line, "stor i32 1, ptr %p"))
    assert problem[0::3] == (3, "unknown opcode `stor`; did you mean `store`?")


def test_reading_goes_on_after_each_broken_line():
    text = body(
        "%d = add i32 %x, 0",
        "stor i32 1, ptr %p",
        "stoer i32 1, ptr %p",
        "%a = add i32 %x,",
        "%b = add i32 %a, %c",
        "call void @f(ptr %p,",
        "store i32 %b, ptr %p",
    )
    assert [(line, marked) for line, _, marked, _ in problems(text)] == [
        *((3, "stor"), (4, "stoer"), (5, ""), (6, "%c"), (7, ""))
    ]


@pytest.mark.parametrize(
    "broken", ["  ret void\n", '  call void asm "\n}\n', "  %a = alloca {\n}\n"]
)
def test_a_broken_function_costs_only_itself(broken):
    text = f"define void @a() {{\n{broken}define void @b() {{\n  call void @a()\n  ret void\n}}\n"
    assert [chunk.name for chunk in FORMAT.split(text)] == ["@a", "@b"]
    lines = [line for line, *_ in problems(text)]
    assert lines
    assert max(lines) <= 1 + broken.count("\n")


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("@a = global i32 0\ndeclare void @a()\n", ["@a", "@a"]),
        ("%T = type {}\n%T = type { %U }\n", ["%T", "%T", "%U"]),
        ("@a = global i32\n", ["i32"]),
        ('@a = global [2 x i8] c"abc"\n', ['c"abc"']),
        ("@a = global i8 0, comdat($c)\n", ["$c"]),
        ("!0 = !{!1}\n", ["!1"]),
        ("/* never closed\n@a = global i8 0\n", ["/"]),
        ("@a = global ptr blockaddress(@f, %b)\n" + body(parameters=""), ["define void @f() {"]),
    ],
)
def test_faults_between_functions(text, marked):
    assert [problem[2] for problem in problems(text)] == marked


def test_a_landing_pad_is_entered_only_by_unwinding():
    (problem,) = problems(SAMPLE.replace("label %loop, label %done", "label %loop, label %failed"))
    assert problem[2].startswith("%error = landingpad")


def test_nesting_has_a_limit():
    def nested(depth):
        return f"@a = global {'[1 x ' * depth}i8{']' * depth} zeroinitializer\n"

    assert problems(nested(MAX_NESTING)) == []
    (problem,) = problems(nested(50 * MAX_NESTING))
    assert f"the limit is {MAX_NESTING}" in problem[3]


def test_long_constants_and_chains_of_types():
    count = 3000
    chain = "".join(f"%t{i} = type {{ %t{i + 1}, i8 }}\n" for i in range(count))
    table = ", ".join(f"i32 {i}" for i in range(50_000))
    before = f"{chain}%t{count} = type {{}}\n@a = global [50000 x i32] [{table}]\n"
    before += f'@b = global [3000000 x i8] c"{"abc" * 10**6}"\n'
    slot, store, _ = function(
        body("alloca %t0", "store ptr @a, ptr @b", before=before)
    ).instructions()
    assert slot.detail.size == count
    assert [address.region.extent for address in store.args] == [200_000, 3_000_000]


def test_flex_source_is_declined():
    assert FORMAT.declines("%{\n#include <stdio.h>\n%}\n%%\n[a-z]+ ECHO;\n")
    assert not FORMAT.declines('@s = constant [3 x i8] c"%%\\00"\n')
