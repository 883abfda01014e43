import pytest

from irsight.formats.jitir import FORMAT
from irsight.ir import ops, predicates
from irsight.ir.code import Instr
from irsight.ir.details import ELEMENTS, Access, Shape, Snapshot, SunkObject
from irsight.ir.editor import Editor
from irsight.ir.text import apply_edits
from irsight.ir.types import BOOL, F64, I64
from irsight.ir.values import Var, float_const, int_const
from tests.generated.behaviour import read_functions

ONE = int_const(I64, 1)


def edited(body, change):
    """`change` gets an editor and the statements. Lines are written with ` / ` between them."""
    header, footer = "func @f(%a, %b, acc) {\n", "\n}\n"
    text = header + body.replace(" / ", "\n") + footer
    function = read_functions(text + "declare @g")["@f"]
    assert not function.problems
    editor = Editor(function)
    change(editor, *function.statements)
    editor.commit()
    text = apply_edits(text, FORMAT.module([]).write(function))
    assert not read_functions(text + "declare @g")["@f"].problems
    return " / ".join(map(str.strip, text.removeprefix(header).removesuffix(footer).split("\n")))


@pytest.mark.parametrize(
    ("before", "position", "operand", "after"),
    [
        ("%x   =  add %a ,\t007 ; why", 0, "%b", "%x   =  add %b ,\t007 ; why"),
        ("%x = fadd %a, 2e3", 0, float_const(F64, 1e22), "%x = fadd 1e+22, 2e3"),
        ("add %a", 1, ONE, "add 1"),
        ("acc = add acc, %a", 1, ONE, "acc = add acc, 1"),
        ("star %x", 0, "%a", "%x = mov %a"),
        ("%x = mov %a", 0, "acc", "star %x"),
        ("acc = mov %a", 0, "%b", "acc = mov %b"),
        ("ldar %a", 0, ONE, "ldar 1"),
        ("store %a[%b], %a", 0, ONE, "store %a[%b], 1"),
        ("store $g, %a", 0, "%b", "store $g, %b"),
        ("%r1 = mov 1 / call @g(%a, %r1..%r1)", 0, ONE, "%r1 = mov 1 / call @g(1, %r1..%r1)"),
        ("x: ret %a", 0, ONE, "x: ret 1"),
        (
            "guard %a else @g(%b, 1) with %b = P {x: %b}",
            1,
            "%b",
            "guard %a else @g(%b_1, %b) with %b_1 = P {x: %b_1}",
        ),
    ],
)
def test_replacing_an_operand(before, position, operand, after):
    value = Var(operand) if isinstance(operand, str) else operand
    assert edited(before, lambda editor, *all_: editor.set_arg(all_[-1], position, value)) == after


@pytest.mark.parametrize(
    ("before", "after"), [("%x  = mul %a, 1", "%x  = mov 1"), ("mul 0", "ldar 1")]
)
def test_becoming_a_move(before, after):
    assert edited(before, lambda editor, instr: editor.become(instr, ops.MOVE, [ONE])) == after


def test_new_instructions():
    a, b = Var("%a"), Var("%b")
    objects = SunkObject("%p", Shape("P", ("x",)), ("%q",)), SunkObject("%q", None, (1, "%p"))

    def change(editor, last):
        for instr in (
            Instr(ops.COMPARE, [a, b], editor.fresh(BOOL, "a"), predicates.UGE),
            Instr(ops.NEW, [ONE], Var("%o"), Shape("P", ("x",))),
            Instr(ops.FILL, [a, ONE, b, ONE], None, Access(ELEMENTS)),
            Instr(ops.GUARD, [a, b], None, Snapshot("@g", ("%p",), objects)),
        ):
            editor.insert(instr, before=last)

    assert edited("ret", change).split(" / ") == [
        "%a_1 = uge %a, %b",
        "%o = new P {x: 1}",
        "fill %a, 1, %b, 1",
        "guard %a else @g(%p) with %p = P {x: %q}, %q = [%b, %p]",
        "ret",
    ]


def test_a_phi_loses_the_entry_of_a_removed_edge():
    def change(editor, _, branch, middle, *rest):
        editor.jump(branch.block, middle)

    before = "x: / br %a, y, z / y: / z: / %p = phi [y: 2e3], [x: 1]"
    assert edited(before, change) == "x: / jmp y / y: / z: / %p = phi [y: 2e3]"


def test_a_new_predecessor_of_a_phi_gets_a_label():
    def change(editor, entry, _, head, *rest):
        editor.split_edges([entry], head, "pad")

    before = "x: / br %a, y, z / y: / %p = phi [x: 1], [y: %p] / jmp y / z:"
    after = "x: / br %a, pad, z / pad: / y: / %p = phi [y: %p], [pad: 1] / jmp y / z:"
    assert edited(before, change) == after


def test_deleting_what_may_throw_adds_no_label():
    before = "try catch h / x: / call @g() / call @g() / leave y / h: / ret / y: / %p = phi [x: 1]"
    after = before.replace("call @g() / ", "", 1)
    assert edited(before, lambda editor, *all_: editor.delete(all_[2])) == after
