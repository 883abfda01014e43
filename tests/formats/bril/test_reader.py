"""What is valid Bril, and where each mistake is marked."""

from random import Random

import pytest

from irsight.engine.batch import fix_diagnostic
from irsight.formats.base import Kind
from irsight.formats.bril import FORMAT
from irsight.formats.bril.vocabulary import MEANINGS
from irsight.ir.text import apply_edits
from tests.support.bril import analysed, errors
from tests.support.fixes import findings

from .generator import generate


def main(body):
    return f"@main(n: int, b: bool) {{\n{body}\n}}\n@f(x: float): int {{\n.l: jmp .l;\n}}\n"


@pytest.mark.parametrize(
    "body",
    [
        "const: int = const 1; id: int = id const; print: int = add id id; print print;",
        "%a.b_1%: int = const +5; ptr: ptr < ptr<int> > = alloc n; from: int = id n; print from;",
        "c: char = const '#'; d: char = const '''; e: char = const '}'; f: char = const '\\';",
        "x: float = const 4; y: float = const -.5E+3; z: float = const 1.; w = const 1e9;",
        "x: float = const 1; y: int = call\n@f # the callee\n x\n;",
        "br .a b .a; .a : .b:",
        "jmp .b; .a: y = id x; z = not y; ret; .b: x = lt n n; jmp .a;",
        "p: ptr<int> = const nullptr; m: int = const -9223372036854775808;",
        "a: any = id n; c: bool = not a; p: ptr<any> = alloc n; store p b;",
        ".a: br b .b .c; .b: x: int = id n; .c: y: int = phi __undefined x .a .b;",
    ],
)
def test_valid_text_has_no_error(body):
    assert errors(main(body)) == []


def test_imports_and_structs_are_known():
    text = """from "a#.bril" import @f, @g as @h;
struct pair = { left: int; next: ptr<pair>; }
@main
(p: ptr<pair>) # a header on three lines
{
  x: int = call @f p;
  call @h;
  q: ptr<int> = getmbr p left;
  call @g;
}"""
    assert [error[:2] for error in errors(text)] == [(9, "@g")]


@pytest.mark.parametrize(
    ("body", "marked", "words"),
    [
        ("x: int = add n b;", "b", "needs `int`"),
        ("x: int = add n 1;", "1", "needs a `const`"),
        ("x: int = add n n m;", "m", "takes 2 arguments"),
        ("x: bool = add n n;", "x", "gives `int`"),
        ("add n n;", "add", "needs a destination"),
        ("x: int = print n;", "x", "no result"),
        ("n: bool = not b;", "n", "cannot also be"),
        ("5: int = id n;", "5", "expected a variable"),
        ("x: int = const 9223372036854775808;", "9223372036854775808", "64 bits"),
        ("x: int = const 1.5;", "1.5", "`float`"),
        ("x: ptr = alloc n;", "ptr", "elements"),
        ("x: ptr<int<int>> = alloc n;", "int", "only `ptr`"),
        (f"x: {'ptr<' * 99}int{'>' * 99} = alloc n;", "<", "limit"),
        ("x: int = load n;", "n", "a pointer"),
        ("x: int = call @f b;", "b", "needs `float`"),
        ("x: int = add n, n; print x;", ",", "expected"),
        ("br b .a; .a:", "br", "2 labels"),
        ("jmp .nowhere;", ".nowhere", "not defined"),
        (".a: .a:", ".a", "already"),
        ("ret n;", "n", "no argument"),
        ("x: int = get;", "get", "no `set x`"),
        (".a: jmp .b; .b: x: int = phi ghost .a;", "ghost", "not defined"),
        ("x = const true; y = id x; z = add y n;", "y", "needs `int`"),
    ],
)
def test_a_mistake_is_marked_once_where_it_is(body, marked, words):
    ((line, found, message),) = errors(main(body))
    assert (line, found) == (2, marked)
    assert words in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@main {\n  nop;\n@f {\n}\n", "expected `}`"),
        ("main {\n  nop;\n  nop;\n}\n", "expected"),
        ("nop;\nnop;\n", "outside"),
        ("@f(): int {\n}\n", "no `ret`"),
        ("@f(a: int, a: int) {\n}\n", "already"),
        ("@f {} @g { nope; }\n", "nope"),
    ],
)
def test_a_mistake_in_the_outline_is_one_error(text, words):
    ((_, _, message),) = errors(text)
    assert words in message


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("x: int = ad n n;", "x: int = add n n;"),
        ("x: int = 5;", "x: int = const 5;"),
        ("x: int = n;", "x: int = id n;"),
        ("x: flaot = const 1.0;", "x: float = const 1.0;"),
        ("x: bool = const True;", "x: bool = const true;"),
        ("x: int = id n # why\ny: int = id x;", "x: int = id n; # why\ny: int = id x;"),
        ("print n", "print n;"),
    ],
)
def test_a_quick_fix_repairs_a_slip(wrong, right):
    document = analysed(main(wrong), ())
    ((part, found),) = findings(document)
    assert apply_edits(main(wrong), fix_diagnostic(document, part, found).edits) == main(right)


def test_an_edit_of_a_header_reaches_its_callers():
    text = main("x: float = const 1; y: int = call @f x;")
    document = analysed(text, ())
    start = text.rindex("float")
    document.edit(start, start + 5, "bool")
    assert {part.chunk.name for part in document.stale} == {"@main", "@f"}


def names(text):
    chunks = FORMAT.split(text)
    return [found for chunk in chunks for found in FORMAT.module(chunks).occurrences(chunk)]


def test_occurrences_are_found_in_half_typed_text():
    text = (
        "@f(p: ptr<int>) {\n.a: add: int = add add x # y\n  z: bool = const true; set z p; br @g .a"
    )
    assert [(found.kind.value[0], found.name, found.defines) for found in names(text)] == [
        ("f", "@f", True),
        ("r", "p", True),
        ("l", ".a", True),
        ("r", "add", True),
        ("o", "add", False),
        ("r", "add", False),
        ("r", "x", False),
        ("r", "z", True),
        ("o", "const", False),
        ("o", "set", False),
        ("r", "z", False),
        ("r", "p", False),
        ("o", "br", False),
        ("f", "@g", False),
        ("l", ".a", False),
    ]


def test_renaming_an_import_leaves_the_other_file_its_name():
    plain, aliased = names('from "lib.bril" import @a, @b as @c;')
    assert FORMAT.respell(plain, "@a", "new") == "@a as @new"
    assert FORMAT.respell(aliased, "@c", "@new") == "@new"
    assert FORMAT.respell(aliased._replace(kind=Kind.REGISTER), "x", "1x") is None


def test_tidying_changes_white_space_alone():
    text = (
        " @f ( a : ptr< int > ,b:int ):int{ \r\n\t.l :\r\nc:char=const ' ' ;  # x \r\n ret\n  b;}"
    )
    tidied = "@f(a: ptr<int>, b: int): int {\r\n.l:\r\n  c: char = const ' ';  # x \r\n  ret\n  b;}"
    for before in (text, tidied):
        assert apply_edits(before, FORMAT.tidy(*FORMAT.split(before))) == tidied


def test_every_opcode_is_described():
    assert FORMAT.opcodes.keys() == MEANINGS.keys()


def damaged(random):
    text = generate(random)[: random.choice([300, 1500])]
    junk = [
        *"@.:;={}()<>'\"#,\r\n\udcff\u2028\0é5-",
        "ptr",
        "phi",
        "call",
        'from "',
        "struct s = {",
    ]
    for _ in range(random.randint(1, 6)):
        start = random.randrange(len(text) + 1)
        text = text[:start] + random.choice(junk) + text[start + random.choice([0, 1, 9]) :]
    return text


@pytest.mark.parametrize("seed", range(5))
def test_damaged_text_gets_errors_inside_it_and_nothing_raises(seed):
    random = Random(seed)
    for _ in range(40):
        text = damaged(random)
        document = analysed(text, ())
        assert document.parts.text() == text
        for part, found in findings(document):
            assert 0 <= found.span.start <= found.span.end <= len(part.chunk.text)
        for chunk in document.chunks:
            assert all(o.span.end <= len(chunk.text) for o in document.module.occurrences(chunk))
            assert "".join(apply_edits(chunk.text, FORMAT.tidy(chunk)).split()) == "".join(
                chunk.text.split()
            )
