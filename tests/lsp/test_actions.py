import asyncio
import pickle
import subprocess
import sys

import pytest
from pygls.exceptions import JsonRpcException

from irsight_server.lsp.jobs import Task
from irsight_server.lsp.worker import Order
from irsight_server.policy import NO_RULES
from tests.support.editor import SHARED_SERVER
from tests.support.texts import edited, range_of
from tests.support.wire import PATIENCE, Wire

FIRST = """\
func @f(%p) {
‸  store %p.x, 1 ; first
  store %p.y, 1
  %unused = mov 7
  store %p.x, 2
  store %p.y, 2
}
"""
SECOND = "func @g(%p) {\n  %unused = mov 7\n}\n"
TEXT = FIRST + SECOND
PLAIN = TEXT.replace("‸", "")
FIRST_FIXED = "func @f(%p) {\n  ; first\n  store %p.x, 2\n  store %p.y, 2\n}\n"
FIXED = FIRST_FIXED + "func @g(%p) {\n}\n"
LONG = "".join(SECOND.replace("@g", f"@g{n}") for n in range(200))
NUMBERED = """\
define i32 @f(i32 %0) {
  %2 = add i32 %0, 1
‸  %3 = mul i32 %0, %0
  %4 = add i32 %2, %2

  ; stays
  ret i32 %4
}
"""


@SHARED_SERVER
class TestResolvingClient:
    async def test_listing_makes_no_edit(self, editor):
        await editor.open(TEXT)
        actions = await editor.actions()
        assert [(title, action["kind"]) for title, action in actions.items()][1:] == [
            ("Fix every dead-store in @f", "quickfix"),
            ("Ignore dead-store here", "quickfix"),
            ("Optimize @f", "refactor.rewrite"),
            ("Optimize the file", "source.optimize.irsight"),
        ]
        assert not any("edit" in action for action in actions.values())

    @pytest.mark.parametrize(
        ("only", "count"),
        [("source", 1), ("source.optimize", 1), ("source.fixAll", 0), ("quick", 0)],
    )
    async def test_only_the_kinds_that_are_asked_for(self, editor, only, count):
        await editor.open(TEXT)
        assert len(await editor.actions(only=[only])) == count

    async def test_clean_code_has_no_actions(self, editor):
        await editor.open(FIXED)
        assert await editor.actions() == {}

    async def test_this_fix(self, editor):
        await editor.open(TEXT)
        [title] = [title for title, a in (await editor.actions()).items() if a.get("isPreferred")]
        await editor.choose(title)
        assert editor.text == PLAIN.replace("store %p.x, 1 ", "")

    @pytest.mark.parametrize(
        ("title", "expected"),
        [
            ("Fix every", PLAIN.replace("store %p.x, 1 ", "").replace("  store %p.y, 1\n", "")),
            ("Optimize @f", FIRST_FIXED + SECOND),
            ("Optimize the file", FIXED),
            ("Ignore", PLAIN.replace("; first", "; first ; irsight: ignore[dead-store]")),
        ],
        ids=["rule", "function", "file", "ignore"],
    )
    @pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
    async def test_wider_actions(self, editor, title, expected, line_end):
        await editor.open(TEXT.replace("\n", line_end))
        after = await editor.choose(title)
        assert editor.text == expected.replace("\n", line_end)
        assert all(
            found["range"]["start"]["line"] != 1 for found in after if "store" in found["code"]
        )

    async def test_a_misspelt_name(self, editor):
        await editor.open("func @f(%count) {\n  ret %‸cont\n}\n")
        assert not await editor.choose("Change to `%count`")

    async def test_renumbering_leaves_the_other_lines_alone(self, editor):
        await editor.open(NUMBERED, "a.ll")
        [title] = [title for title, a in (await editor.actions()).items() if a.get("isPreferred")]
        await editor.choose(title)
        assert "%3 = add i32 %2, %2\n\n  ; stays\n  ret i32 %3" in editor.text
        assert [edit["newText"] for edit in editor.last_edits] == ["", "3", "3"]

    async def test_the_refactorings_of_a_format(self, editor):
        await editor.open(NUMBERED.replace("%4", "%9"), "a.ll")
        await editor.choose("Renumber")
        assert editor.text == NUMBERED.replace("‸", "")
        [naming] = [title for title in await editor.actions() if "name" in title.lower()]
        after = await editor.choose(naming)
        assert not any(f"%{number}" in editor.text for number in range(5))
        assert [found["code"] for found in after] == ["dead-code"]

    async def test_an_action_is_void_once_the_text_has_changed(self, editor):
        await editor.open(TEXT)
        actions = await editor.actions()
        await editor.replace("func", "\nfunc")
        for action in actions.values():
            with pytest.raises(JsonRpcException) as refusal:
                await editor.request("codeAction/resolve", action)
            assert refusal.value.code == -32801

    async def test_lenses_count_and_optimize(self, editor):
        await editor.open(TEXT + "func @h() {\n}\n")
        lenses = await editor.ask("codeLens")
        assert [(editor.quoted(lens["range"]), lens["command"]["title"]) for lens in lenses] == [
            *(("@f", title) for title in ("3 findings", "optimize", "graph")),
            *(("@g", title) for title in ("1 finding", "optimize", "graph")),
            *(("@h", title) for title in ("no findings", "graph")),
        ]
        command = lenses[1]["command"]
        await editor.execute(command["command"], *command["arguments"])
        assert editor.text.startswith(FIRST_FIXED + SECOND)
        editor.configure(codeLens=False)
        assert not await editor.ask("codeLens")

    async def test_preview(self, editor):
        await editor.open(TEXT)
        whole = await editor.ask("irsight/preview", position=None)
        assert whole.text == FIXED
        assert tuple(whole.before) == (6, 2, 0, 4, 0) and tuple(whole.after) == (2, 0, 0, 2, 0)
        assert sorted(count for _, count in whole.rules) == [2, 2]

        narrow = await editor.ask("irsight/preview", rule="dead-store")
        assert narrow.text.count("mov") == narrow.text.count("store") == 2
        assert (narrow.before.instructions, narrow.after.instructions) == (5, 3)

    async def test_flow_graph(self, editor):
        await editor.open("; between\n\n" + TEXT)
        graph = await editor.ask("irsight/flowGraph")
        assert (
            graph.function == "@f" and graph.dot.startswith("digraph") and "dead-store" in graph.dot
        )
        assert graph.range.end.line == 8
        await editor.open("declare @‸x\n", "b.jitir")
        assert await editor.ask("irsight/flowGraph") is None

    async def test_a_long_file_is_optimized_while_other_requests_are_served(self, editor):
        await editor.open(LONG)
        editor.client.progress_reports.clear()
        optimizing = asyncio.create_task(editor.execute("irsight.optimize", editor.uri, None))
        await asyncio.sleep(0)
        assert await editor.ask("foldingRange") and not optimizing.done()
        assert not await optimizing
        assert editor.text == LONG.replace("  %unused = mov 7\n", "")
        [reports] = editor.client.progress_reports.values()
        assert (reports[0].title, reports[-1].kind) == ("Optimizing a.jitir", "end")


@pytest.fixture(scope="module")
def wire():
    with Wire() as wire:
        literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
        wire.initialize({"textDocument": {"codeAction": literals}})
        yield wire


def listed(wire, text):
    wire.open("untitled:a", text)
    params = {"textDocument": {"uri": "untitled:a"}, "range": range_of(text, 17, 17)}
    return wire.result("textDocument/codeAction", {**params, "context": {"diagnostics": []}})


def test_a_client_that_cannot_resolve_gets_the_edits_at_once(wire):
    first, *_, last = (
        edited(PLAIN, a["edit"]["changes"]["untitled:a"]) for a in listed(wire, PLAIN)
    )
    assert (first, last) == (PLAIN.replace("store %p.x, 1 ", ""), FIXED)


def test_but_a_command_for_what_takes_long(wire):
    first, *_, last = listed(wire, LONG)
    assert "edit" in first and "edit" not in last
    wire.result("workspace/executeCommand", last["command"])
    edit = wire.said("workspace/applyEdit")[-1]["edit"]
    assert "mov" not in edited(LONG, edit["changes"]["untitled:a"])


def test_a_busy_worker_ends_with_its_input_as_when_the_server_dies():
    endless = "worker.perform = lambda *args: (args[-1](0), time.sleep(600))"
    program = f"import time; from irsight_server.lsp import worker; {endless}; worker.main()"
    order = Order("jitir", LONG, NO_RULES, "utf-16", False, Task(frozenset(), None, 0))
    with subprocess.Popen([sys.executable, "-c", program], stdin=-1, stdout=-1) as worker:
        worker.stdin.write(pickle.dumps(order))
        worker.stdin.flush()
        assert worker.stdout.read(1), "it has begun"
        worker.stdin.close()
        assert worker.wait(PATIENCE) == 0


def test_the_simplest_client_gets_commands_and_can_cancel_by_the_progress_bar():
    with Wire() as wire:
        wire.initialize({"window": {"workDoneProgress": True}})
        first, *_, last = listed(wire, LONG)
        wire.result("workspace/executeCommand", first)
        [applied] = wire.said("workspace/applyEdit")
        assert edited(LONG, applied["edit"]["changes"]["untitled:a"]).count("mov") == 199

        request = wire.ask("workspace/executeCommand", last)
        wire.until(lambda: wire.said("window/workDoneProgress/create"))
        wire.notify("window/workDoneProgress/cancel", *wire.said("window/workDoneProgress/create"))
        assert wire.answer(request)["error"]["code"] == -32800


@pytest.mark.parametrize("code", [-32800, -32801], ids=["cancelled", "edited"])
def test_a_running_fix_all_is_dropped(wire, code):
    wire.open("untitled:a", LONG)
    wire.heard.clear()
    command = {"command": "irsight.optimize", "arguments": ["untitled:a", None]}
    request = wire.ask("workspace/executeCommand", command)
    if code == -32800:
        wire.notify("$/cancelRequest", {"id": request})
    else:
        wire.change("untitled:a", 1, {"text": "\n" + LONG})
    assert wire.answer(request)["error"]["code"] == code
    assert not wire.said("workspace/applyEdit")
