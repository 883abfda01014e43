from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from irsight.engine import unit
from irsight.formats.jitir import FORMAT
from irsight.ir import ops
from irsight.rules.rule import Finding, Level, Rule, deletion
from tests.generated import soundness
from tests.generated.behaviour import read_functions
from tests.generated.programs import generate, programs
from tests.generated.reduce import described, minimized
from tests.generated.soundness import ALL_RULES, Trial, ViolationError

PROGRAMS = 200
SINGLE_FIXES = 2
KEPT = sorted(Path(__file__).with_name("kept").glob("*.jitir"))


def checked(text, *, optimistic=True, choose=list):
    try:
        return Trial(text, optimistic=optimistic).check(choose)
    except ViolationError as error:
        pytest.fail(described(*minimized(text, error, optimistic=optimistic)), pytrace=False)


def test_fixes_are_sound_and_every_rule_fires():
    fired = Counter()
    for seed in range(PROGRAMS):
        random = Random(seed)
        text = generate(random)

        def some(found, random=random):
            return random.sample(found, min(SINGLE_FIXES, len(found)))

        fired += checked(text, optimistic=seed % 4 != 0, choose=some)
    assert fired.keys() == ALL_RULES


@settings(
    max_examples=10,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(programs())
def test_each_fix_is_sound_alone(text):
    checked(text)


@pytest.mark.parametrize("optimistic", [True, False])
@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_program_kept_from_a_campaign(path, optimistic):
    checked(path.read_text("utf-8"), optimistic=optimistic)


def test_the_programs_use_the_whole_language():
    opcodes = {
        occurrence.name
        for seed in range(PROGRAMS)
        for chunk in FORMAT.split(generate(Random(seed)))
        if chunk.name == "@work"
        for occurrence in FORMAT.module([]).occurrences(chunk)
    }
    assert FORMAT.opcodes.keys() - opcodes <= {"declare"}


@pytest.mark.parametrize("seed", range(40))
def test_an_unchanged_program_is_written_as_it_was_read(seed):
    text = generate(Random(seed)).replace(", ", " ,\t").replace(" = ", "=").replace("\n", " \r\n")
    for function in read_functions(text).values():
        assert not function.problems
        assert FORMAT.module([]).write(function) == []


@pytest.mark.parametrize("victim", [ops.STORE, ops.GUARD, ops.FILL, ops.DEBUGGER], ids=str)
@pytest.mark.interpreted
def test_a_wrong_rule_is_caught_and_its_program_minimized(victim, monkeypatch):
    def find(analyses):
        if analyses.function.name == "@work":
            doomed = (instr for instr in analyses.reachable if instr.op is victim)
            yield from (Finding(instr, "in the way", "Delete", deletion(instr)) for instr in doomed)

    monkeypatch.setattr(unit, "PASSES", (Rule("reckless", Level.WARNING, find),))
    monkeypatch.setattr(soundness, "ALL_RULES", frozenset({"reckless"}))
    with pytest.raises(ViolationError, match="reckless: the behaviour differs") as caught:
        for seed in range(100):
            Trial(text := generate(Random(seed))).check_single_fixes()
    if victim is ops.STORE:
        small, violation = minimized(text, caught.value)
        assert len(small) < len(text) / 2
        assert violation.symptom == "the behaviour differs"
