"""Check, run and fix Bril text, and read the public benchmarks."""

import re

from irsight.engine.batch import analyse_all, fix_diagnostic, fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.bril import FORMAT
from irsight.interpreter import BrilConventions, Limits, run
from irsight.ir.text import apply_edits
from irsight.rules.rule import Level
from irsight.rules.table import ERRORS, PASSES, RULES

ALL_RULES = frozenset(rule.name for rule in PASSES)
DEFAULT_RULES = frozenset(rule.name for rule in PASSES if rule.level is not Level.HINT)


def text_of(path):
    return path.read_bytes().decode()


def arguments_of(text):
    """By the convention of Bril's tests."""
    comment = re.search(r"# ?ARGS:(.*)", text)
    return comment[1].split() if comment else []


def analysed(text, rules=ALL_RULES):
    document = Document(FORMAT, text, Options(frozenset(rules)))
    analyse_all(document)
    faults = [fault for part in document.parts.all for fault in part.report.faults]
    assert not faults, faults[0].details
    return document


def diagnostics(document):
    return [(part, found) for part in document.parts.all for found in part.report.diagnostics]


def errors(text):
    """The line, the marked text and the message of each."""
    document = analysed(text, ())
    return [
        (
            document.parts.position(part, found.span.start).line + 1,
            part.chunk.text[slice(*found.span)],
            found.message,
        )
        for part, found in diagnostics(document)
        if RULES[found.rule] in ERRORS
    ]


def execute(text, arguments=None, limits=None):
    """What it prints, and the outcome."""
    chunks = FORMAT.split(text)
    module, conventions = FORMAT.module(chunks), BrilConventions()
    functions = {chunk.name: module.read(chunk.text) for chunk in chunks if chunk.name}
    assert not [problem for function in functions.values() for problem in function.problems]
    words = arguments_of(text) if arguments is None else arguments
    values = list(map(conventions.argument, words, functions["@main"].params))
    lines = []
    outcome = run(
        functions, values, output=lines.append, conventions=conventions, limits=limits or Limits()
    )
    return "".join(line + "\n" for line in lines), outcome


def fixed(text, rules=DEFAULT_RULES):
    return _applied(text, fix_document(Document(FORMAT, text, Options(frozenset(rules))), rules))


def single_fixes(text, choose=list):
    """The rule and the new text of each fix that `choose` picks from a list, applied alone."""
    document = analysed(text)
    for part, found in choose([pair for pair in diagnostics(document) if pair[1].fix_title]):
        yield found.rule, _applied(text, fix_diagnostic(document, part, found))


def _applied(text, rewrite):
    assert not rewrite.faults, rewrite.faults[0].details
    return apply_edits(text, rewrite.edits)
