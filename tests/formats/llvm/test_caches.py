"""What is kept from one run or module for the next must never show in a result."""

import random
import re
from pathlib import Path

import pytest
from lark import Lark, UnexpectedInput

from irsight.formats.grammar_files import grammar_text
from irsight.formats.llvm.syntax import Parsed
from irsight.formats.llvm.tables import tables
from irsight.formats.llvm.unreadable import UnreadableError
from tests.formats.llvm.documents import X86, body, first, fixed, function, problems

SAMPLE = Path(__file__).with_name("sample.ll").read_text()
NARROW = 'target datalayout = "p:32:32"\n'


def test_the_tables_accept_what_lark_does():
    lark = Lark(grammar_text("llvm"), parser="lalr", lexer="basic", start="instruction")
    # Lark alone does not know the tokens that hold brackets.
    lines = [line.split() for line in re.findall(r'^  ([^(!;"\n]+)$', SAMPLE, re.MULTILINE)]
    draw, verdicts = random.Random(1), set()
    for words in lines * 20:
        at = draw.randrange(len(words))
        line = " ".join([*words[:at], *draw.choice(lines)[: draw.randrange(2)], *words[at + 1 :]])
        verdict = accepts(lark.parse, line)
        assert accepts(lambda text: Parsed(text, "instruction"), line) == verdict, line
        verdicts.add(verdict)
    assert verdicts == {True, False}


def accepts(parse, line):
    try:
        parse(line)
    except UnexpectedInput, UnreadableError:
        return False
    return True


@pytest.mark.parametrize("damage", [lambda data: data[:999], lambda _: b"", lambda _: b"N"])
def test_damaged_tables_are_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made, file = tables.__wrapped__(), tmp_path / "irsight" / "llvm.tables"
    assert tables.__wrapped__() == made
    file.write_bytes(damage(file.read_bytes()))
    assert tables.__wrapped__().fixed_words == made.fixed_words
    assert file.stat().st_size > 999


def test_a_line_means_what_its_own_module_says():
    step = "%q = getelementptr %T, ptr %p, i64 1"
    sizes = [first(step, f"{X86}%T = type {{ {t} }}\n").detail.offset for t in ("i8", "i32")]
    assert sizes == [1, 4]
    assert [first("%q = load ptr, ptr %p", at).detail.size for at in (X86, NARROW)] == [8, 4]
    assert "did you mean `%TT`" in problems(body(step, before="%TT = type {}\n"))[0][3]


def test_a_module_has_one_object_for_each_type_and_constant_whatever_was_read_before():
    text = body(
        "%a = select i1 %c, <1 x i8> <i8 1>, <1 x i8> %v",
        "store <1 x i8> %a, ptr %p",
        "%b = load <1 x i8>, ptr %p",
        "store <1 x i8> %b, ptr @g",
        parameters="ptr %p, i1 %c, <1 x i8> %v",
        before=f"{X86}@g = global i8 0\n",
    )
    for other in ("", "%T = type {}\n"):
        assert "load" not in fixed(other + text)


def test_functions_with_one_header_are_still_told_apart():
    declared = "declare token @llvm.a()\ndeclare token @b()\n"
    assert [problem[2] for problem in problems(declared)] == ["@b"]


@pytest.mark.parametrize(
    "wrong",
    [
        "store i32 !3, ptr %p, !dbg !3",
        "store i32 %a, ptr %p, !dbg %a",
        "store i32 !3, ptr %p, !dbg %a",
        "store i32 @f, ptr %p, !dbg !3",
    ],
)
def test_one_kind_of_name_never_passes_for_another(wrong):
    def complaints(*lines):
        text = body(*lines, parameters="i32 %a, ptr %p", before="!3 = !{}\n")
        return [problem[2:] for problem in problems(text)]

    assert complaints("store i32 %a, ptr %p, !dbg !3", wrong) == complaints(wrong) != []


def test_calls_that_share_a_lowering_keep_their_own_callees():
    names = ["first", '"second one"', "setjmp", "free", "0", "last"]
    declared = "".join(f"declare void @{name}(ptr)\n" for name in names)
    calls = [f"call void @{name}(ptr %p)" for name in names]

    def meanings(*lines):
        read = function(body(*lines, before=declared))
        found = [(i.op, i.detail, [arg.name for arg in i.args]) for i in read.instructions()]
        return found[:-1], read.reentered

    assert meanings(*calls) == ([meanings(call)[0][0] for call in calls], True)
    assert meanings(calls[0], calls[-1])[1] is False


def test_a_fix_finds_the_operands_of_a_call_whose_callee_has_a_name_of_another_length():
    declared = 'declare void @g(i32, i32)\ndeclare void @"much longer"(i32, i32)\n'
    calls = ["call void @g(i32 %a, i32 %b)", 'call void @"much longer"(i32 %b, i32 %b)']
    options = {"parameters": "i32 %a", "before": declared}
    after = [call.replace("%b", "%a") for call in calls]
    assert fixed(body("%b = add i32 %a, 0", *calls, **options)) == body(*after, **options)
