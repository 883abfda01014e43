import pytest

from tests.support import csmith

NEVER_END = {9, 11, 19, 23}
SEEDS = sorted(set(range(1, 25)) - NEVER_END)


@pytest.mark.judge
@pytest.mark.parametrize("seed", SEEDS)
def test_the_checksum_stays(seed):
    assert csmith.check(seed, single_fixes=3), "this seed's program does not end"


@pytest.mark.judge
def test_a_program_that_crashes_by_itself_is_not_judged(monkeypatch):
    crashing = "define i32 @main() {\n  store volatile i32 0, ptr null\n  ret i32 0\n}\n"
    monkeypatch.setattr(csmith, "compiled", lambda _: crashing)
    assert not csmith.check(1, single_fixes=0)
