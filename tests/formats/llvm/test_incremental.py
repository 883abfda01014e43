"""After any edit, what is kept from before equals what a fresh reading gives."""

import re
from pathlib import Path
from random import Random

import pytest

from irsight.engine.batch import analyse_all
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.llvm import FORMAT

SAMPLE = Path(__file__).with_name("sample.ll").read_text()
TOKEN = re.compile(r"[%@!#]?[-\w.]+|\S")
TYPED = [
    '"',
    "{",
    "}",
    "(",
    "\n",
    "/*",
    ";",
    "*",
    "%",
    "\udc80",
    "",
    "",
    "\ndefine void @new() {\n",
]
ERRORS_ONLY = Options(frozenset())


def reports(document):
    analyse_all(document)
    return [(part.chunk, part.report) for part in document.parts.all]


@pytest.mark.parametrize("seed", range(60))
def test_random_edits(seed):
    random, text = Random(seed), SAMPLE
    document = Document(FORMAT, text, ERRORS_ONLY)
    reports(document)
    for _ in range(5):
        tokens = list(TOKEN.finditer(text))
        start, end = random.choice(tokens).span()
        new = random.choice([random.choice(TYPED), random.choice(tokens)[0]])
        text = text[:start] + new + text[end:]
        document.edit(start, end, new)
        fresh = reports(Document(FORMAT, text, ERRORS_ONLY))
        assert reports(document) == fresh
        for chunk, report in fresh:
            assert report.faults == ()
            spans = [
                each.span for each in (*report.diagnostics, *document.module.occurrences(chunk))
            ]
            assert all(0 <= first <= last <= len(chunk.text) for first, last in spans)


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("add nsw i32 %i, 1", "add nsw i32 %i, 2", {"@walk"}),
        ('!"note", i32 1', '!"note", i32 2', set()),
        ("@personality(...)", "@personality()", {"@walk"}),
        ("!0 = !{", "!2 = !{", {"@walk", "@numbered"}),
        ("nounwind", "cold", {"@walk", "@numbered"}),
    ],
)
def test_an_edit_concerns_only_the_functions_that_depend_on_it(old, new, stale):
    document = Document(FORMAT, SAMPLE, ERRORS_ONLY)
    reports(document)
    document.edit(SAMPLE.index(old), SAMPLE.index(old) + len(old), new)
    assert {part.chunk.name for part in document.stale} - {None} == stale


def test_a_function_that_comes_to_share_its_line_does_not_join_the_run_above():
    text = "!0 = !{}\ndefine void @f() {\n!1 = !{}\n"
    document, at = Document(FORMAT, text, ERRORS_ONLY), text.index("!1")
    document.edit(at, at + 2, "}")
    assert document.chunks == FORMAT.split(text.replace("!1", "}"))


def test_long_runs_between_functions_are_cut_small():
    lines = [f"@g{i} = global i8 0\n" for i in range(3000)] + [
        f"!{i} = !{{}}\n" for i in range(3000)
    ]
    assert max(chunk.text.count("\n") for chunk in FORMAT.split("".join(lines))) < 500
