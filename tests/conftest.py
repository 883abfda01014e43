"""What holds for every test."""

import os

import pytest
from hypothesis import settings

from irsight import is_compiled

# A run must not depend on luck, on earlier runs or on the speed of the machine.
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


def pytest_runtest_setup(item):
    if item.get_closest_marker("interpreted") and is_compiled():
        pytest.skip("compiled code cannot be patched")


@pytest.fixture(scope="session", autouse=True)
def plain_environment():
    """The user's taste in colours must not reach the programs under test."""
    for name in ("FORCE_COLOR", "NO_COLOR"):
        os.environ.pop(name, None)
