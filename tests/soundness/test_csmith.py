import pytest

from tests.support import csmith

SEEDS = range(1, 21)


@pytest.mark.judge
@pytest.mark.parametrize("seed", SEEDS)
def test_the_checksum_stays(seed):
    assert csmith.check(seed, single_fixes=3), "this seed's program does not end"
