"""What the rules are told of each instruction. A promise too many would make a fix wrong."""

import pytest

from irsight.ir import ops
from irsight.ir.effects import (
    ANY_ACCESS,
    CAPTURES,
    EVERYTHING,
    FAULTS,
    FRESH,
    HALTS,
    LOADS,
    OBSERVABLE,
    READS,
    STORES,
    THROWS,
)
from irsight.ir.types import ANY
from tests.formats.llvm.documents import X86, body, first, function
from tests.support import judges

RETURNS = "nounwind willreturn"
MEMSET = "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %x, i1 {})"


@pytest.mark.parametrize(
    ("line", "before", "op"),
    [
        ("%a = add nuw i32 %x, 1", "", ops.ADD),
        ("%a = add newflag i32 %x, 1", "", ops.OPAQUE),
        ("%a = load i32, ptr %p", "", ops.LOAD),
        ("%a = load volatile i32, ptr %p", "", ops.BARRIER),
        ("store atomic i32 0, ptr %p unordered, align 4", "", ops.BARRIER),
        ("%a = alloca inalloca i32", "", ops.OPAQUE),
        ("%a = addrspacecast ptr %p to ptr addrspace(1)", "", ops.PURE),
        ("%a = getelementptr i8, ptr %p, <2 x i32> zeroinitializer", "", ops.PURE),
        ("%a = call i32 @llvm.smax.i32(i32 %x, i32 0)", "", ops.PURE),
        ("%a = call i32 @llvm.smax.i32(i32 %x, i32 0) strictfp", "", ops.CALL),
        (MEMSET.format("false"), "", ops.FILL),
        (MEMSET.format("true"), "", ops.CALL),
        ("call void @llvm.lifetime.end.p0(ptr %p)", "", ops.LIFETIME),
        ("%a = call ptr @malloc(i32 %x)", "declare ptr @malloc(i32)", ops.MALLOC),
        ("%a = call ptr @malloc(i32 %x) nobuiltin", "declare ptr @malloc(i32)", ops.CALL),
        ("%a = call ptr @malloc(i32 %x)", "define ptr @malloc(i32) { ret ptr null }", ops.CALL),
        ("call void @free(ptr %p)", "declare void @free(ptr)", ops.FREE),
    ],
)
def test_operation(line, before, op):
    assert first(line, before).op is op


@pytest.mark.parametrize("attribute", ['"no-builtins"', '"no-builtin-free"'])
def test_a_caller_without_builtins_has_no_known_heap(attribute):
    lines = "%a = call ptr @malloc(i32 4)", "call void @free(ptr %a)"
    text = body(*lines, before="declare ptr @malloc(i32)\ndeclare void @free(ptr)\n")
    calls = function(text.replace(") {", f") {attribute} {{")).blocks[0].instrs[:2]
    assert [call.effects for call in calls] == [EVERYTHING, EVERYTHING]


def test_calls_that_must_not_be_merged_stay():
    declaration = f"declare i32 @g() nomerge memory(none) {RETURNS}"
    assert first("%a = call i32 @g()", declaration).effects == EVERYTHING


@pytest.mark.parametrize(
    ("declared", "effects", "access"),
    [
        ("(ptr)", EVERYTHING, ANY_ACCESS),
        (f"(ptr) memory(none) {RETURNS}", FAULTS, CAPTURES),
        ("(ptr) readnone", FAULTS | THROWS | HALTS, CAPTURES),
        (f"(ptr nocapture) readonly {RETURNS}", FAULTS | LOADS | READS | FRESH, LOADS),
        (f"(ptr captures(none) writeonly) argmemonly {RETURNS}", FAULTS | STORES | FRESH, STORES),
        (
            f"(ptr captures(address)) memory(argmem: read) {RETURNS}",
            FAULTS | LOADS,
            LOADS | CAPTURES,
        ),
        (f"(ptr) memory(inaccessiblemem: write) {RETURNS}", FAULTS | FRESH | OBSERVABLE, CAPTURES),
        (f"(ptr) #0\nattributes #0 = {{ memory(none) {RETURNS} }}", FAULTS, CAPTURES),
        (f"(ptr) memory(none) {RETURNS} convergent", EVERYTHING, ANY_ACCESS),
        (f"(ptr byval(i8)) memory(none) {RETURNS}", EVERYTHING, ANY_ACCESS),
        (f"(ptr, i8) memory(none) {RETURNS}", EVERYTHING, ANY_ACCESS),
    ],
)
def test_effects_of_a_call(declared, effects, access):
    call = first("call void @g(ptr %p)", f"declare void @g{declared}")
    assert (call.effects, call.detail.access[0]) == (effects, access)


def test_a_volatile_memset_stays_whatever_its_declaration_says():
    declared = f"declare void @llvm.memset.p0.i32(ptr, i8, i32, i1) argmemonly {RETURNS}"
    assert first(MEMSET.format("true"), declared).effects & OBSERVABLE


def test_noundef_keeps_an_intrinsic_from_being_speculated():
    assert first("call noundef i32 @llvm.abs.i32(i32 %x, i1 true)").effects == FAULTS


@pytest.mark.parametrize(
    ("layout", "indices", "offset", "scales", "portable"),
    [
        (X86, "{ i32, i64 }, ptr %p, i32 %x, i32 1", 8, (16, 0), True),
        ('target datalayout = "e-p:32:32"', "{ i32, i64 }, ptr %p, i32 1, i32 1", 16, (0, 0), True),
        ("", "{ i32, i64 }, ptr %p, i32 0, i32 1", 8, (0, 0), False),
        ("", "{ i32, i32, i64 }, ptr %p, i32 1, i32 2", 24, (0, 0), True),
        ("", "<{ i8, i64 }>, ptr %p, i32 0, i32 1", 1, (0, 0), True),
        ("", "ptr, ptr %p, i32 1", 8, (0,), False),
        ('target datalayout = "e-i64:64"', "{ i8, i128 }, ptr %p, i32 0, i32 1", 16, (0, 0), False),
        (X86, "i32, ptr %p, i1 true", -4, (0,), True),
        (X86, "<vscale x 4 x i32>, ptr %p, i32 1", None, (0,), True),
        ('target datalayout = "e-p:16:16"', "i8, ptr %p, i32 1", None, (0,), True),
    ],
)
def test_offsets(layout, indices, offset, scales, portable):
    step = first(f"getelementptr {indices}", layout).detail
    assert (step.offset, step.scales, step.portable) == (offset, scales, portable)


@pytest.mark.judge
@pytest.mark.parametrize(
    "layout", [X86, 'target datalayout = "E-p:32:32-i64:32-a:32-f80:32-v128:64"\n']
)
def test_sizes_are_those_of_llvm(layout):
    types = ["i1", "i24", "x86_fp80", "<3 x float>", "<5 x i1>", "[3 x { i8, ptr }]", "{}"]
    types += [
        "{ i8, double, i16 }",
        "<{ i8, { i8, i64 } }>",
        "{ i8, <4 x i32> }",
        "{ i8, x86_fp80 }",
    ]
    for type_ in types:
        step = f"%a = getelementptr {type_}, ptr null, i32 1 %b = ptrtoint ptr %a to i32"
        folded = judges.opt(f"{layout}define i32 @f() {{ {step} ret i32 %b }}", "instcombine")
        assert f"ret i32 {first(f'alloca {type_}', layout).detail.size}\n" in folded, type_


def test_an_index_out_of_bounds_loses_the_type():
    assert first("getelementptr [2 x i8], ptr %p, i32 0, i32 2").detail.target is ANY


@pytest.mark.parametrize(
    ("definition", "distinct", "readonly", "extent"),
    [
        ("global i32 0", True, False, 4),
        ("constant i32 0", True, True, 4),
        ("weak global i32 0", False, False, 4),
        ("extern_weak global i32", False, False, 0),
        ("global ptr null", True, False, 0),
    ],
)
def test_regions_of_globals(definition, distinct, readonly, extent):
    region = first("load i8, ptr @g", f"@g = {definition}").args[0].region
    assert (region.distinct, region.readonly, region.extent) == (distinct, readonly, extent)


def test_constants():
    before = "@g = global [4 x i32] zeroinitializer\n@a = alias i32, ptr @g"
    inside = first('load i8, ptr getelementptr (i32, ptr @"g", i32 2)', before).args[0]
    assert (inside.base.name, inside.offset) == ("@g", 8)
    assert first("load i8, ptr @a", before).args[0].region is None
    assert [arg.value for arg in first("add i8 300, u0xFF").args] == [44, -1]
    assert [arg.value for arg in first("fadd double 0x7FF8000000000001, 1.5").args] == [None, 1.5]
    outer = first('store { i8, [2 x i8] } { i8 1, [2 x i8] c"a\\FF" }, ptr %p').args[0]
    assert outer.members(1).members(1).value == -1
    assert first("store { i8, ptr } zeroinitializer, ptr %p").args[0].members(1).name == "null"


def test_lines_of_one_shape_do_not_share_their_types_or_metadata():
    before = "%a = type { i8 }\n%b = type { i64 }\n!0 = !{}\n!1 = !{}\n"
    lines = ["alloca %a, !note !0", "alloca %b, !note !1"]
    small, large, _ = function(body(*lines, before=before)).instructions()
    assert (small.detail.size, large.detail.size) == (1, 8)
    assert (small.flags, large.flags) == ({"!note !0"}, {"!note !1"})


@pytest.mark.parametrize(
    ("text", "property_", "expected"),
    [
        (body(), "advisable", True),
        (body().replace("{", "naked {"), "advisable", False),
        (
            body("ret void", "uselistorder i32 %x, { 1, 0 }").replace("\nret void\n}", "\n}"),
            "advisable",
            False,
        ),
        (body().replace("define", "define linkonce_odr"), "replaceable", True),
        (body() + '!0 = !{i32 1, !"SemanticInterposition", i32 1}\n', "replaceable", True),
        ("declare i32 @_setjmp(ptr)\n" + body("call i32 @_setjmp(ptr %p)"), "reentered", True),
        ("@a = global ptr blockaddress(@f, %1)\n" + body("br label %1", "1:"), "reshapable", False),
    ],
)
def test_properties_of_functions(text, property_, expected):
    assert getattr(function(text), property_) is expected


def test_memset_is_not_offered_where_there_may_be_none():
    assert function(body()).dialect.bulk is not None
    assert function(body().replace("@f", "@memset")).dialect.bulk is None
    assert function(body().replace("{", '"no-builtins" {')).dialect.bulk is None
