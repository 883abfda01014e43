"""The specification's answers to what should not happen, and the ends of the server's life."""

import subprocess
import sys

import pytest

from tests.support.texts import edited, range_of, span_of
from tests.support.wire import PATIENCE, SERVER, Wire

URI = "untitled:one"
DEAD = "func @f(%x) {\n  %y = mov %x\n  ret %x\n}\n"
START = {"line": 0, "character": 0}


@pytest.fixture(scope="module")
def wire():
    with Wire() as wire:
        novel = {"publishDiagnostics": {"tagSupport": {"valueSet": [1, 77]}}, "diagnostic": {}}
        wire.capabilities = wire.initialize({"textDocument": novel}, trace="chatty")
        yield wire


def at(line, character, uri=URI):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


def test_a_whole_life():
    with Wire() as wire:
        assert wire.error_code("textDocument/hover", at(0, 0)) == -32002
        wire.open(URI, DEAD)
        wire.initialize()
        assert wire.result("textDocument/hover", at(1, 3)) is None, "the early didOpen is dropped"
        assert wire.error_code("initialize", {"capabilities": {}}) == -32600
        assert wire.result("shutdown") is None
        assert wire.error_code("textDocument/hover", at(0, 0)) == -32600
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 0


def test_exit_without_shutdown_is_a_failure():
    with Wire() as wire:
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 1


def test_it_ends_with_its_input():
    with Wire() as wire:
        wire.process.stdin.close()
        assert wire.process.wait(PATIENCE) == 1


def test_it_ends_with_the_process_of_its_client():
    with Wire() as wire, subprocess.Popen([sys.executable, "-c", "input()"], stdin=-1) as parent:
        wire.initialize(processId=parent.pid)
        parent.communicate(b"\n")
        assert wire.process.wait(PATIENCE) == 1


def test_a_client_that_can_do_both_is_pushed_to_and_not_asked_to_pull(wire):
    assert "diagnosticProvider" not in wire.capabilities


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"{", -32700), (b"[]", -32600), (b'{"id": []}', -32600), (b"[" * 100_000, -32700)],
    ids=["cut", "array", "bad id", "deep"],
)
def test_what_is_no_message_is_refused(wire, body, code):
    wire.write(body)
    assert wire.answer(None)["error"]["code"] == code


def test_a_header_may_be_in_any_case(wire):
    wire.write(b'{"jsonrpc":"2.0","id":"x","method":"$/novel"}', b"content-length")
    assert wire.answer("x")["error"]["code"] == -32601


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("textDocument/hover", None),
        ("textDocument/hover", [1]),
        ("textDocument/hover", {"textDocument": {"uri": URI}}),
        ("textDocument/hover", at(-1, 0)),
        ("irsight/flowGraph", {"position": START}),
        ("irsight/preview", {"textDocument": {"uri": URI}, "rule": "no-such"}),
        ("codeAction/resolve", {"title": "", "data": 7}),
        ("workspace/executeCommand", {"command": "no.such"}),
        ("workspace/executeCommand", {"command": "irsight.optimize"}),
        ("workspace/executeCommand", {"command": "irsight.optimize", "arguments": [URI, "here"]}),
    ],
)
def test_invalid_parameters(wire, method, params):
    wire.open(URI, DEAD)
    assert wire.error_code(method, params) == -32602


def test_unknown_members_of_enumerations_are_passed_over(wire):
    wire.open(URI, DEAD)
    here = range_of(DEAD, 16, 16)
    foreign = {"range": here, "message": "", "severity": 9, "tags": [9]}
    context = {"diagnostics": [foreign], "triggerKind": 9}
    assert wire.result("textDocument/codeAction", {**at(0, 0), "range": here, "context": context})


@pytest.mark.parametrize("filler", [0, 60], ids=["one change", "many changes"])
def test_a_position_past_the_end_means_the_end(wire, filler):
    def typing(line, character, text):
        position = {"line": line, "character": character}
        return {"range": {"start": position, "end": position}, "text": text}

    wire.open(URI, "; ab\r\n; c\fd\u2028e")
    nothing = [typing(0, 0, "")] * filler
    wire.change(URI, 1, typing(0, 99, "X"), typing(1, 6, "Y"), typing(9, 0, "Z"), *nothing)
    assert wire.text(URI) == "; abX\r\n; c\fd\u2028YeZ"
    assert wire.result("textDocument/hover", at(99, 99)) is None


def test_a_byte_order_mark_may_come_and_go(wire):
    text = "func @f() { ret }\n"
    wire.open(URI, text)
    [plain] = wire.diagnostics(URI)[:1]
    for version, (end, new) in enumerate([(0, "\ufeff"), (1, "")], 1):
        wire.change(URI, version, {"range": range_of(text, 0, end), "text": new})
        [found] = wire.diagnostics(URI, version)[:1]
        assert found["message"] == plain["message"]
        assert found["range"]["end"]["character"] == plain["range"]["end"]["character"] + len(new)


def test_a_document_that_is_not_open_is_read_from_its_file(wire, tmp_path):
    path = tmp_path / "closed.jitir"
    assert wire.result("textDocument/definition", at(2, 7, path.as_uri())) is None
    path.write_text(DEAD)
    wire.change(path.as_uri(), 1, {"text": ""})
    [found] = wire.result("textDocument/definition", at(2, 7, path.as_uri()))
    assert span_of(DEAD, found["range"]) == (8, 10)


def test_a_document_in_another_language_is_left_alone(wire):
    wire.open("untitled:notes", DEAD, "markdown")
    assert wire.result("textDocument/hover", at(1, 3, "untitled:notes")) is None
    assert "untitled:notes" not in wire.published


def test_after_a_change_that_cannot_be_followed_no_edit_is_made(wire):
    wire.open(URI, DEAD)
    wire.change(URI, 1, {"range": {"start": START}, "text": "x"})
    assert wire.result("textDocument/rename", {**at(1, 3), "newName": "z"}) is None
    assert "open it again" in wire.said("window/showMessage")[-1]["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_columns_count_in_the_agreed_encoding(encoding):
    text = '\ufeffdefine i32 @"é😀"(i32 %x) {\n  %"😀" = add i32 %x, %x ; é\n  ret i32 %"😀"\n}\n'
    with Wire() as wire:
        general = {"positionEncodings": ["utf-7", encoding]}
        assert wire.initialize({"general": general})["positionEncoding"] == encoding
        wire.open(URI, text, "llvm")
        last = text.rindex("%x")
        wire.change(URI, 1, {"range": range_of(text, last, last + 2, encoding), "text": "7"})
        text = text[:last] + "7" + text[last + 2 :]
        position = range_of(text, text.index("%x"), 0, encoding)["start"]
        edit = wire.result(
            "textDocument/rename", {**at(0, 0), "position": position, "newName": "y"}
        )
        assert edited(text, edit["changes"][URI], encoding) == text.replace("%x", "%y")


def test_a_client_that_only_pulls_is_never_pushed_to():
    with Wire() as wire:
        assert wire.initialize({"textDocument": {"diagnostic": {}}})["diagnosticProvider"]
        wire.open(URI, DEAD)
        first = wire.result("textDocument/diagnostic", at(0, 0))
        assert [item["range"]["start"]["line"] for item in first["items"]] == [1]
        again = {**at(0, 0), "previousResultId": first["resultId"]}
        assert wire.result("textDocument/diagnostic", again)["kind"] == "unchanged"
        wire.change(URI, 1, {"text": "\n" + DEAD})
        moved = wire.result("textDocument/diagnostic", again)
        assert [item["range"]["start"]["line"] for item in moved["items"]] == [2]
        assert not wire.published


def test_a_rule_that_raises_costs_only_its_own_findings_and_is_not_silent():
    sabotage = (
        "from irsight.rules.table import RULES\n"
        "def find(analyses): print('stray'); return [1 / (analyses.function.name != '@f')][:0]\n"
        "object.__setattr__(RULES['redundant-value'], 'find', find)\n"
    )
    with Wire([*SERVER[:-1], sabotage + SERVER[-1]]) as wire:
        wire.initialize()
        wire.open(URI, DEAD + DEAD.replace("@f", "@g"))
        fault, *others = wire.diagnostics(URI)
        assert (fault["code"], fault["range"]["start"]) == ("internal-error", START)
        assert "redundant-value on @f" in fault["message"]
        assert [other["range"]["start"]["line"] for other in others] == [1, 5]
        [logged] = wire.said("window/logMessage")
        assert "Traceback" in logged["message"] and "ZeroDivisionError" in logged["message"]
