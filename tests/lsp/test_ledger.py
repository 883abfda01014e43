from random import Random

import pytest

from irsight.engine.parts import Parts
from irsight.formats.jitir import FORMAT
from irsight_server.lsp.encoding import Template
from irsight_server.lsp.ledger import Ledger


@pytest.mark.parametrize("seed", range(30))
def test_the_nearest_findings_are_picked(seed):
    random = Random(seed)
    sizes = [random.choice([1, 2, 5, 60]) for _ in range(30)]
    parts = Parts(FORMAT, "".join("func @f() {\n" + "  ret\n" * size + "}\n" for size in sizes))
    ledger, lines = Ledger(parts), []
    for part, first_line in parts.with_first_lines():
        own = sorted(random.sample(range(part.line_count), random.choice([0, 0, 1, 3])))
        ledger.enter(part, [Template("%d", (line,)) for line in own])
        lines += [first_line + line for line in own]
    for room in (0, 1, 7, len(lines) - 1, len(lines) + 1):
        focus = random.randrange(sum(sizes))
        choice = ledger.nearest(parts.at(parts.line(focus)[0]), focus, room)
        picked = [int(line) for piece in choice.pieces for line in piece.split(",") if line]
        distances = sorted(abs(line - focus) for line in lines)
        assert sorted(abs(line - focus) for line in picked) == distances[:room]
        assert choice.size == len(picked)
