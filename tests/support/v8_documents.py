"""Check and fix V8 listings through the engine."""

from pathlib import Path
from textwrap import dedent

from irsight.engine.unit import Options
from irsight.rules.table import RULES

from . import fixes

LISTINGS = Path(__file__).parents[1] / "formats/v8/listings"
EVERY_RULE = Options(frozenset(RULES))


def printed_by(node):
    return (LISTINGS / f"node{node}.v8bc").read_bytes().decode("utf-8", "surrogateescape")


def typed(text):
    """A listing, from indented lines or from one line with `|` between the instructions."""
    return dedent(text).lstrip("\n") if "\n" in text else text.replace(" | ", "\n") + "\n"


def diagnostics(text):
    """The rule, the marked text and the message of each."""
    return [(found.rule, found.marked, found.message) for found in fixes.described("v8", text)]


def fixed(text):
    return fixes.fixed("v8", text, RULES)
