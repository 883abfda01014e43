"""Rows of counted loops, on both sides of the budget of optimistic sweeps."""

import pytest

from irsight.analysis.numbering import MAX_SWEEPS
from irsight.interpreter import run
from tests.generated.behaviour import read_functions
from tests.support.fixes import described, fixed

LOOP = """\
  jmp loop{n}
loop{n}:
  %i{n} = phi [after{before}: 0], [loop{n}: %next_i{n}]
  %j{n} = phi [after{before}: 0], [loop{n}: %next_j{n}]
  print %i{n}, %j{n}
  %next_i{n} = add %i{n}, 1
  %next_j{n} = add %j{n}, {step}
  br lt %next_i{n}, 3, loop{n}, after{n}
after{n}:
"""
COUNTS = [2, MAX_SWEEPS - 1, MAX_SWEEPS, 4 * MAX_SWEEPS]


def row_of_loops(count):
    """The two counters are twins in the odd loops, and part in the even ones."""
    loops = (LOOP.format(n=n, before=n - 1, step=2 - n % 2) for n in range(1, count + 1))
    return f"func @main() {{\nafter0:\n{''.join(loops)}  ret\n}}\n"


def printed(text):
    lines = []
    run(read_functions(text), [], output=lines.append)
    return lines


@pytest.mark.parametrize("count", COUNTS)
def test_only_the_twins_are_found(count):
    found = described("jitir", row_of_loops(count), {"redundant-value"})
    twins = [f"%{name}{n}" for n in range(1, count + 1, 2) for name in ("j", "next_j")]
    assert [finding.marked.split()[0] for finding in found] == twins


@pytest.mark.parametrize("count", COUNTS)
def test_the_fixed_loops_print_the_same(count):
    text = row_of_loops(count)
    before = printed(text)
    assert len(before) == 3 * count
    assert printed(fixed("jitir", text)) == before
