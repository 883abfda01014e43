"""Fix-all takes no more rounds for a long chain of like fixes than for a short one."""

from random import Random

import pytest

from tests.generated.cascades import extra_readings, tried_as_jitir, tried_as_llvm
from tests.generated.motifs import HOLE, LANGUAGES, draw

SEEDS = range(60)


def statement(kind, *body, **operands):
    usual = {"v": "a", "x": "a", "y": "1", "o": "p", "r": "p", "g": "g", "test": "eq"}
    return (kind, usual | operands, *body)


CHAINS = {
    "repeated moves": [statement("copy", v="b"), statement("print", v="b"), HOLE],
    "moves to self in arms": [statement("if", [statement("copy"), statement("show")], y="b"), HOLE],
    "repeated loads": [statement("get"), statement("print"), HOLE],
    "repeated stores": [statement("put"), statement("guard", y="b"), HOLE],
    "dropped list": [statement("new"), statement("write"), HOLE],
    "dropped list with gaps": [statement("input"), statement("if", [statement("new")]), HOLE],
    "flags": [
        statement("put", x="c"),
        statement("get", v="b"),
        statement("if", [statement("put", x="1", g="h")], x="b"),
        statement("get", v="c", g="h"),
        statement("show"),
        HOLE,
    ],
    "nested idle branches": [
        statement("add", v="b", x="b", y="a"),
        statement("if", [HOLE], x="b", test="ne"),
    ],
    "idle branches in a row": [statement("if", [statement("get", v="b")], x="b", y="a"), HOLE],
    "loops never entered": [
        statement("while", [HOLE], x="0", y="b", test="ne"),
        statement("copy", v="b", x="1"),
        statement("print"),
    ],
}


@pytest.mark.interpreted
@pytest.mark.parametrize("format_name", LANGUAGES)
@pytest.mark.parametrize("name", CHAINS)
def test_a_longer_chain_takes_no_more_rounds(name, format_name):
    assert extra_readings(format_name, CHAINS[name]) <= 0


def test_fixes_keep_what_motifs_do():
    ended = [tried_as_jitir(draw(Random(seed))) for seed in SEEDS]
    assert sum(ended) > len(SEEDS) / 2


@pytest.mark.judge
def test_lli_agrees():
    motifs = [*CHAINS.values(), *(draw(Random(seed)) for seed in SEEDS)]
    assert sum(map(tried_as_llvm, motifs)) > len(motifs) / 2
