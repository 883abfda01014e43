"""Dominators and the places of phis, against their definitions, on random graphs with two roots."""

from random import Random

import pytest

from irsight.analysis.dominators import Dominators, Writes
from irsight.ir import ops
from irsight.ir.code import Block, Function, Instr
from irsight.ir.dialect import Dialect


def random_function(random):
    function = Function("@f", "", Dialect(reassigns=False))
    blocks = function.blocks = [Block(str(number)) for number in range(random.randint(4, 14))]
    function.other_roots = blocks[1:2] if random.random() < 0.3 else []
    for place, block in enumerate(blocks):
        targets = blocks[max(place + 1, 2) :][:1] if random.random() < 0.8 else []
        targets += random.choices(blocks[2:], k=random.choice([0, 1, 1, 2]))
        block.append(Instr(ops.SWITCH, [], blocks=targets))
    function.connect()
    return function


def reached(function, avoiding=None):
    found = [root for root in function.roots if root is not avoiding]
    for block in found:
        found += {target for target in block.succs if target is not avoiding} - set(found)
    return set(found)


@pytest.mark.parametrize("seed", range(10))
def test_against_the_definitions(seed):
    random = Random(seed)
    for function in (random_function(random) for _ in range(200)):
        dominators, blocks = Dominators(function), reached(function)
        below = {block: blocks - reached(function, avoiding=block) for block in blocks}
        assert below == {a: {b for b in blocks if dominators.dominates(a, b)} for a in blocks}
        writers = random.sample(dominators.order, random.randint(1, min(3, len(blocks))))
        joins, sites = set(), writers.copy()
        for site in sites:
            frontier = {to for block in below[site] for to in block.succs} - (below[site] - {site})
            sites += frontier - joins
            joins |= frontier
        assert set(Writes(dominators, writers).joins) == joins
