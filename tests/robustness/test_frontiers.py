"""The shortened dominance frontiers give the same joins as the definition, on any flow graph."""

from random import Random

from irsight.analysis.dominators import Dominators, Writes
from tests.formats.llvm.documents import body, function


def random_function(random, size):
    def label():
        return f"label %b{random.randrange(size)}"

    blocks = [f"b{n}:\nbr i1 %c, label %b{n + 1}, {label()}" for n in range(size)]
    for n in random.sample(range(size), size // 4):
        blocks[n] = f"b{n}:\nbr i1 %c, {label()}, {label()}"
    return function(body("br label %b0", *blocks, f"b{size}:", parameters="i1 %c"))


def joins_by_definition(dominators, start):
    def frontier(block):
        dominated = [each for each in dominators.order if dominators.dominates(block, each)]
        return {to for each in dominated for to in each.succs if to is block or to not in dominated}

    joins = list(frontier(start))
    for join in joins:
        joins += frontier(join).difference(joins)
    return set(joins)


def test_the_joins_of_every_block():
    random = Random(1)
    for _ in range(150):
        dominators = Dominators(random_function(random, random.randint(2, 14)))
        for block in dominators.order:
            assert set(Writes(dominators, [block]).joins) == joins_by_definition(dominators, block)
