"""Check, run and fix Bril text, and read the public benchmarks."""

import re

from irsight.formats.bril import FORMAT
from irsight.interpreter import BrilConventions, Limits, run
from irsight.rules.table import ERRORS, RULES

from . import fixes


def text_of(path):
    return path.read_bytes().decode()


def arguments_of(text):
    """By the convention of Bril's tests."""
    comment = re.search(r"# ?ARGS:(.*)", text)
    return comment[1].split() if comment else []


def analysed(text, rules=fixes.EVERY_PASS):
    return fixes.analysed("bril", text, rules)


def errors(text):
    """The line, the marked text and the message of each."""
    return [
        found[1:4] for found in fixes.described("bril", text, ()) if RULES[found.rule] in ERRORS
    ]


def execute(text, arguments=None, limits=None):
    """What it prints, and the outcome."""
    chunks = FORMAT.split(text)
    module, conventions = FORMAT.module(chunks), BrilConventions()
    functions = {found.name: found for chunk in chunks for found in module.functions(chunk)}
    assert not [problem for function in functions.values() for problem in function.problems]
    words = arguments_of(text) if arguments is None else arguments
    values = list(map(conventions.argument, words, functions["@main"].params, strict=True))
    lines = []
    outcome = run(
        functions, values, output=lines.append, conventions=conventions, limits=limits or Limits()
    )
    return "".join(line + "\n" for line in lines), outcome


def fixed(text, rules=fixes.DEFAULT_PASSES):
    return fixes.fixed("bril", text, rules)


def single_fixes(text, choose=list):
    """The rule and the new text of each fix that `choose` picks from a list, applied alone."""
    document = analysed(text)
    for part, found in choose(fixes.fixable(document)):
        yield found.rule, fixes.fixed_alone(document, part, found)
