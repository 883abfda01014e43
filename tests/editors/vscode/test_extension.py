"""The packaged extension, in code-server under headless Chromium, with the real server."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from irsight.formats.catalog import CATALOG
from tests.editors.vscode.workbench import Workbench, code_server, eventually, put_irsight
from tests.support import judges

ROOT = Path(__file__).parents[3]
EXTENSION = ROOT / "vscode-extension"
VSIX = ROOT / "dist" / "irsight.vsix"

DEAD_STORE = "  store i32 1, ptr %p\n"
DEAD_CODE = "  %unused = mul i32 %x, %x\n"
WASTEFUL = f"""\
; café 🙂
define void @first(ptr %p) {{
{DEAD_STORE}\
  store i32 2, ptr %p
  ret void
}}

define i32 @second(i32 %x) {{
{DEAD_CODE}\
  ret i32 %x
}}
"""
OPTIMIZED = WASTEFUL.replace(DEAD_STORE, "").replace(DEAD_CODE, "")

MARKUP = "<img src=x>&amp;</text>"
BRANCHING = f"""\
define void @count(i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  br i1 true, label %end, label %never
never:
  unreachable
end:
  ret void
}}

define void @"{MARKUP}"() {{
"{MARKUP}":
  ret void
}}
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=judges.tool("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(home):
    assert VSIX.exists(), "run `make vsix` first"
    with code_server(home, VSIX) as address:
        yield address


@pytest.fixture
def open_folder(browser, address, tmp_path):
    """Opens a window on a folder with the given files. It is not trusted yet."""
    context = browser.new_context(
        viewport={"width": 1400, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    page = context.new_page()

    def open_(files):
        folder = tmp_path / "project"
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
        return Workbench(page, address, folder)

    yield open_
    page.screenshot(path=tmp_path / "last.png")
    context.close()


@pytest.fixture
def open_project(open_folder, home):
    """Like `open_folder`, for a user who has installed irsight."""
    put_irsight(home / ".local/bin")
    yield open_folder
    (home / ".local/bin/irsight").unlink()


def test_every_format_is_a_language():
    languages = json.loads((EXTENSION / "package.json").read_text())["contributes"]["languages"]
    offered = {(language["id"], *language["extensions"]) for language in languages}
    assert {(entry.name, entry.suffix) for entry in CATALOG} <= offered


@pytest.mark.judge
@pytest.mark.parametrize("script", ["check", "test"])
def test_types_layout_and_unit_tests(script):
    command = [judges.tool("npm"), "run", script]
    subprocess.run(command, cwd=EXTENSION, check=True, timeout=judges.TIMEOUT)


@pytest.mark.judge
def test_package_holds_what_its_manifest_names():
    with zipfile.ZipFile(VSIX) as package:
        named = re.findall(r'"\./([^"]+)"', package.read("extension/package.json").decode())
        assert len(named) > 10
        assert {f"extension/{path}" for path in named} <= set(package.namelist())


@pytest.mark.judge
def test_squiggle_quick_fix_and_optimize(open_project):
    def as_on_windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    dump = "the program's own output\n" + (ROOT / "examples/total.v8bc").read_text()
    window = open_project({"a.ll": as_on_windows(WASTEFUL), "out.txt": dump})
    window.open("a.ll")
    expect(window.page.locator(".squiggly-warning")).to_have_count(2)
    window.expect_warnings(2)

    window.go_to(3, 4)
    window.quick_fix()
    assert window.save("a.ll") == as_on_windows(WASTEFUL.replace(DEAD_STORE, ""))
    window.expect_warnings(1)

    window.command("irsight: Optimize File")
    assert window.save("a.ll") == as_on_windows(OPTIMIZED)
    window.expect_warnings(0)

    window.open("out.txt")
    expect(window.status("status.editor.mode")).to_have_text("V8 Bytecode")
    expect(window.lens("optimize")).to_be_visible()

    window.command("File: New Untitled Text File")
    expect(window.tab).to_contain_text("Untitled")
    window.command("Change Language Mode")
    window.page.locator(".quick-input-box input").fill("LLVM")
    window.pick("LLVM IR")
    window.paste(WASTEFUL)
    window.expect_warnings(2)
    window.go_to(9)
    window.command("irsight: Optimize Function")
    window.expect_warnings(1)
    window.command("irsight: Preview Optimized")
    expect(window.counts).to_have_text("instructions 4 → 3, stores 2 → 1")


@pytest.mark.judge
def test_preview(open_project):
    window = open_project({"a.ll": WASTEFUL})
    optimized = window.page.locator(".monaco-diff-editor .editor.modified .view-lines").first
    window.open("a.ll")
    window.expect_warnings(2)
    window.command("irsight: Preview Optimized")
    expect(window.counts).to_have_text("instructions 5 → 3, stores 2 → 1")
    expect(window.page.locator(".monaco-diff-editor.side-by-side")).to_be_visible()
    expect(optimized).to_contain_text("store i32 2")
    expect(optimized).not_to_contain_text(re.compile(r"store\si32\s1|%unused"))
    window.expect_warnings(2)

    window.click_lens("all rules", opens=".quick-input-widget")
    window.pick("dead-code")
    expect(window.counts).to_have_text("instructions 5 → 4, stores 2 → 2")
    expect(window.page.locator(".tab", has_text="optimized")).to_have_count(1)

    window.page.locator(".editor.original .view-line", has_text="@second").click()
    window.keyboard.press("End")
    window.paste("\n  %also = add i32 %x, 1")
    expect(window.counts).to_have_text("instructions 6 → 4, stores 2 → 2")

    window.command("irsight: Apply Preview")
    expect(window.counts).to_be_hidden()
    assert window.save("a.ll") == WASTEFUL.replace(DEAD_CODE, "")

    window.go_to(8)
    window.command("irsight: Preview Optimized Function")
    expect(window.toasts).to_contain_text("nothing to optimize at the cursor")


@pytest.mark.judge
def test_flow_graph(open_project):
    window = open_project({"a.ll": BRANCHING})
    graph = window.graph
    window.open("a.ll")
    window.click_lens("graph", opens=".tab:has-text('Flow Graph')")
    marks = {".node": 5, ".entry": 1, ".exit": 2, ".loop": 1, ".back": 1, ".dead": 1}
    for mark, count in {**marks, "#line-11.unreachable": 1, "#line-9.finding": 1}.items():
        expect(graph.locator(f"svg {mark}")).to_have_count(count)

    graph.locator("#line-9").click()
    window.expect_cursor(9, 1)
    expect(graph.locator(".current")).to_have_id("line-9")

    block = graph.locator("#line-4")
    before = block.bounding_box()
    block.hover()
    window.page.mouse.down()
    window.page.mouse.move(before["x"] + before["width"] / 2, before["y"] + 150, steps=4)
    window.page.mouse.up()
    eventually(lambda: block.bounding_box()["y"] > before["y"] + 50)
    graph.get_by_role("button", name="Zoom out").click()
    eventually(lambda: block.bounding_box()["width"] < 0.9 * before["width"])
    window.page.locator(".tab", has_text="a.ll").click()
    window.expect_cursor(9, 1)

    window.go_to(1)
    window.paste("; one more line\n")
    graph.locator("#line-5").click()
    window.expect_cursor(5, 1)

    text = graph.locator("#line-5 text").first
    ink_on_light = text.evaluate("text => getComputedStyle(text).fill")
    window.command("Preferences: Toggle between Light/Dark Themes")
    expect(text).not_to_have_css("fill", ink_on_light)

    window.go_to(20)
    expect(graph.locator(".node")).to_have_count(1)
    expect(graph.locator(".node")).to_contain_text(MARKUP)
    expect(graph.locator("img")).to_have_count(0)
    assert not graph.locator("body").evaluate("""body => {
        body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
        return window.ran;
    }""")


@pytest.mark.judge
def test_finding_trusting_and_restarting_the_server(open_folder):
    window = open_folder({"a.ll": WASTEFUL})
    window.open("a.ll")
    expect(window.toasts).to_contain_text("pipx install")

    starts = put_irsight(window.folder / ".venv/bin")
    window.command("irsight: Restart Server")
    expect(window.toasts).to_contain_text("untrusted folder")
    assert not starts.exists()

    window.trust()
    window.open("a.ll")
    window.expect_warnings(2)
    assert starts.read_text().count("\n") == 1
    window.command("irsight: Preview Optimized")
    expect(window.counts).to_be_visible()

    starts.with_name("irsight").write_text('#!/bin/sh\necho >> "$0.starts"\nexit 3\n')
    window.command("irsight: Restart Server")
    expect(window.toasts).to_contain_text("did not start")
    window.expect_warnings(0)
    assert starts.read_text().count("\n") == 2

    # With no server, the preview falls behind, and applying it would undo the edit.
    window.page.locator(".editor.original .view-line", has_text="@second").click()
    window.keyboard.press("End")
    window.paste(" ; edited")
    expect(window.counts).to_contain_text("Out of date")
    window.command("irsight: Apply Preview")
    expect(window.toasts).to_contain_text("Nothing was applied")

    put_irsight(window.folder / "tools")
    settings = window.folder / ".vscode/settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"irsight.path": "tools/irsight"}))
    window.expect_warnings(2)
    expect(window.counts).to_contain_text("5 → 3")

    expect(window.lens("graph")).to_be_visible()
    settings.write_text(json.dumps({"irsight.path": "tools/irsight", "irsight.codeLens": False}))
    expect(window.lens("graph")).to_be_hidden()
