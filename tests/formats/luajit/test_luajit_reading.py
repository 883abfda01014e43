"""The forms that a dump comes in, and what can be wrong with one."""

import re
from random import Random

import pytest

from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.base import Kind
from irsight.formats.catalog import name_by_heading, name_by_suffix
from irsight.formats.luajit import FORMAT
from irsight.rules.table import RULES
from tests.support.luajit_dumps import diagnostics, fixed, saved, trace, without_tags
from tests.support.texts import random_edit

COMPLETE = ["plain", "coloured", "registers", "awkward", "no_dse", "mixed_2026"]
ADVICE = {"sinkable-allocation", "escaping-allocation", "dead-store", "dead-code"}
LOOP = """\
0001 >  tab TNEW   #0    #0
0002  + int ADD    +1    +1
....        SNAP   #1   [ ---- 0002 ]
0003 ------ LOOP ------------
0004  + int ADD    0002  +1
0005    int PHI    0002  0004
"""


def said(text):
    return [(rule, marked, message) for rule, _, marked, message, _ in diagnostics(text)]


def names(text):
    chunks = FORMAT.split(text)
    return [
        (found.kind, found.name, chunk.text[slice(*found.span)], found.defines)
        for chunk in chunks
        for found in FORMAT.module(chunks).occurrences(chunk)
    ]


@pytest.mark.parametrize("name", COMPLETE)
def test_what_luajit_printed_is_valid_and_known_under_any_name(name):
    text = saved(name)
    assert name_by_heading(text) == name_by_suffix("a.jdump") == "luajit"
    assert "".join(chunk.text for chunk in FORMAT.split(text)) == text
    assert {entry[0] for entry in diagnostics(text)} <= ADVICE - {"sinkable-allocation"}
    assert {name for kind, name, _, _ in names(text) if kind is Kind.OPCODE} <= {*FORMAT.opcodes}


def test_colours_change_nothing():
    coloured = without_tags(saved("coloured"))
    plain = re.sub(r"\x1b\[[0-9;]*m", "", coloured)
    assert plain != coloured
    assert [d[:2] + d[3:4] for d in diagnostics(coloured)] == [
        d[:2] + d[3:4] for d in diagnostics(plain)
    ]
    assert re.sub(r"\x1b\[[0-9;]*m", "", fixed(coloured)) == fixed(plain) != plain
    assert names(coloured) == names(plain)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t; \udcff\u2028😀\f\n"),
        lambda text: text.replace("\n", "\n    "),
    ],
)
def test_a_dump_as_people_save_it(change):
    text = without_tags(saved("plain"))
    assert said(change(text)) == said(text)
    assert fixed(change(text)) == change(fixed(text))


def test_the_programs_output_may_stand_anywhere():
    text = without_tags(saved("plain"))
    noisy = text.replace("---- TRACE", "2024 was a year\nno line end: ---- TRACE")
    noisy = noisy.replace("no line end: ---- TRACE 1 stop", "hello\n---- TRACE 1 stop")
    noisy = re.sub(r"2024 was a year\n(?=[^\n]*(stop|\n---- TRACE 1 stop))", "", noisy)
    assert said(noisy) == said(text) != []


@pytest.mark.parametrize(
    "constant",
    [
        *('"q" 0009 "r"', '"""', '"" id=""', '"a ; b"', '"a|b ] \\n"', '"---- TRACE 7 start "'),
        *('"a string longer than"~', "+0x1.58da7b34da94p-1028", "-inf", "nan", "bias", "NULL"),
        *("my app.lua:12", '"solver":7', '"return function()\n  return 1 end":1', "builtin#12"),
        *("proto: 0x7f20", "cdata<struct a *>: 0x7f20", "12345ULL", "(?)", "C:7fa7", "0x7f20:3"),
    ],
)
def test_any_constant_is_read_wherever_it_stands(constant):
    text = trace(
        "0001 >  tab TNEW   #0    #0\n"
        f"0002    int FLOAD  {constant}  str.len\n"
        f"0003 >  int EQ     0002  {constant}\n"
        f"0004    int CALLS  fputc       ({constant} 0002 {constant})\n"
        f'....        SNAP   #1   [ {constant} 0001 "x" {constant}|]'
    )
    assert [entry[:2] for entry in diagnostics(text)] == [("escaping-allocation", 4)]


@pytest.mark.parametrize(
    ("old", "new", "rule", "marked", "message"),
    [
        ("ADD    0002", "ADDD   0002", "syntax-error", "ADDD", "did you mean `ADD`?"),
        ("int ADD    0002", "itn ADD    0002", "syntax-error", "itn", "expected a type"),
        ("0002  +1", "0002", "syntax-error", "", "expected a constant or a reference"),
        ("0002  +1", "002   +1", "syntax-error", "002", "expected a constant or a reference"),
        ("0002  +1", "0002  +1  +2", "syntax-error", "+2", "the end of the line"),
        ("#0    #0", "0     #0", "syntax-error", "0", "expected a literal"),
        ("0002 ]", "0002", "syntax-error", "", "expected `]`"),
        ("0001 >", "x001 >", "syntax-error", "x001", "expected a reference"),
        ("....   ", "..     ", "syntax-error", "..", "expected `....`"),
        ("0002  +1", "0009  +1", "undefined-name", "0009", "not defined above"),
        ("0002  +1", "0004  +1", "undefined-name", "0004", "not defined above"),
        ("0002 ]", "0012 ]", "undefined-name", "0012", "not defined above"),
        ("0002  0004", "0002  0040", "undefined-name", "0040", "not defined above"),
        ("0001 >", "0002 >", "invalid-ir", "0002", "defined twice"),
        ("0002  0004", "0004  0002", "invalid-ir", "0004", "from above `LOOP`"),
        (
            "0003 ------ LOOP ------------\n",
            "",
            "invalid-ir",
            LOOP.split("\n")[5],
            "needs a `LOOP`",
        ),
        ("0004  +", "0009 - LOOP -\n0004  +", "invalid-ir", "0009 - LOOP -", "one `LOOP` at most"),
        ("TNEW   #0    #0", "FROB   #0", "no-advice", "FROB", "`FROB` is not known"),
        ("0004  + int ADD    0002  +1", "...", "no-advice", "...", "lines are left out"),
    ],
)
def test_a_fault_is_located_and_costs_only_its_trace(old, new, rule, marked, message):
    assert LOOP.count(old) == 1
    fault, advice = said(trace(LOOP.replace(old, new)) + trace(LOOP))
    assert fault[:2] == (rule, marked)
    assert message in fault[2]
    assert advice[0] == "sinkable-allocation"


def test_an_error_in_a_coloured_line_is_at_its_operand():
    text = trace("0001    \x1b[34mnum\x1b[m ADD    \x1b[34m+1  \x1b[m  \x1b[34m0007\x1b[m")
    assert [entry[:2] for entry in said(text)] == [("undefined-name", "0007")]


@pytest.mark.parametrize(
    ("text", "lack"),
    [
        (saved("no_snapshots") * 2 + "\n", "has no snapshots"),
        ("---- TRACE 1 start a.lua:1\n---- TRACE 1 stop -> loop\n" * 2 + "\n", "has no IR"),
        (trace('0001    <span class="irt_int">int</span> SLOAD  #2    CI'), "is HTML"),
        ("[TRACE   1 app.lua:3 loop]\n", "has no traces"),
    ],
)
def test_a_dump_that_was_made_in_another_way_gets_one_message(text, lack):
    [(rule, _, message)] = said(text)
    assert rule == "no-advice"
    assert lack in message
    assert "-jdump=tisT" in message
    assert fixed(text) == text


def test_an_aborted_trace_gets_no_verdict():
    assert said(trace(LOOP, "abort app.lua:2 -- NYI: bytecode 51")) == []
    assert said("") == []


def test_an_excerpt_gets_advice_only_if_it_is_whole():
    assert [entry[0] for entry in said(LOOP)] == ["sinkable-allocation"]
    for cut in range(3, 6):
        excerpt = "".join(LOOP.splitlines(keepends=True)[:cut])
        assert [(r, "cut off" in message) for r, _, message in said(excerpt)] == [
            ("no-advice", True)
        ]


def test_names():
    text = (
        "---- TRACE 2 start 1/3 a.lua:1\n---- TRACE 2 IR\n"
        "0001  {sink}  tab TNEW   #0    #0\n"
        '0002  {sink}  p64 NEWREF 0001  "q" 0001 "r"\n'
        "0003  {0001}  num HSTORE 0002  00\n"
        '....              SNAP   #1   [ "0002" 0001|]\n'
        "---- TRACE 2 stop -> 1\n"
    )
    assert [written + "!" * defines for _, _, written, defines in names(text)] == [
        *("TRACE 2!", "1", "0001!", "TNEW", "0002!", "NEWREF", "0001"),
        *("0003!", "0001", "HSTORE", "0002", "SNAP", "0001", "1"),
    ]
    assert {name for kind, name, _, _ in names(text) if kind is Kind.FUNCTION} == {
        "TRACE 1",
        "TRACE 2",
    }


def test_an_ignore_comment_keeps_a_line_and_any_other_comment_outlives_it():
    body = (
        '0001    p64 STRREF "a"   +1  ; irsight: ignore[dead-code]\n0002    int ADD +1 +1 ; "why"'
    )
    assert fixed(trace(body)) == trace(body.replace("0002    int ADD +1 +1 ", ""))


@pytest.mark.parametrize("name", ["plain", "coloured", "awkward", "no_snapshots"])
def test_after_any_edits_the_result_is_that_of_a_fresh_run(name):
    random, options = Random(1), Options(frozenset(RULES))
    snippets = [LOOP, "---- TRACE 9 IR\n", "---- TRACE 9 start a.lua:1\n", "---- TRACE flush\n"]

    def reports(document):
        list(document.analyse_each(document.parts.all))
        return [(part.chunk, part.report) for part in document.parts.all]

    for _ in range(12):
        text = without_tags(saved(name))
        document = Document(FORMAT, text, options)
        for _ in range(4):
            start, end, new = random_edit(random, text, snippets)
            text = text[:start] + new + text[end:]
            document.edit(start, end, new)
            assert reports(document) == reports(Document(FORMAT, text, options))
        names(text)
        diagnostics(fixed(text))


def test_a_long_line_is_output_or_else_one_error():
    long = '"" \x1b[m0001 ' * 100_000
    assert said(long + "\n" + trace(LOOP))[0][0] == "sinkable-allocation"
    for start in "0001    int CALLN  sin (", "....        SNAP   #1   [ ":
        [(_, _, message)] = said(trace(start + long))
        assert "longer than 50,000 characters" in message
        assert len(names(trace(start + long))) == 2
