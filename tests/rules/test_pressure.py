"""The gain that `register-pressure` states, against a liveness computed here by register names."""

import re
from random import Random

from irsight.ir import ops
from irsight.ir.values import Var
from tests.support.fixes import analysed, fixable, fixed_alone


def program(random):
    """Arithmetic in one block, which may be a loop."""
    registers = [f"%r{number}" for number in range(8)]
    lines = [f"func @f({', '.join(registers)}) {{", "jmp work", "work:"]
    for number in range(10):
        operands = ", ".join(random.sample(registers, 2))
        registers.append(random.choice([f"%t{number}", random.choice(registers)]))
        lines.append(f"{registers[-1]} = add {operands}")
    lines.append(f"print {', '.join(registers[8:])}")
    return "\n".join([*lines, random.choice(["ret", "br lt %r0, 9, work, done"]), "done:", "}"])


def names(values):
    return {value.name for value in values if isinstance(value, Var)}


def live_after(function):
    """By instruction, the registers that some path reads before it writes them."""
    on_entry, after, before = {block: set() for block in function.blocks}, {}, None
    while after != before:
        before = dict(after)
        for block in reversed(function.blocks):
            live = set().union(*(on_entry[target] for target in block.succs))
            live |= names(phi.incoming(block) for target in block.succs for phi in target.phis())
            for instr in reversed(block.instrs):
                after[instr] = live
                live = live - names(instr.results) | names(instr.args * (instr.op is not ops.PHI))
            on_entry[block] = live
    return after


def peak(document, name, block, stretch):
    function = document.module.read(document.function(name).chunk.text)
    live = live_after(function)
    return max(len(live[instr]) for instr in function.blocks[block].instrs[stretch])


def test_the_stated_gain_is_real():
    checked = 0
    for seed in range(100):
        text = program(Random(seed))
        document = analysed("jitir", text, {"register-pressure"})
        for part, found in fixable(document):
            function = document.module.read(part.chunk.text)
            places = {instr.start: instr for instr in function.instructions()}
            instr, top = places[found.span.start], places[found.related[0].span.start]
            where = function.name, function.blocks.index(instr.block)
            moved = analysed("jitir", fixed_alone(document, part, found), rules=())
            before = peak(document, *where, slice(top.index, instr.index))
            after = peak(moved, *where, slice(top.index, instr.index + 1))
            assert re.findall(r"\d+", found.fix_title) == [str(before), str(after)], text
            checked += 1
    assert checked > 20
