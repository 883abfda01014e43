import pytest
from pygls.exceptions import JsonRpcException

from tests.support.editor import SHARED_SERVER

pytestmark = SHARED_SERVER

REASSIGNED = """\
func @f(%c) {
  %x = mov 0
  %x = mov 1
  br %c, then, done
then:
  %x = mov 2
done:
  ret %x
}
"""
MODULE = """\
%pair = type { i32, i32 }
@g = global i32 0

define i32 @leaf(ptr %p) #0 {
entry:
  %q = getelementptr %pair, ptr %p, i32 0, i32 1
  %v = load i32, ptr %q, !range !0
  br label %exit

exit:
  store i32 %v, ptr @g
  ret i32 %v
}

declare void @outside()

define i32 @root(ptr %p) {
  %v = call i32 @leaf(ptr %p)
  call void @outside()
  %w = call i32 @leaf(ptr @g)
  ret i32 %v
}

attributes #0 = { nounwind }
!0 = !{i32 0, i32 9}
"""


def marked(text, context):
    """With the cursor where `context` has it."""
    assert context.replace("‸", "") in text
    return text.replace(context.replace("‸", ""), context, 1)


async def locations(editor, method, **others):
    return editor.located([found["range"] for found in await editor.ask(method, **others)])


async def test_a_reassigned_register_leads_to_the_writes_that_reach_it(editor):
    await editor.open(marked(REASSIGNED, "ret %‸x"))
    assert await locations(editor, "definition") == [(3, "%x"), (6, "%x")]


async def test_in_a_half_typed_function_it_leads_to_every_write(editor):
    await editor.open(marked(REASSIGNED, "ret %‸x").replace("then, done", "then,"))
    assert await locations(editor, "definition") == [(2, "%x"), (3, "%x"), (6, "%x")]


async def test_the_accumulator_leads_to_the_instruction_that_wrote_it(editor):
    await editor.open("func @f(%a) {\n  ldar 1\n  add %a\n  ret a‸cc\n}\n")
    assert await locations(editor, "definition") == [(3, "add %a")]


@pytest.mark.parametrize("damage", ["", "  %half = add i32\n"], ids=["whole", "half typed"])
@pytest.mark.parametrize(
    ("context", "line", "name"),
    [
        ("ptr %‸q", 6, "%q"),
        ("label %e‸xit", 10, "exit"),
        ("call i32 @‸leaf", 4, "@leaf"),
        ("call void @‸outside", 15, "@outside"),
        ("ptr @g‸", 2, "@g"),
        ("getelementptr ‸%pair", 1, "%pair"),
        (") #‸0", 24, "#0"),
        ("range !‸0", 25, "!0"),
    ],
)
async def test_definitions_of_each_kind(editor, context, line, name, damage):
    text = marked(MODULE, context).replace("  ret i32 %v\n", damage or "  ret i32 %v\n")
    await editor.open(text, "a.ll")
    assert await locations(editor, "definition") == [(line, name)]


async def test_a_block_without_a_written_label_is_found_too(editor):
    text = "define i1 @f() {\n  br label %1\n1:\n  %2 = phi i1 [ true, %‸0 ]\n  ret i1 %2\n}\n"
    await editor.open(text, "a.ll")
    assert await locations(editor, "definition") == [(2, "")]


async def test_references_to_a_register_stay_in_its_function(editor):
    await editor.open(marked(MODULE, "%‸v = load"), "a.ll")
    for with_definition, lines in ((True, [7, 11, 12]), (False, [11, 12])):
        found = await locations(
            editor, "references", context={"includeDeclaration": with_definition}
        )
        assert found == [(line, "%v") for line in lines]


async def test_references_to_a_global_cross_functions(editor):
    await editor.open(marked(MODULE, "@‸g ="), "a.ll")
    found = await locations(editor, "references", context={"includeDeclaration": True})
    assert found == [(2, "@g"), (11, "@g"), (20, "@g")]


async def test_highlights_tell_writes_from_reads(editor):
    await editor.open(marked(REASSIGNED, "ret %‸x"))
    found = await editor.ask("documentHighlight")
    assert [(h["range"]["start"]["line"], h["kind"]) for h in found] == [
        (1, 3),
        (2, 3),
        (5, 3),
        (7, 2),
    ]


@pytest.mark.parametrize(
    ("context", "new_name", "changes"),
    [
        ("%‸q =", "%field", {"%q": "%field"}),
        ("%‸q =", '"two words"', {"%q": '%"two words"'}),
        ("e‸xit:", "out", {"exit": "out"}),
        ("@‸leaf", "twig", {"@leaf": "@twig"}),
        ("@‸g =", "@total", {"@g": "@total"}),
        ("%‸pair =", "duo", {"%pair": "%duo"}),
        ("#‸0", "#4", {"#0": "#4"}),
        ("!‸0", "!4", {"!0": "!4"}),
    ],
)
async def test_rename(editor, context, new_name, changes):
    await editor.open(marked(MODULE, context), "a.ll")
    [(old, new)] = changes.items()
    assert editor.quoted(await editor.ask("prepareRename")) == old
    after = await editor.apply(await editor.ask("rename", newName=new_name))
    assert editor.text == MODULE.replace(old, new)
    assert not [found for found in after if found["severity"] == 1]


async def test_a_function_is_renamed_with_its_comdat(editor):
    await editor.open("$f = comdat any\ndefine void @‸f() comdat {\n  ret void\n}\n", "a.ll")
    await editor.apply(await editor.ask("rename", newName="g"))
    assert editor.text.startswith("$g = comdat any\ndefine void @g() comdat {")


async def test_renaming_a_label_follows_its_address_out_of_the_function(editor):
    text = "@t = global ptr blockaddress(@f, %to)\n"
    text += "define void @f() {\n  br label %to\n‸to:\n  ret void\n}\n"
    await editor.open(text, "a.ll")
    await editor.apply(await editor.ask("rename", newName="there"))
    assert editor.text.count("there") == 3


@pytest.mark.parametrize(
    ("text", "name", "new_name", "reason"),
    [
        (marked(MODULE, "%‸q ="), "a.ll", "v", "already in use"),
        (marked(MODULE, "%‸q ="), "a.ll", "exit", "already in use"),
        (marked(MODULE, "@‸leaf"), "a.ll", "g", "already in use"),
        (marked(REASSIGNED, "ret %‸x"), "a.jitir", "c", "already in use"),
        (marked(REASSIGNED, "ret %‸x"), "a.jitir", "a b", "cannot be named"),
        (marked(REASSIGNED, "r‸et"), "a.jitir", "b", "no name here"),
        ("func @f(%r1, %‸r2, %r3) {\n  call @f(%r1..%r3)\n}\n", "a.jitir", "b", "cannot be named"),
        ("declare void @‸llvm.trap()\n", "a.ll", "trap", "cannot be named"),
    ],
    ids=["register", "label", "global", "merge", "no name", "opcode", "range", "intrinsic"],
)
async def test_a_rename_that_would_change_the_meaning_is_refused(
    editor, text, name, new_name, reason
):
    await editor.open(text, name)
    with pytest.raises(JsonRpcException, match=reason):
        await editor.ask("rename", newName=new_name)


async def test_call_hierarchy(editor):
    await editor.open(marked(MODULE, "call i32 @‸leaf"), "a.ll")
    [leaf] = await editor.ask("prepareCallHierarchy")
    [call] = await editor.request("callHierarchy/incomingCalls", {"item": leaf})
    assert editor.located(call["fromRanges"]) == [(18, "@leaf"), (20, "@leaf")]
    onward = await editor.request("callHierarchy/outgoingCalls", {"item": call["from"]})
    assert editor.located(c["to"]["selectionRange"] for c in onward) == [
        (4, "@leaf"),
        (15, "@outside"),
    ]


async def test_document_symbols_follow_their_text(editor):
    await editor.open(MODULE, "a.ll")
    await editor.ask("documentSymbol")
    await editor.replace("@g =", "; moved\n@g =")
    symbols = await editor.ask("documentSymbol")
    assert editor.located(symbol["selectionRange"] for symbol in symbols) == [
        (1, "%pair"),
        (3, "@g"),
        (5, "@leaf"),
        (16, "@outside"),
        (18, "@root"),
        (25, "#0"),
    ]
    last_block = symbols[2]["children"][-1]
    assert editor.quoted(last_block["range"]) == "exit:\n  store i32 %v, ptr @g\n  ret i32 %v"


async def test_workspace_symbols_come_from_open_and_closed_files(editor):
    (editor.client.workspace_folder / "closed.jitir").write_text("func @lengthy_affair() {\n}\n")
    await editor.open(MODULE, "a.ll")
    found = await editor.request("workspace/symbol", {"query": "leaf"})
    names = [(symbol["name"], symbol["location"]["uri"].rpartition("/")[2]) for symbol in found]
    assert names == [("@leaf", "a.ll"), ("@lengthy_affair", "closed.jitir")]


async def test_folding(editor):
    await editor.open(MODULE, "a.ll")
    folds = [(f["startLine"] + 1, f["endLine"] + 1) for f in await editor.ask("foldingRange")]
    assert folds == [(4, 12), (5, 8), (10, 12), (17, 21)]


def decoded(editor, data):
    lines, line, column = editor.text.split("\n"), 0, 0
    for at in range(0, len(data), 5):
        down, right, length, kind, modifiers = data[at : at + 5]
        line, column = line + down, right if down else column + right
        yield line + 1, lines[line][column : column + length], kind, modifiers


async def test_semantic_tokens_and_their_delta(editor):
    await editor.open(REASSIGNED + "\n" + REASSIGNED.replace("@f", "@g"))
    first = await editor.ask("semanticTokens/full")
    variable, label, function, keyword = 0, 1, 2, 7
    tokens = list(decoded(editor, first["data"]))
    assert {(4, "br", keyword, 0), (4, "%c", variable, 0), (5, "then", label, 1)} < set(tokens)
    assert (11, "@g", function, 1) in tokens

    await editor.replace("  %x = mov 2\n", "\n\n")
    delta = await editor.ask("semanticTokens/full/delta", previousResultId=first["resultId"])
    [edit], data = delta["edits"], list(first["data"])
    data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
    assert len(edit["data"]) < len(data)
    assert data == list((await editor.ask("semanticTokens/range", range=editor.everything))["data"])
