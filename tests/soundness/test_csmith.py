import pytest

from tests.support import csmith

NEVER_END = {9, 11, 19, 23}
SEEDS = sorted(set(range(1, 25)) - NEVER_END)


@pytest.mark.judge
@pytest.mark.parametrize("seed", SEEDS)
def test_the_checksum_stays(seed):
    assert csmith.check(seed, single_fixes=3), "this seed's program does not end"
