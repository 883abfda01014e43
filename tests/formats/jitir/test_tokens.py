from random import Random

import pytest

from irsight.formats.base import Chunk, Kind
from irsight.formats.jitir import FORMAT
from irsight.ir.text import apply_edits
from tests.generated.programs import generate


def occurrences(text):
    return list(FORMAT.module([]).occurrences(Chunk(text)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("func @f(%a) {", "opcode func, function @f!, register %a!"),
        ("copy: %x = add acc, true ; %y", "label copy!, register %x!, opcode add, register acc"),
        ("br lt %a, 1, lt, 2", "opcode br, opcode lt, register %a, label lt, label 2"),
        ("br true, yes,", "opcode br, label yes"),
        ("%p = phi [a: null], [b", "register %p!, opcode phi, label a, label b"),
        ("%o = new P {x: nan}", "register %o!, opcode new, type P, field x"),
        ("store acc.x, 1.5", "opcode store, register acc, field x"),
        ("%b = is null, P", "register %b!, opcode is, type P"),
        ("try finally done", "opcode try, label done"),
        ("star %x", "opcode star, register %x!"),
        ("%x = lod $g", "register %x!, global $g"),
        ("guard c else @f() with %p = P {", "opcode guard, function @f, register %p!, type P"),
    ],
)
def test_occurrences(line, expected):
    found = occurrences(line)
    assert ", ".join(f"{o.kind} {o.name}{'!' * o.defines}" for o in found) == expected
    assert all(line[slice(*o.span)] == o.name for o in found)


def renamed(text, name, new_name):
    named = (o for o in occurrences(text) if o.name == name and o.kind is not Kind.OPCODE)
    return {FORMAT.respell(o, text[slice(*o.span)], new_name) for o in named}


def test_respell():
    assert renamed("ret %a", "%a", "b") == renamed("ret %a", "%a", "%b") == {"%b"}
    assert renamed("jmp a", "a", "ret") == {"ret"}
    assert renamed("ret %a", "%a", "b c") == renamed("ret acc", "acc", "b") == {None}
    for member in ("%r1", "%r2", "%r3"):
        assert None in renamed("call @f(%r1..%r3)", member, "x")


def tidied(text):
    return "".join(apply_edits(chunk.text, FORMAT.tidy(chunk)) for chunk in FORMAT.split(text))


def test_tidy_leaves_comments_line_ends_and_broken_lines():
    before = " func @f ( %a ){ \r\n\t%x=load %a [ 0 ]    ; a  b \r\n   x :\r%y  =  ad\n ; c\n }"
    after = "func @f(%a) {\r\n  %x = load %a[0]    ; a  b \r\nx:\r%y  =  ad\n ; c\n}"
    assert tidied(before) == after


def test_tidy_restores_the_customary_layout():
    for seed in range(10):
        text = generate(Random(seed))
        assert tidied(text.replace(", ", " ,").replace(" = ", "=").replace("..", " .. ")) == text
