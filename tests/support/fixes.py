"""Findings and fixes of a text, through the engine. A fault in irsight fails the test."""

from typing import NamedTuple

from irsight.engine.batch import analyse_all, fix_diagnostic, fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.catalog import load_format
from irsight.ir.text import apply_edits
from irsight.rules.rule import Level
from irsight.rules.table import PASSES, RULES

EVERY_PASS = frozenset(rule.name for rule in PASSES)
DEFAULT_PASSES = frozenset(rule.name for rule in PASSES if rule.level is not Level.HINT)


def read(path):
    return path.read_bytes().decode("utf-8", "surrogateescape")


def analysed(format_name, text, rules=EVERY_PASS, *, optimistic=True):
    document = Document(load_format(format_name), text, Options(frozenset(rules), optimistic))
    analyse_all(document)
    _refuse([fault for part in document.parts.all for fault in part.report.faults])
    return document


def findings(document):
    """Each diagnostic with its part."""
    return [(part, found) for part in document.parts.all for found in part.report.diagnostics]


class Described(NamedTuple):
    rule: str
    line: int
    marked: str
    message: str
    related: list[str]


def described(format_name, text, rules=RULES):
    document, found = analysed(format_name, text, rules), []
    for part, diagnostic in findings(document):
        start, end = diagnostic.span
        assert 0 <= start <= end <= part.size
        line, message = (
            document.parts.position(part, start).line + 1,
            document.message(part, diagnostic),
        )
        related = [part.chunk.text[slice(*span)] for span, _ in diagnostic.related]
        found.append(Described(diagnostic.rule, line, part.chunk.text[start:end], message, related))
    return found


def fixable(document):
    return [(part, found) for part, found in findings(document) if found.fix_title]


def fixed_alone(document, part, diagnostic):
    return _applied(document, fix_diagnostic(document, part, diagnostic))


def fixed(format_name, text, rules=EVERY_PASS, *, optimistic=True):
    document = Document(load_format(format_name), text, Options(frozenset(rules), optimistic))
    return _applied(document, fix_document(document, rules))


def _applied(document, rewrite):
    _refuse(rewrite.faults)
    return apply_edits(document.parts.text(), rewrite.edits)


def _refuse(faults):
    assert not faults, f"{faults[0].message}\n{faults[0].details}"
