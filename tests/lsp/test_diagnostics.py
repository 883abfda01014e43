import pytest

from tests.support.editor import SHARED_SERVER

pytestmark = SHARED_SERVER

STORES = "func @f(%p) {\n  store %p.x, 1\n  store %p.x, 2\n}\n"


def functions(count):
    """Four lines each, with a finding on the second."""
    return "".join(f"func @f{n}(%x) {{\n  %y = mov %x\n  ret %x\n}}\n" for n in range(count))


def lines(found):
    return [diagnostic["range"]["start"]["line"] + 1 for diagnostic in found]


async def test_a_finding_is_faded_and_points_at_its_witness_wherever_it_moves(editor):
    for shift, step in ((0, editor.open("; 100%\n" + STORES)), (2, None)):
        [found] = await (step or editor.replace("; 100%", "\n\n; 100%d"))
        [witness] = found["relatedInformation"]
        assert (found["code"], found["severity"], list(found["tags"])) == ("dead-store", 2, [1])
        assert found["message"].endswith(f"on line {4 + shift}")
        assert editor.located([found["range"], witness["location"]["range"]]) == [
            (3 + shift, "store %p.x, 1"),
            (4 + shift, "store %p.x, 2"),
        ]


async def test_an_error_costs_only_the_advice_of_its_own_function(editor):
    await editor.open(functions(2))
    error, advice = await editor.replace("ret %x", "ret %nothing")
    assert (error["code"], error["severity"]) == ("undefined-name", 1)
    assert editor.located([error["range"], advice["range"]]) == [
        (3, "%nothing"),
        (6, "%y = mov %x"),
    ]


async def test_closing_clears_the_diagnostics(editor):
    assert await editor.open(STORES, "untitled:Untitled-1", "jitir")
    editor.notify("didClose", {})
    editor.version = None
    assert not await editor.next_diagnostics()


async def test_comments_about_the_whole_file_act_at_once(editor):
    await editor.open("; note\n" + STORES)
    assert [found["severity"] for found in await editor.replace("note", "RUN: check")] == [4]
    assert not await editor.replace("RUN: check", "irsight: ignore-file")


async def test_only_so_many_are_sent_errors_first_and_then_the_nearest(editor):
    (editor.folder / "irsight.toml").write_text("max-diagnostics = 5")
    *found, note = await editor.open(functions(20) + "func @bad() {\n  ret %x\n}\n")
    assert lines(found) == [82, 2, 6, 10]
    assert (note["severity"], note["message"][:16]) == (3, "17 more findings")

    *found, _ = await editor.replace("@f10(%x) {", "@f10(%x) { ")
    assert lines(found) == [82, 38, 42, 46]

    editor.cursor = {"line": 77, "character": 0}
    assert any("Ignore" in title for title in await editor.actions()), "actions cover all"
    assert lines((await editor.next_diagnostics())[:-1]) == [82, 70, 74, 78]

    editor.configure(maxDiagnostics=100)
    assert len(await editor.next_diagnostics()) == 21


async def test_a_keystroke_gets_the_nearest_few_and_the_rest_follow(editor):
    (editor.folder / "irsight.toml").write_text("max-diagnostics = 200")
    assert len(await editor.open(functions(300))) == 200
    *found, note = await editor.replace("@f10(%x) {", "@f10(%x) { ")
    assert (len(found), note["message"][:17]) == (80, "220 more findings")
    assert len(await editor.next_diagnostics()) == 200


async def test_settings_are_read_again_without_being_announced(editor):
    await editor.open(STORES)
    (editor.folder / "irsight.toml").write_text('levels = { dead-store = "error" }')
    assert [found["severity"] for found in await editor.next_diagnostics()] == [1]


async def test_a_pop_up_holds_no_link_from_the_workspace(editor):
    (editor.folder / "irsight.toml").write_text('"[here](command:run)" = 1')
    await editor.open(STORES)
    assert "[here] (command:run)" in editor.client.messages[0].message


async def test_broken_settings_are_reported(editor):
    (editor.folder / "irsight.toml").write_text('ignore = ["dead-stor"]')
    assert await editor.open(STORES)
    assert "did you mean `dead-store`" in editor.client.messages[0].message


@pytest.mark.parametrize(("folder", "count"), [("one", 0), ("two", 1), ("two/made", 0)])
async def test_each_folder_has_its_own_settings(editor, folder, count):
    for name, settings in (("one", 'ignore = ["dead-store"]'), ("two", 'exclude = ["made"]')):
        (editor.folder / name).mkdir()
        (editor.folder / name / "irsight.toml").write_text(settings)
    assert len(await editor.open(STORES, f"{folder}/a.jitir")) == count


async def test_a_long_file_streams_in_with_progress(editor):
    editor.client.progress_reports.clear()
    padded = functions(300).replace("ret %x", "ret %x ;" + " padding" * 100)
    counts = [len(await editor.open(padded))]
    while counts[-1] < 300:
        counts.append(len(await editor.next_diagnostics()))
    await editor.ask("foldingRange")
    [reports] = editor.client.progress_reports.values()
    assert 0 < counts[0] < counts[-1] == 300
    assert (reports[0].title, reports[-1].kind) == ("Analysing a.jitir", "end")
