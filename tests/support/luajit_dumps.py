"""Make, strip, check and fix LuaJIT dumps."""

import re
import subprocess
from pathlib import Path
from textwrap import dedent

from irsight.rules.table import RULES
from tests.support import fixes, judges

FOLDER = Path(__file__).parents[1] / "formats/luajit"
PROGRAMS = sorted((FOLDER / "programs").glob("*.lua"))
ALLOCATIONS = ("TNEW", "TDUP", "CNEW", "CNEWI")
STORES = ("ASTORE", "HSTORE", "FSTORE", "XSTORE", "USTORE", "NEWREF")

# Independent of the reader, and anchored to the columns: a string may hold a brace too.
INSTRUCTION = re.compile(
    r"(?P<ref>\d{4,} )(?P<where> \{(?:sink|\d{4})(?=\})|(?:\w+|\[[0-9a-f]+\])? *?)"
    r"(?P<flag>[ >}])[ +] (?:\x1b\[[0-9;]*m)*[a-z][a-z0-9][a-z0-9 ](?:\x1b\[[0-9;]*m)* "
    r"(?P<op>[A-Z]+)"
)


def dump(program, mode="tisT", *flags):
    """What LuaJIT prints, the program's own output included."""
    command = [judges.tool("luajit"), *flags, f"-jdump={mode}", program.name]
    done = subprocess.run(
        command, cwd=program.parent, capture_output=True, timeout=judges.TIMEOUT, check=True
    )
    return done.stdout.decode("utf-8", "surrogateescape")


def saved(name):
    return (FOLDER / f"dumps/{name}.jdump").read_bytes().decode("utf-8", "surrogateescape")


def trace(body, end="stop -> return"):
    """A dump of one trace, from indented lines of IR."""
    heading = "---- TRACE 1 start app.lua:1\n---- TRACE 1 IR\n....        SNAP   #0   [ ---- ]\n"
    return f"{heading}{dedent(body).strip()}\n---- TRACE 1 {end}\n"


def instructions(text):
    """By line number, those of the traces that were not aborted."""
    found, pending = {}, {}
    for number, line in enumerate(text.split("\n"), 1):
        if match := INSTRUCTION.match(line):
            pending[number] = match
        elif ending := re.search(r"---- TRACE \d+ (stop|abort) ", line):
            found |= pending if ending[1] == "stop" else {}
            pending = {}
    return found


def without_tags(text):
    """Every allocation comes out as a guard without a register, or those would give it away."""
    lines = text.split("\n")
    for number, match in instructions(text).items():
        if match["flag"] == "}" or match["op"] in ALLOCATIONS:
            flag = ">" if match["op"] in ALLOCATIONS else " "
            margin = match["ref"] + " " * len(match["where"]) + flag
            lines[number - 1] = margin + lines[number - 1][len(margin) :]
    return "\n".join(lines)


def tags(text):
    """By line number, each tag with what it has in the register column."""
    return {n: m["where"] + m["flag"] for n, m in instructions(text).items() if m["flag"] == "}"}


def diagnostics(text, rules=RULES):
    return fixes.described("luajit", text, rules)


def fixed(text, rules=RULES):
    return fixes.fixed("luajit", text, rules)


def disagreements(text):
    """The lines on which our verdict or tag, made without the tags, is not LuaJIT's."""
    stripped, theirs = without_tags(text), tags(text)
    ours = tags(fixed(stripped, ["sinkable-allocation"]))
    wrong = {line for line in {*ours, *theirs} if ours.get(line) != theirs.get(line)}
    found = diagnostics(stripped, ["sinkable-allocation", "escaping-allocation"])
    expected = {
        ("sinkable-allocation" if line in theirs else "escaping-allocation", line)
        for line, match in instructions(text).items()
        if match["op"] in ALLOCATIONS
    }
    return sorted(wrong | {line for _, line in expected ^ {entry[:2] for entry in found}})
