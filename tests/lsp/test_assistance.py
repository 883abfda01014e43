import pytest

from tests.support.editor import SHARED_SERVER

pytestmark = SHARED_SERVER

LOOP = """\
declare @use
func @pure(%x) {
  ret %x
}
func @f(%a, %n) {
  %six = mul 2, 3
  %b = add %a, %n
  %c = add %n, %a
  %kept = new Box
  %lent = new Box
  call @use(%lent)
head:
  br lt %b, %six, body, done
body:
  %b = call @pure(%b)
  jmp head
done:
  ret %c
}
"""
BRANCHES = """\
@glob = global i32 0
define i32 @f(i1 %c) {
entry:
  %early = add i32 1, 2
  br i1 %c, label %left, label %right
left:
  %aside = add i32 1, 3
  ret i32 %aside
right:
  LINE
  %late = add i32 1, 4
  ret i32 %late
}
"""


async def hover(editor, text, name="a.jitir"):
    await editor.open(text, name)
    return (await editor.ask("hover"))["contents"]["value"].split("\n\n")


@pytest.mark.parametrize(
    ("context", "facts"),
    [
        ("%b, %‸six", ["```jitir\n%six = mul 2, 3\n```", "Type: `i64`", "Constant: `6`"]),
        ("%‸c =", ["Equal to `%b`", "Used on line 18."]),
        ("lt %‸b", ["Written on lines 7, 15.", "Live after this instruction."]),
        ("ret %‸c", ["Last used here."]),
        ("%‸kept", ["Does not escape.", "Never used."]),
        ("%‸lent =", ["Escapes on line 11."]),
        ("b‸ody:", ["Predecessors: `head`", "Immediate dominator: `head`"]),
        ("b‸ody:", ["In the loop at `head` (depth 1, 2 blocks)"]),
        ("jmp h‸ead", ["Heads a loop (depth 1, 2 blocks)", "Successors: `body`, `done`"]),
        ("call @‸pure", ["```jitir\nfunc @pure(%x) {\n```", "A call has no effects."]),
    ],
)
async def test_hover_says_what_the_optimizer_knows(editor, context, facts):
    paragraphs = await hover(editor, LOOP.replace(context.replace("‸", ""), context))
    assert set(facts) <= set(paragraphs)


async def test_an_overwritten_register_is_no_longer_an_equal(editor):
    paragraphs = await hover(editor, LOOP.replace("ret %c", "ret %‸c"))
    assert not any("Equal" in paragraph for paragraph in paragraphs)


async def test_hover_explains_an_opcode_even_in_a_broken_function(editor):
    [meaning] = await hover(editor, "func @f() {\n  %x = m‸ul 2,\n")
    assert meaning.startswith("`mul`: ") and len(meaning) > 15


async def test_names_stay_text_in_a_hover(editor):
    name = '%"``` [x](command:run) <b>"'
    text = f"define i32 @f(i32 %a) {{\n  {name} = add i32 %a, 1\n"
    text += "  %‸b = add i32 %a, 1 ; ````\n  ret i32 %b\n}\n"
    code, _, equal, *_ = await hover(editor, text, "a.ll")
    assert code == "`````llvm\n%b = add i32 %a, 1 ; ````\n`````"
    assert equal == f"Equal to ```` {name} ````"


async def hints(editor):
    found = await editor.ask("inlayHint", range=editor.everything)
    return [(hint["position"]["line"] + 1, hint["label"]) for hint in found]


async def test_inlay_hints_are_quiet_by_default(editor):
    await editor.open(LOOP)
    assert await hints(editor) == []


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("constants", [(2, "= 6")]),
        ("sunkAllocations", [(3, "sunk")]),
        (
            "registerPressure",
            [(2, "2 live"), (3, "2 live"), (4, "2 live"), (5, "1 live"), (6, "0 live")],
        ),
    ],
)
async def test_inlay_hints(editor, setting, expected):
    lines = ["%k = mul 2, 3", "%p = new Box {v: %a}", "%v = load %p.v", "%r = add %v, %k", "ret %r"]
    await editor.open("func @f(%a) {\n" + "\n".join(lines) + "\n}\n")
    editor.configure(inlayHints={setting: True})
    assert await hints(editor) == expected


async def completions(editor, line):
    await editor.open(BRANCHES.replace("LINE", line), "a.ll")
    return {item["label"]: item for item in (await editor.ask("completion"))["items"]}


async def test_completion_offers_only_the_values_in_scope(editor):
    found = await completions(editor, "%x = add i32 %‸")
    assert {"%c", "%early"} <= found.keys()
    assert not {"%aside", "%late", "%x", "add", "@glob"} & found.keys()
    assert editor.quoted(found["%c"]["textEdit"]["range"]) == "%"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("%x = getel‸", {"getelementptr"}),
        ("br label %le‸", {"%left"}),
        ("store i32 0, ptr @‸", {"@glob", "@f"}),
        ("%x = phi i32 [ %as‸", {"%aside"}),
        ("; @‸", set()),
    ],
)
async def test_completion(editor, line, expected):
    assert (await completions(editor, line)).keys() == expected


async def test_formatting_touches_only_white_space(editor):
    await editor.open("func @f(%a){\n%b=add   %a,1 ; two  spaces\n      ret %b\n}\n")
    options = {"tabSize": 2, "insertSpaces": True}
    third = {"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}}
    edits = await editor.ask("rangeFormatting", options=options, range=third)
    assert [edit["range"]["start"]["line"] for edit in edits] == [2]
    await editor.apply({"changes": {editor.uri: await editor.ask("formatting", options=options)}})
    assert editor.text == "func @f(%a) {\n  %b = add %a, 1 ; two  spaces\n  ret %b\n}\n"
