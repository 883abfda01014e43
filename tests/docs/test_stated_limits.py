"""`docs/limits.md` states the limits that the code has."""

import re
from pkgutil import resolve_name

from irsight.interpreter import Limits
from tests.docs.pages import ROOT

ROWS = """
    irsight_server.cli.sources:MAX_FILE_MIB
    formats.llvm.syntax:MAX_STATEMENT  formats.llvm.tokens:MAX_NESTING
    formats.bril.syntax:MAX_STATEMENT  formats.bril.syntax:MAX_NESTING
    formats.jitir.syntax:MAX_LINE  formats.jitir.vocabulary:MAX_RANGE
    formats.v8.syntax:MAX_CODE_LENGTH  formats.v8.bytecode:MAX_RANGE
    formats.luajit.syntax:MAX_LENGTH

    formats.bril.syntax:MAX_PROBLEMS,formats.jitir.syntax:MAX_PROBLEMS,formats.luajit.listing:MAX_ERRORS
    ir.problems:MAX_SPELLING_CANDIDATES  ir.problems:MAX_SPELT_LENGTH

    analysis.walks:MAX_STEPS  analysis.aliases:MAX_TERMS
    analysis.accesses:MAX_SUSPECTS  analysis.fates:MAX_MASKED
    rules.redundant_move:MAX_DISTANCE  analysis.ssa:MAX_OPERANDS  analysis.ssa:MAX_MERGED
    analysis.numbering:MAX_SWEEPS  analysis.webs:MAX_ELEMENTS  analysis.slots:MAX_SPANNED
    analysis.sinking:MAX_NESTED  analysis.invariance:MAX_WRITES
    rules.loop_idiom:MAX_BLOCKS  rules.branch_peephole.copies:MAX_COPIED
    rules.register_pressure:MAX_CROSSED  analysis.loops:MAX_NESTING
"""
"""The constants behind each row, in the order of the page."""


def constant(name):
    return resolve_name(name if name.startswith("irsight") else f"irsight.{name}")


def test_each_row_gives_its_constant():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    stated = [{int(n.replace(",", ""))} for n in re.findall(r"\| ([\d,]+) \w+ \|\n", page)]
    real = [set(map(constant, row.split(","))) for row in ROWS.split()]
    assert stated == [*real, *({limit} for limit in Limits())]
