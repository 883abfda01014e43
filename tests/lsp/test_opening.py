"""What is answered while a file's first analysis is under way."""

from tests.support.wire import Wire


def test_a_hover_in_a_long_function_does_not_wait_for_the_first_analysis():
    text = "func @f(%a) {\n  %six = mul 2, 3\n" + "  print %a, %six\n" * 20_000 + "}\n"
    uri = "file:///long.jitir"
    params = {"textDocument": {"uri": uri}, "position": {"line": 1, "character": 3}}
    with Wire() as wire:
        wire.initialize({"window": {"workDoneProgress": True}})
        wire.open(uri, text)
        early = wire.result("textDocument/hover", params)["contents"]["value"]
        assert early == "%six = mul 2, 3\nThe file is still being analysed."
        wire.until(lambda: any(p["value"]["kind"] == "end" for p in wire.said("$/progress")))
        assert "Constant: 6" in wire.result("textDocument/hover", params)["contents"]["value"]
