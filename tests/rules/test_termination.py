"""Fix-all ends because each fix lowers one cost, and takes few rounds because of the order."""

from pathlib import Path
from random import Random

import pytest

from irsight.formats.catalog import name_by_suffix
from irsight.rules.table import PASSES
from tests.generated.programs import generate
from tests.support.cost import cost
from tests.support.fixes import analysed, fixable, fixed_alone, read

TESTS = Path(__file__).parents[1]
FILES = sorted([*TESTS.glob("rules/cases/*/*"), *TESTS.glob("programs/llvm-traps/*.ll")])

ORDER = [
    ("unreachable-block", "sinkable-allocation", "unreachable uses would keep an object"),
    ("sinkable-allocation", "redundant-load", "one slot is one finding, not one for each load"),
    ("sinkable-allocation", "dead-store", "and not one for each store"),
    ("sinkable-allocation", "escaping-allocation", "what can sink needs no excuse"),
    ("redundant-move", "dead-code", "a lone dead move is a redundant move"),
    ("redundant-load", "dead-store", "forwarding leaves stores unread"),
    ("dead-store", "dead-code", "a deleted store leaves its address unused"),
    ("redundant-guard", "loop-idiom", "a bounds check would keep the loop"),
    ("loop-idiom", "loop-invariant", "nothing need leave a loop that is about to go"),
    ("constant-branch", "branch-peephole", "a branch that goes needs no polish"),
    ("branch-peephole", "break-block", "merged blocks move as one"),
]


@pytest.mark.parametrize(("earlier", "later", "why"), ORDER)
def test_order(earlier, later, why):
    names = [rule.name for rule in PASSES]
    assert names.index(earlier) < names.index(later), why


def cost_of(document, name):
    return cost(document.module.read(document.function(name).chunk.text))


def assert_each_fix_lowers_the_cost(format_name, text):
    document = analysed(format_name, text)
    for part, diagnostic in fixable(document):
        after = analysed(format_name, fixed_alone(document, part, diagnostic), rules=())
        name = part.chunk.name
        assert cost_of(after, name) < cost_of(document, name), (name, diagnostic.message)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_written_programs(path):
    assert_each_fix_lowers_the_cost(name_by_suffix(path.name), read(path))


@pytest.mark.parametrize("seed", range(40))
def test_generated_programs(seed):
    assert_each_fix_lowers_the_cost("jitir", generate(Random(seed)))
