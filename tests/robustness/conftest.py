import pytest

from tests.cli.conftest import found, in_empty_folder, irsight, write  # noqa: F401
from tests.robustness.samples import SAMPLES


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.name)
def sample(request):
    return request.param


@pytest.fixture
def check(sample, found, write):  # noqa: F811
    """The rule, line and message of each finding in some bytes."""

    def findings(data):
        write(sample.name, data)
        return found("--select=ALL", sample.name, fields=("rule", "line", "message"))

    return findings


@pytest.fixture
def fix(sample, irsight, write):  # noqa: F811
    """Some bytes after `--fix`."""

    def fixed(data, rules="ALL"):
        path = write(sample.name, data)
        done = irsight("check", "--fix", "--select", rules, sample.name)
        assert done.status == 0, done.out + done.err
        return path.read_bytes()

    return fixed
