"""Names, renaming and white space."""

from pathlib import Path

import pytest

from irsight.formats.base import Kind, Occurrence
from irsight.formats.llvm import FORMAT
from irsight.formats.llvm.syntax import Parsed
from irsight.formats.llvm.unreadable import UnreadableError
from irsight.ir.text import Span, apply_edits
from tests.formats.llvm.documents import opened

SAMPLE = Path(__file__).with_name("sample.ll").read_text()


def occurrences(text, name):
    chunks, module = opened(text)
    found = [each for chunk in chunks for each in module.occurrences(chunk) if each.name == name]
    return [(each.kind.name.lower() + "=" * each.defines + (each.owner or "")) for each in found]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("%pair", "type= type type type type type register="),
        ('%"a list"', "type= type type"),
        ("%done", "label@walk label label label label="),
        ("%again", "label label label="),
        ("%next", "register register= register"),
        ("@printf", "function= function function"),
        ("@origin", "global= global global"),
        ("#0", "attributes attributes="),
        ("!1", "metadata metadata= metadata"),
        ("%d", ""),
        ("invoke", "opcode"),
    ],
)
def test_occurrences(name, expected):
    assert occurrences(SAMPLE, name) == expected.split()


def test_occurrences_in_half_typed_text():
    text = 'define void @f(i32 %a) {\n  call void @f(i32 %"a"\nnext:\n  %b = ad i32 %a\n'
    text += "  br label %next"
    assert occurrences(text, "%a") == ["register=", "register", "register"]
    assert occurrences(text, "%next") == ["label=", "label"]


@pytest.mark.parametrize(
    ("kind", "written", "new_name", "expected"),
    [
        (Kind.REGISTER, "%a", "b", "%b"),
        (Kind.REGISTER, "%a", "%é", '%"\\C3\\A9"'),
        (Kind.REGISTER, "%a", '"b c"', '%"b c"'),
        (Kind.REGISTER, "%a", "7", None),
        (Kind.REGISTER, "%a", "b c", None),
        (Kind.LABEL, "a", "%b", "b"),
    ],
)
def test_respell(kind, written, new_name, expected):
    assert FORMAT.respell(Occurrence(kind, "%a", Span(0, 2)), written, new_name) == expected


def tidied(text):
    return "".join(apply_edits(chunk.text, FORMAT.tidy(chunk)) for chunk in FORMAT.split(text))


def test_tidy_gives_llvms_indentation():
    functions = SAMPLE[SAMPLE.index("define") :]
    assert tidied("".join(f"\t{line.lstrip()} \n" for line in functions.splitlines())) == functions


def test_tidy_leaves_strings_alone():
    text = '@s = constant [6 x i8] c"a \n  b"\n'
    assert tidied(text) == text


@pytest.mark.parametrize("opcode", sorted(FORMAT.opcodes.keys() - {"unreachable"}))
def test_the_grammar_knows_each_documented_opcode(opcode):
    with pytest.raises(UnreadableError) as refusal:
        Parsed(opcode, "instruction")
    assert refusal.value.is_incomplete


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_quick_scans_agree_with_the_whole_one(newline):
    chunks, module = opened(SAMPLE.replace("\n", newline))
    functions = [chunk for chunk in chunks if chunk.name]
    assert functions
    for chunk in functions:
        everything = list(module.occurrences(chunk))
        for found in everything:
            assert found in module.occurrences_on_line(chunk, found.span.start)
            assert found in module.occurrences_on_line(chunk, found.span.end)
        locals_ = [o for o in everything if o.defines and o.kind in (Kind.REGISTER, Kind.LABEL)]
        assert module.local_definitions(chunk) == locals_


def test_an_at_sign_in_a_quoted_type_is_not_the_name_of_the_function():
    chunks, module = opened('%"a@b" = type {}\ndefine %"a@b" @f() {\n  ret %"a@b" undef\n}\n')
    assert chunks[1].name == module.read(chunks[1].text).name == "@f"
