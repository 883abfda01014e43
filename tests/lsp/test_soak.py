import pytest

from tests.support.soak import soak


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_server_keeps_up_with_random_edits_and_requests(encoding):
    assert soak(200, seed=len(encoding), encoding=encoding)["answered"] > 100
