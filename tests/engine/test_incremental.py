"""An edit redoes only what it must, and the outcome is that of a fresh run."""

from random import Random

import pytest

from irsight.engine import document as document_module
from irsight.engine.batch import analyse_all
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.catalog import load_format
from irsight.rules.table import RULES
from tests.support.texts import random_edit

OPTIONS = Options(frozenset(RULES))
JITIR = """\
declare @outside

func @leaf(%p) {
  %x = load %p.x
  ret %x
}

func @middle(%p) {
  %x = call @leaf(%p)
  ret %x
}

func @root(%p) {
  %a = load %p.y
  %unused = call @middle(%p)
  %b = load %p.y
  print %a, %b
}

func @apart(%n) {
  %m = mov %n
  ret %m
}
"""
LLVM = """\
target datalayout = "e-i64:64"
%pair = type { i32, i32 }
@g = global i32 0

declare void @outside(ptr) #0

define internal i32 @leaf(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}

define internal i32 @middle(ptr %p) {
  %x = call i32 @leaf(ptr %p)
  ret i32 %x
}

define i32 @root(ptr %p) {
  %a = load i32, ptr @g
  %unused = call i32 @middle(ptr %p)
  call void @outside(ptr %p)
  %b = load i32, ptr @g, !range !0
  %c = add i32 %a, %b
  ret i32 %c
}

define void @apart(ptr %p) {
  %second = getelementptr %pair, ptr %p, i64 0, i32 1
  store i32 1, ptr %second
  %fourth = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %fourth
  ret void
}

attributes #0 = { nounwind willreturn memory(none) }
!0 = !{i32 0, i32 9}
"""
TEXTS = {"jitir": JITIR, "llvm": LLVM}
SWAPS = {
    "jitir": [
        ("  %x = load %p.x\n", "  %x = load %p.x\n  store %p.y, 0\n"),
        ("  %x = load %p.x\n", "  %x = call @root(%p)\n"),
        ("call @leaf", "call @outside"),
        ("func @leaf(%p)", "func @leaf(%p, %q)"),
        ("func @apart", "func @leaf"),
        ("}\n\nfunc @middle(%p) {\n", "  ; joined\n"),
        ("declare @outside", "declare @elsewhere"),
    ],
    "llvm": [
        ("memory(none)", "memory(readwrite)"),
        ("(ptr) #0", "(ptr)"),
        ("{ i32, i32 }", "{ i64, i32 }"),
        ("global i32", "constant i32"),
        ("  %x = load i32, ptr %p\n", "  %x = load i32, ptr %p\n  store i32 0, ptr @g\n"),
        ("  %x = load i32, ptr %p\n", "  %x = call i32 @root(ptr %p)\n"),
        ("internal i32 @leaf", "weak i32 @leaf"),
        ("void @apart", "void @leaf"),
        ("}\n\ndefine internal i32 @middle(ptr %p) {\n", "; joined\n"),
        ('target datalayout = "e-i64:64"', "; no layout"),
        ("!0 = ", "!1 = "),
    ],
}


def analysed(name, text):
    document = Document(load_format(name), text, OPTIONS)
    analyse_all(document)
    return document


def catch_up(document):
    """As the server does."""
    while stale := list(document.stale):
        list(document.analyse_each(stale))


def replace(document, old, new):
    start = document.parts.text().index(old)
    document.edit(start, start + len(old), new)


def outcome(document):
    parts = document.parts
    return document.marks, [
        (part.chunk, parts.start_of(part), parts.first_line_of(part), part.report)
        for part in parts.all
    ]


@pytest.fixture
def redone(monkeypatch):
    """The functions that are read and analysed."""
    names, inspect = [], document_module.inspect_stepwise

    def spy(context, chunk):
        names.append(chunk.name)
        return inspect(context, chunk)

    monkeypatch.setattr(document_module, "inspect_stepwise", spy)
    return names


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.interpreted
def test_an_edit_reads_and_analyses_only_the_function_that_it_touched(name, redone, monkeypatch):
    document = analysed(name, TEXTS[name])
    module, read = document.module, []
    original = type(module).read
    monkeypatch.setattr(
        type(module), "read", lambda m, text: read.append(text) or original(m, text)
    )
    replace(document, "  %x = load", "\n  ; harmless\n  %x = load")
    catch_up(document)
    assert redone == ["@leaf"]
    assert read == [document.function("@leaf").chunk.text]
    assert document.module is module


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.interpreted
def test_an_edit_splits_only_the_text_around_it(name, monkeypatch):
    far = TEXTS[name].replace("@", "@far").replace("#0", "#1").replace("!0", "!1")
    document, split = analysed(name, TEXTS[name] + far), []
    original = document.format.split
    monkeypatch.setattr(document.format, "split", lambda t: split.append(t) or original(t))
    replace(document, "  %x = load", "   %x = load")
    assert split and not any("@far" in text for text in split)


@pytest.mark.interpreted
def test_callers_are_redone_only_as_far_as_a_summary_changes(redone):
    document = analysed("jitir", JITIR)
    root = document.function("@root")
    assert "redundant-load" in {found.rule for found in root.report.diagnostics}

    replace(document, "  ret %x\n", "  store %p.y, 0\n  ret %x\n")
    catch_up(document)
    assert redone == ["@leaf", "@middle", "@root"]
    assert "redundant-load" not in {found.rule for found in root.report.diagnostics}

    redone.clear()
    replace(document, "%p.y, 0", "%p.y, 1")
    catch_up(document)
    assert redone == ["@leaf"]


@pytest.mark.interpreted
def test_a_new_call_does_not_redo_the_callers_of_an_unchanged_summary(redone):
    document = analysed("jitir", JITIR)
    replace(document, "  ret %x\n", "  %same = call @apart(1)\n  ret %x\n")
    catch_up(document)
    assert redone == ["@leaf"]


@pytest.mark.interpreted
def test_a_declaration_redoes_only_the_functions_that_depend_on_it(redone):
    document = analysed("llvm", LLVM)
    replace(document, "(ptr) #0", "(ptr) nounwind")
    catch_up(document)
    assert [name for name in redone if name] == ["@root"]


def test_errors_come_with_the_first_step_and_an_edit_abandons_the_rest(redone):
    document = analysed("jitir", JITIR)
    replace(document, "ret %m", "ret %k")
    steps = document.analyse(broken := document.function("@apart"))
    next(steps)
    assert [found.rule for found in broken.report.diagnostics] == ["undefined-name"]
    replace(document, "ret %k", "ret %n")
    assert list(steps) == []


def test_a_report_that_outlived_its_summaries_is_not_accepted():
    document = analysed("jitir", JITIR)
    replace(document, "print %a, %b", "print %b, %a")
    replace(document, "%x = call @leaf(%p)", "%x = call @outside(%p)")
    steps = document.analyse(document.function("@root"))
    next(steps)
    list(document.analyse(document.function("@middle")))
    list(steps)
    assert outcome(document) == outcome(analysed("jitir", document.parts.text()))


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_outcome_is_that_of_a_fresh_run(name, seed):
    random, text = Random(seed), TEXTS[name]
    document, undoing = analysed(name, text), []
    for _ in range(120):
        old, new = random.sample(random.choice(SWAPS[name]), 2)
        if is_undo := undoing and random.random() < 0.5:
            start, end, new = undoing.pop()
        elif old in text and random.random() < 0.7:
            start = text.index(old)
            end = start + len(old)
        else:
            start, end, new = random_edit(random, text, ["; RUN: x\n", "}\n", new])
        if not is_undo:
            undoing.append((start, start + len(new), text[start:end]))
        text = text[:start] + new + text[end:]
        document.edit(start, end, new)

        # The server may be anywhere in its work when the next edit comes.
        for _ in range(random.randrange(30)):
            if stale := list(document.stale):
                next(document.analyse(random.choice(stale)))
        if random.random() < 0.5:
            catch_up(document)
            assert document.parts.text() == text
            assert outcome(document) == outcome(analysed(name, text)), text
