"""Check and fix V8 listings through the engine."""

from pathlib import Path
from textwrap import dedent

from irsight.engine.batch import analyse_all, fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.v8 import FORMAT
from irsight.ir.text import apply_edits
from irsight.rules.table import RULES

LISTINGS = Path(__file__).parents[1] / "formats/v8/listings"
EVERY_RULE = Options(frozenset(RULES))


def printed_by(node):
    return (LISTINGS / f"node{node}.v8bc").read_bytes().decode("utf-8", "surrogateescape")


def typed(text):
    """A listing, from indented lines or from one line with `|` between the instructions."""
    return dedent(text).lstrip("\n") if "\n" in text else text.replace(" | ", "\n") + "\n"


def diagnostics(text):
    """The rule, the marked text and the message of each."""
    document = Document(FORMAT, text, EVERY_RULE)
    analyse_all(document)
    found = []
    for part in document.parts.all:
        assert not part.report.faults, part.report.faults[0].details
        for diagnostic in part.report.diagnostics:
            start, end = diagnostic.span
            assert 0 <= start <= end <= part.size
            message = document.message(part, diagnostic)
            found.append((diagnostic.rule, part.chunk.text[start:end], message))
    return found


def fixed(text):
    edits, faults = fix_document(Document(FORMAT, text, EVERY_RULE), RULES)
    assert not faults, faults[0].details
    return apply_edits(text, edits)
