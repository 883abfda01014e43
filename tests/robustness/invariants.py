"""What must hold of any text at all, in any format."""

from collections import Counter

from irsight.engine.suppressions import Suppressions
from irsight.ir.problems import NO_ADVICE
from irsight.ir.text import TextEdit, apply_edits
from irsight.rules.table import UNUSED_IGNORE
from tests.support.fixes import EVERY_PASS, analysed, findings, fixable, fixed, fixed_alone

RULES = EVERY_PASS | {UNUSED_IGNORE.name}


def check_text(format_name, text):
    """Raises if irsight fails on the text, or says something impossible of it."""
    document = analysed(format_name, text, RULES)
    assert "".join(chunk.text for chunk in document.chunks) == text, "the chunks lose text"
    for part in document.parts.all:
        _check_ranges(document, part)
        _check_tidying(document, part.chunk)
    if cures := fixable(document):
        fixed_alone(document, *cures[len(text) % len(cures)])
    advice = [(part, found) for part, found in findings(document) if not found.problem]
    if advice and "irsight:" not in text:
        _check_ignoring(document, *advice[len(text) % len(advice)])
    after = fixed(format_name, text, RULES)
    if after != text:
        errors = _errors(analysed(format_name, after, ()))
        assert errors <= _errors(document), "fix-all adds an error"
        assert fixed(format_name, after, RULES) == after, "a second fix-all finds more"
        assert _comments(document, text) <= _comments(document, after), "fix-all loses a comment"


def with_ignore(document, part, found):
    """The text after the editor's "Ignore here"."""
    suppressions = Suppressions(document.format, part.chunk.text)
    start, end, comment = suppressions.addition(found.rule, found.span)
    base = document.parts.start_of(part)
    return apply_edits(document.parts.text(), [TextEdit(base + start, base + end, comment)])


def _check_ignoring(document, part, found):
    after = analysed(document.format.name, with_ignore(document, part, found), RULES)
    assert _errors(after) <= _errors(document), "ignoring adds an error"
    left = {(each.rule, after.parts.start_of(at) + each.span.start) for at, each in findings(after)}
    assert (found.rule, document.parts.start_of(part) + found.span.start) not in left, "not ignored"
    assert UNUSED_IGNORE.name not in dict(left), "the comment counts as unused"


def _comments(document, text):
    comments = (text[start:end].rstrip() for start, end in document.format.comments(text))
    return Counter(comment for comment in comments if "irsight:" not in comment)


def _errors(document):
    return sum(bool(found.problem) and found.rule != NO_ADVICE for _, found in findings(document))


def _check_ranges(document, part):
    chunk = part.chunk
    spans = [occurrence.span for occurrence in document.module.occurrences(chunk)]
    spans += document.format.comments(chunk.text)
    for found in part.report.diagnostics:
        assert document.message(part, found), "a message is empty"
        spans += [found.span, *(related.span for related in found.related)]
    for start, end in spans:
        assert 0 <= start <= end <= len(chunk.text), "a range lies outside its text"


def _check_tidying(document, chunk):
    edits = document.format.tidy(chunk)
    for start, end, _ in edits:
        assert 0 <= start <= end <= len(chunk.text), "tidying edits outside its text"
    tidy = apply_edits(chunk.text, edits)
    assert "".join(tidy.split()) == "".join(chunk.text.split()), "tidying changes more than blanks"
