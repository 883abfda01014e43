"""Edits change the least text, and leave the numbering valid."""

import pytest

from irsight.ir import ops
from irsight.ir.code import Instr
from irsight.ir.details import RAW, Access, DebugNote, Step
from irsight.ir.types import F32, I8, I64
from irsight.ir.values import float_const, int_const
from tests.formats.llvm.documents import edited, fixed, problems, refactored
from tests.support import judges
from tests.support.fixes import analysed, fixable, fixed_alone

NUMBERED = """\
@to = global ptr blockaddress(@f, %5)
declare i32 @g()
define i32 @f(i32) {
  %2 = add i32 %0, 1 ; unused
  call i32 @g()
  %4 = add i32 %3, %0
  br label %5

5:
  %6 = phi i32 [ %4, %1 ]
  ret i32 %6
}
"""

DEBUGGED = """\
define void @f(i32 %x) !dbg !3 {
  %slot = alloca i64
  NOTE
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !5)
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "size: 8", baseType: !6)
!6 = !DIBasicType(name: "long", size: 64)
!7 = !DILocation(line: 1, scope: !3)
"""
RECORD = "#dbg_declare(ptr %slot, !4, !DIExpression(), !7)"
CALL = "call void @llvm.dbg.declare(metadata ptr %slot, metadata !4, metadata !DIExpression())"
CALL += ", !dbg !7"


@pytest.fixture(params=["ourselves", pytest.param("llvm", marks=pytest.mark.judge)])
def valid(request):
    def check(text):
        assert (judges.llvm_as(text) if request.param == "llvm" else problems(text)) in ("", [])
        return text

    return check


def test_consecutive_numbers_stay_so(valid):
    assert valid(edited(NUMBERED, lambda editor, instrs: editor.delete(instrs[0]))) == (
        "@to = global ptr blockaddress(@f, %4)\n"
        "declare i32 @g()\n"
        "define i32 @f(i32) {\n"
        "  ; unused\n"
        "  call i32 @g()\n"
        "  %3 = add i32 %2, %0\n"
        "  br label %4\n"
        "\n"
        "4:\n"
        "  %5 = phi i32 [ %3, %1 ]\n"
        "  ret i32 %5\n"
        "}\n"
    )


def test_gaps_stay_and_a_value_that_moves_up_gets_a_name(valid):
    text = "define i32 @f(i32 %x) {\n  %5 = add i32 %x, 1\n  %9 = add i32 %x, 2\n  ret i32 %9\n}\n"
    assert valid(edited(text, lambda editor, i: editor.move(i[1], before=i[0]))) == (
        "define i32 @f(i32 %x) {\n  %v9 = add i32 %x, 2\n  %5 = add i32 %x, 1\n  ret i32 %v9\n}\n"
    )


def test_an_implicit_number_follows_what_is_left_before_it(valid):
    text = "define i32 @f() {\n  %5 = add i32 1, 1\n  call i32 @f()\n  ret i32 %6\n}\n"
    assert valid(edited(text, lambda editor, i: editor.delete(i[0]))) == (
        "define i32 @f() {\n  call i32 @f()\n  ret i32 %1\n}\n"
    )


def test_flags_go_and_the_rest_of_the_line_stays(valid):
    def change(editor, instrs):
        instrs[0].flags = frozenset({"ninf"})
        editor.set_arg(instrs[0], 0, float_const(F32, 0.10000000149011612))

    text = "define float @f(float %x) {\n\t%a=fadd  nnan ninf float %x , 1.0, !note !0"
    text += "\n\tret float %a }\n!0 = !{}"
    assert "\t%a=fadd ninf float 0x3FB99999A0000000 , 1.0\n" in valid(edited(text, change))


def test_a_branch_that_becomes_a_jump_loses_its_weights_and_phi_entries(valid):
    text = """\
define i32 @f(i1 %c) {
a:
  br i1 %c, label %b, label %z, !prof !0, !llvm.loop !1
b:
  br label %z
z:
  %v = phi i32 [ 1, %a ], ; first
               [ 2, %b ]
  ret i32 %v
}
!0 = !{!"branch_weights", i32 1, i32 2}
!1 = distinct !{!1}
"""
    result = valid(edited(text, lambda editor, i: editor.jump(i[0].block, i[1].block)))
    assert "  br label %b, !llvm.loop !1\n" in result
    assert "  ; first\n  %v = phi i32 [ 2, %b ]\n" in result


@pytest.mark.parametrize(
    ("pointer", "name", "casts"), [("ptr", "p0.i64(ptr", 0), ("i32*", "p0i8.i64(i8*", 4)]
)
def test_new_accesses_suit_the_kind_of_pointers(valid, pointer, name, casts):
    def change(editor, instrs):
        (base,), end, zero = editor.function.params, instrs[0], int_const(I64, 0)
        inner = editor.fresh(base.type, "inner")
        editor.compute(ops.OFFSET, [base], inner, before=end, detail=Step(4))
        count = editor.fresh(I64, "count")
        editor.compute(ops.LOAD, [inner], count, before=end, detail=Access(RAW, I64, 8, 4))
        editor.insert(Instr(ops.FILL, [base, zero, count, int_const(I8, 1)]), before=end)

    text = f"define void @f({pointer} %p) {{\r\n  ; like @llvm.memset.{name}\r\n  ret void\r\n}}"
    result = valid(edited(text, change))
    assert result.count(f"declare void @llvm.memset.{name}") == 1
    assert result.count("bitcast") == casts
    assert result.count("\n") == result.count("\r\n")


@pytest.mark.parametrize("note", [RECORD, CALL])
@pytest.mark.parametrize(
    ("fragment", "expression"),
    [(None, "()"), ((0, 8), "()"), ((4, 4), "(DW_OP_LLVM_fragment, 32, 32)"), ((6, 4), None)],
)
def test_a_declaration_becomes_a_value_note(valid, note, fragment, expression):
    def change(editor, instrs):
        copy = editor.clone(instrs[1], editor.function.params, None)
        copy.detail = DebugNote(False, fragment)
        editor.insert(copy, before=instrs[2])
        editor.delete(instrs[1])

    result = valid(edited(DEBUGGED.replace("NOTE", note), change))
    expected = note.replace("declare", "value").replace("ptr %slot", "i32 %x")
    assert expected.replace("()", expression) in result if expression else "value" not in result


def test_renumbering_cures_a_pasted_line(valid):
    text = "define i32 @f(i32 %4) {\n  %2 = add i32 %4, 1\n  %2 = add i32 %2, 1\n  ret i32 %2\n}\n"
    assert valid(refactored(text, "Renumber values")) == (
        "define i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  %3 = add i32 %2, 1\n  ret i32 %3\n}\n"
    )


def test_renumbering_does_not_capture_an_undefined_number():
    text = "define i32 @f() {\n  %7 = add i32 1, 1\n  ret i32 %1\n}\n"
    assert refactored(text, "Renumber values") == text


def test_naming_spares_a_block_whose_address_is_taken(valid):
    result = valid(refactored(NUMBERED, "Name numbered values"))
    assert "blockaddress(@f, %0)" in result
    assert "@f(i32 %arg) {\nentry:\n" in result
    assert "  %call.1 = call i32 @g()\n" in result
    assert "0:\n  %phi.1 = phi i32 [ %add.2, %entry ]\n" in result


def test_block_addresses_survive_several_rounds_of_fixes(valid):
    text = """\
define i32 @f(i1 %c) {
  %1 = alloca ptr
  %2 = add i32 1, 2
  %3 = select i1 %c, ptr blockaddress(@f, %5), ptr blockaddress(@f, %7)
  store ptr %3, ptr %1
  %4 = load ptr, ptr %1
  indirectbr ptr %4, [label %5, label %7]
5:
  br i1 true, label %6, label %7
6:
  ret i32 %2
7:
  ret i32 9
}
"""
    result = valid(fixed(text))
    assert "blockaddress(@f, %2), ptr blockaddress(@f, %4)" in result
    assert "[label %2, label %4]" in result


def test_mending_an_opcode_leaves_block_addresses_as_they_are():
    text = (
        "@a = global ptr blockaddress(@f, %1)\ndefine void @f() {\n  br label %1\n  unreacha\n}\n"
    )
    document = analysed("llvm", text)
    (cure,) = fixable(document)
    assert fixed_alone(document, *cure) == text.replace("unreacha", "unreachable")
