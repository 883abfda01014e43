"""Our verdicts against LuaJIT's, and the reasons that we give."""

import re
from pathlib import Path

import pytest

from tests.support import lua_programs
from tests.support.luajit_dumps import (
    FOLDER,
    PROGRAMS,
    diagnostics,
    disagreements,
    dump,
    fixed,
    saved,
    tags,
    trace,
    without_tags,
)

SINKING = ["sinkable-allocation"]
EXAMPLE = Path(__file__).parents[3] / "examples/points.jdump"


@pytest.mark.parametrize("name", ["plain", "coloured", "registers", "awkward", "mixed_2026"])
def test_a_saved_dump_gets_its_tags_back(name):
    text = saved(name)
    assert tags(text)
    assert not tags(without_tags(text))
    assert disagreements(text) == []


def test_the_fix_restores_every_byte():
    assert fixed(without_tags(saved("registers")), SINKING) == saved("registers")


def test_the_example_shows_both_verdicts_and_is_fixed_in_full():
    text = EXAMPLE.read_text()
    assert {d[0] for d in diagnostics(text)} == {*SINKING, "escaping-allocation"}
    assert {d[0] for d in diagnostics(fixed(text))} == {"escaping-allocation"}


def test_both_sides_of_a_phi_are_tagged_together_or_not_at_all():
    text = without_tags(saved("registers"))
    line = re.search(r"\n0054 .*", text)[0]
    ignoring = text.replace(line, line + " ; irsight: ignore[sinkable-allocation]")
    assert 0 < len(tags(fixed(ignoring, SINKING))) == len(tags(saved("registers"))) - 9


def test_the_chain_leads_from_the_allocation_to_its_cause():
    lines = [
        "0001 >  tab TNEW   #3    #0",
        "0002    int SLOAD  #2",
        "0003    p64 FLOAD  0001  tab.array",
        "0004    p64 AREF   0003  0002",
        "0005 >  num ALOAD  0004",
    ]
    [(rule, _, marked, message, related)] = diagnostics(trace("\n".join(lines)))
    assert (rule, marked, related) == ("escaping-allocation", lines[0], lines[2:])
    assert "it is read with the variable key `0002`" in message


def test_a_side_trace_keeps_what_it_inherits_as_carried():
    body = """
        0001    num PVAL   #5
        0002  + cdt CNEW   +99
        0003    p64 ADD    0002  +16
        0004    num XSTORE 0003  0001
        ....        SNAP   #1   [ ---- ]
    """
    assert "went round the parent trace's loop" in diagnostics(trace(body))[0][3]
    for sinkable in body.replace("0002  +", "0002   ", 1), body.replace("0003  0001", "0003  +1"):
        assert "sinkable-allocation" in {d[0] for d in diagnostics(trace(sinkable))}


@pytest.mark.judge
@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("G = {i}", 'stored in the global `"G"`'),
        ("out[1] = {i}", "where it outlives the trace"),
        ("keep({i})", "stored in an upvalue"),
        ("local t = {{i}}", "even if its holder is"),
        ("local t = setmetatable({}, {})", "becomes a metatable"),
        ("local t = {[{}] = 1}", "used as a table key"),
        ("local t = {i, i}; s = s + #t", "its length is taken"),
        ("local t = {i, i}; s = s + t[i % 2 + 1]", "read with the variable key"),
        ("local t = {0, 0}; t[i % 2 + 1] = i", "written with the variable key"),
        ("local t = {i}; if t == out then s = 0 end", "compared by identity"),
        ("local t = {i}; clear(t)", "`table.clear`"),
        ("local t = {i}; s = s + next(t)", "`pairs` or `next`"),
        ("local t = {i}; os.clock(); s = t[1]", "a function that LuaJIT does not compile"),
        ("last = {i}", "such as the loop counter"),
        ("u, v = v, {}", "which is not made in the same way"),
        ("last = {i * 1.5}", "changes but is not itself carried"),
        ("local b = Buffer(); s = s + tonumber(ffi.C.strlen(ffi.cast('char *', b)))", "C function"),
        ("local b = Buffer(); s = s + b[i % 4]", "indexed with a value that is not constant"),
        ("local b = ffi.new('char[4096]')", "filled in bulk"),
        ("local b = ffi.gc(P(), keep)", "has a finalizer"),
        ("local b = P(); s = s + #ffi.string(b, 4)", "`ffi.string`"),
    ],
)
def test_the_reason_is_in_the_terms_of_the_program(tmp_path, body, reason):
    path = tmp_path / "app.lua"
    loop = f"local s, u, v, last = 0, out, keys for i = 1, 200 do {body} end return u, v"
    path.write_text(f"{lua_programs.PRELUDE}(function() {loop} end)()")
    messages = [message for *_, message, _ in diagnostics(dump(path), ["escaping-allocation"])]
    assert any(reason in message for message in messages), messages


@pytest.mark.judge
@pytest.mark.parametrize("mode", ["tisT", "tirsT", "+rsaxA"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_we_agree_with_luajit(program, mode):
    text = dump(program, mode)
    assert " stop -> " in text
    assert disagreements(text) == []


@pytest.mark.judge
@pytest.mark.parametrize("seed", range(20))
def test_we_agree_on_a_random_program(tmp_path, seed):
    path = tmp_path / "random.lua"
    path.write_text(lua_programs.program(seed))
    text = dump(path, "tirsT")
    assert tags(text)
    assert disagreements(text) == []


@pytest.mark.judge
@pytest.mark.parametrize("name", ["table_sunk", "phi_sunk", "ffi_struct_sunk", "tdup_sunk"])
def test_with_sinking_off_the_fix_gives_the_dump_with_it_on(name):
    on, off = (dump(FOLDER / f"programs/{name}.lua", "tisT", flag) for flag in ("-O3", "-O-sink"))

    def masked(text):
        return re.sub(r"0x[0-9a-fp.-]+|@\d+", "", text)

    assert masked(off) != masked(on) == masked(fixed(off, SINKING))
