"""Dead stores and dead code."""

import re

import pytest

from tests.support.luajit_dumps import FOLDER, diagnostics, dump, fixed, saved, trace
from tests.support.luajit_runs import observations
from tests.support.luajit_traces import random_trace

DEAD = ["dead-store", "dead-code"]
PLACES = """\
0001 >  tab SLOAD  #1    T
0002 >  tab SLOAD  #2    T
0003 >  num SLOAD  #3    T
0004 >  cdt SLOAD  #4    T
0005    p64 HREF   0001  "x"
0006    p64 HREF   0002  0003
0007    p64 FLOAD  0001  tab.array
0008    p64 AREF   0007  +1
0009    p64 UREFC  app.lua:1  #0
0010    p64 UREFO  app.lua:2  #1
0011    p64 ADD    0004  +16
0012    p64 ADD    0004  +20
0013    p64 FREF   0001  tab.meta
"""


def dead_stores(code):
    """The positions of the dead ones among instructions that are separated by `|`."""
    lines = [line.strip() for line in code.split("|")]
    numbered = (line if "SNAP" in line else f"{n:04} {line}" for n, line in enumerate(lines, 20))
    found = diagnostics(trace(PLACES + "\n".join(numbered)), ["dead-store"])
    assert {entry[0] for entry in found} <= {"dead-store"}
    return [int(marked[:4]) - 20 for _, _, marked, _, _ in found]


@pytest.mark.parametrize(
    "code",
    [
        "num HSTORE 0005 +1 | num HSTORE 0005 +2",
        'num HSTORE 0005 +1 | p64 HREF 0001 "x" | tru HSTORE 0021 true',
        "num ASTORE 0008 +1 | num HSTORE 0006 +3 | nil TBAR 0001 | num ASTORE 0008 +2",
        "num ASTORE 0008 +1 | p64 AREF 0007 +2 | num ALOAD 0021 | num ASTORE 0008 +2",
        "num USTORE 0009 +1 | num HLOAD 0005 | num USTORE 0009 +2",
        "tab FSTORE 0013 0002 | int FLOAD 0001 tab.asize | tab FSTORE 0013 NULL",
        "int XSTORE 0012 +1 | num XSTORE 0011 +2",
        "num XSTORE 0011 +1 | int XSTORE 0011 +2 | int XSTORE 0012 +3",
    ],
)
def test_an_overwritten_store(code):
    assert dead_stores(code) == [0]


def test_a_store_of_what_is_there():
    assert dead_stores("num HSTORE 0005 0003 | > num LT 0003 +1 | num HSTORE 0005 0003") == [2]
    assert dead_stores("> num HLOAD 0005 | num HSTORE 0005 0020") == [1]


@pytest.mark.parametrize(
    "between",
    [
        *("> num LT 0003 +1", "> int ADDOV +1 +1", "> tab TNEW #0 #0", "num HLOAD 0006"),
        *("num ALOAD 0008", "int ALEN 0002 nil", 'p64 NEWREF 0002 "y"', "nil XBAR"),
        *("int CALLXS [0x10]()", "p64 CALLL lj_vm_next (0002 +0)", "sfp HIOP 0005 +1"),
    ],
)
def test_what_may_see_a_table_keeps_its_store(between):
    assert dead_stores(f"num HSTORE 0005 +1 | {between} | num HSTORE 0005 +2") == []


@pytest.mark.parametrize(
    "code",
    [
        "num HSTORE 0005 +1 | num HSTORE 0006 +2",
        "num USTORE 0009 +1 | num USTORE 0010 +2",
        "num USTORE 0009 +1 | num ULOAD 0010 | num USTORE 0009 +2",
        "tab USTORE 0009 0001 | nil OBAR 0009 0001 | tab USTORE 0009 0002",
        "tab FSTORE 0013 0002 | tab FLOAD 0002 tab.meta | tab FSTORE 0013 NULL",
        "num XSTORE 0011 +1 | int XSTORE 0011 +2",
        "num XSTORE 0011 +1 | int XLOAD 0012 | num XSTORE 0011 +2",
        "num XSTORE 0011 +1 | str XSNEW 0012 +2 | num XSTORE 0011 +2",
        "num XSTORE 0011 +1 | i64 FLOAD 0004 cdata.int64 | num XSTORE 0011 +2",
        "int XLOAD 0011 V | int XSTORE 0011 0020",
        "num HSTORE 0005 0003 | num ASTORE 0008 +1 | > num LT 0003 +1 | num HSTORE 0005 0003",
        # Constants that print alike may differ.
        "num HSTORE 0005 +1 | > num LT 0003 +1 | num HSTORE 0005 +1",
        "fun HSTORE 0005 app.lua:1 | > num LT 0003 +1 | fun HSTORE 0005 app.lua:1",
        'p64 HREF 0001 "01234567890123456789"~ | num HSTORE 0020 +1 | '
        'p64 HREF 0001 "01234567890123456789"~ | num HSTORE 0022 +2',
        # A template's fields are not shown, and a narrow store cuts its value.
        'tab TDUP {0x10} | p64 HREF 0020 "a" | num HLOAD 0021 | p64 HREF 0020 "b" | '
        "num HLOAD 0023 | num HSTORE 0005 0022 | > num LT 0003 +1 | num HSTORE 0005 0024",
        "int SLOAD #5 | i8 XSTORE 0011 0020 | i8 XLOAD 0011 | int XSTORE 0012 0020 | "
        "> num LT 0003 +1 | int XSTORE 0012 0022",
        # An exit sees a new table through the snapshot, and a sunk store costs nothing.
        'tab TNEW #0 #0 | p64 HREF 0020 "a" | num HSTORE 0021 +1 | .... SNAP #1 [ 0020 ] | '
        "> num LT 0003 +1 | .... SNAP #2 [ ]",
        '} tab TNEW #0 #0 | p64 HREF 0020 "a" | } num HSTORE 0021 +1',
    ],
)
def test_a_store_that_matters_stays(code):
    assert dead_stores(code + " | .... SNAP #9 [ ]") == []


def test_inside_the_loop_a_phi_operand_is_another_value():
    body = """
        0001 >+ num SLOAD  #1    T
        0002    p64 UREFC  app.lua:1  #0
        0003    num USTORE 0002  0001
        ....        SNAP   #1   [ ---- ]
        0004 ------ LOOP ------------
        0005    num USTORE 0002  0001
        0006  + num ADD    0001  +1
        0007 >  num LT     0006  +9
        0008    num PHI    0001  0006
    """
    assert diagnostics(trace(body)) == []


def test_only_what_no_guard_snapshot_or_phi_needs_is_dead():
    live = """\
0001 >  num SLOAD  #1    T
0002 >  int CONV   0001  int.num check
0003    num MUL    0001  +2
0004    num ADD    0001  +2
0005    nil USE    0004
0006 }  cdt CNEWI  +11   0002
....        SNAP   #1   [ 0003 ]
"""
    dead = "0007    num NEG    0001  +0\n0008    num CALLN  sin         (0007)\n"
    end = "0009 >  num LT     0001  +1\n....        SNAP   #2   [ ]"
    assert [marked[:4] for _, _, marked, _, _ in diagnostics(trace(live + dead + end))] == ["0008"]
    assert fixed(trace(live + dead + end)) == trace(live + end)


def test_a_guard_between_two_stores_keeps_the_first():
    found = diagnostics(saved("no_dse"), ["dead-store"])
    assert [(marked[:4], related[0][:4]) for _, _, marked, _, related in found] == [
        ("0011", "0014"),
        ("0031", "0034"),
    ]


def test_no_exit_or_call_can_tell_a_fixed_trace_from_the_original():
    removed = 0
    for seed in range(150):
        text = random_trace(seed)
        after = fixed(text, DEAD)
        removed += text.count("STORE") - after.count("STORE")
        assert all(observations(text, run) == observations(after, run) for run in range(3)), seed
    assert removed > 300


def test_the_runs_notice_a_store_that_is_missing():
    text = saved("no_dse")
    assert observations(text, 0) == observations(fixed(text), 0)
    assert observations(text, 0) != observations(re.sub(r"0016 .*STORE.*\n", "", text), 0)


@pytest.mark.judge
@pytest.mark.parametrize("switch", ["-O-dse", "-O-dce"])
def test_we_remove_what_the_pass_that_was_switched_off_would(switch):
    def opcodes(text):
        return [op for op in re.findall(r"(?m)^\d{4} .{6} (\w+)", text) if op != "TBAR"]

    program = FOLDER / "programs/dead_store.lua"
    off, on = dump(program, "tisT", switch), dump(program)
    assert opcodes(off) != opcodes(on) == opcodes(fixed(off, DEAD))
