"""What holds for every test."""

import os

import pytest
from hypothesis import settings

# A run must not depend on luck, on earlier runs or on the speed of the machine.
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def plain_environment():
    """The user's taste in colours must not reach the programs under test."""
    for name in ("FORCE_COLOR", "NO_COLOR"):
        os.environ.pop(name, None)
