"""irsight as a user gets it: installed far from the checkout, or by pre-commit."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from irsight.formats.catalog import CATALOG
from tests.support import judges
from tests.support.command import CLEAN, COMMAND, WASTEFUL
from tests.support.wire import Wire

ROOT = Path(__file__).parents[2]
SHIPPED = ["optimizer", "server", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]
HOOKS = ".pre-commit-hooks.yaml"
TIMEOUT = 300


def run(*command, cwd, status=0):
    """Nothing of this checkout or of this user's caches can help the command."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))}
    environment["PRE_COMMIT_HOME"] = str(cwd.parent / "pre-commit")
    done = subprocess.run(
        command, cwd=cwd, env=environment, input=b"", capture_output=True, timeout=TIMEOUT
    )
    assert done.returncode == status, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def commit_all(folder):
    git = [judges.tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", cwd=folder)
    run(*git, "add", ".", cwd=folder)
    run(*git, "commit", "--no-gpg-sign", "--message=Start", cwd=folder)


@pytest.fixture
def repository(tmp_path):
    """The working tree as a commit, so that what is not yet committed is tested too."""
    folder = tmp_path / "repository"
    folder.mkdir()
    for name in (*SHIPPED, HOOKS):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    commit_all(folder)
    return folder


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "a.jitir").write_text(WASTEFUL)
    return folder


def rules_from_server(irsight, project):
    uri = (project / "a.jitir").as_uri()
    with Wire([irsight, "server"]) as server:
        server.initialize({"textDocument": {"publishDiagnostics": {"versionSupport": True}}})
        server.open(uri, WASTEFUL)
        diagnostics = server.diagnostics(uri, ready=bool)
        server.result("shutdown")
        server.notify("exit")
        assert server.process.wait(TIMEOUT) == 0
    return [diagnostic["code"] for diagnostic in diagnostics]


@pytest.mark.judge
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_clean_installation_checks_and_serves(repository, project, tmp_path, origin):
    requirement = f"git+{repository.as_uri()}"
    if origin == "wheel":
        # `build` makes the wheel from a source archive, and so tests that too.
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=repository)
        (requirement,) = tmp_path.glob("dist/*.whl")
    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent, cwd=project)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    run(*pip, "install", requirement, cwd=project)
    shutil.rmtree(repository)

    shutil.copytree(ROOT / "examples", project / "examples")
    found = run(programs / "irsight", "check", cwd=project, status=1)
    assert found == run(*COMMAND, "check", cwd=project, status=1)
    assert rules_from_server(programs / "irsight", project) == ["dead-code"]


@pytest.mark.judge
@pytest.mark.parametrize(
    ("hook", "says", "leaves"),
    [("irsight", "warning[dead-code]", WASTEFUL), ("irsight-fix", "Fixed 1 file", CLEAN)],
    ids=["irsight", "irsight-fix"],
)
def test_pre_commit_runs_the_hook(repository, project, hook, says, leaves):
    (project / "irsight.toml").write_text('exclude = ["vendored.jitir"]\n')
    (project / "vendored.jitir").write_text(WASTEFUL)
    commit_all(project)
    command = [sys.executable, "-m", "pre_commit", "try-repo", repository, hook, "--all-files"]
    output = run(*command, cwd=project, status=1)
    assert says in output
    assert "vendored" not in output
    assert (project / "a.jitir").read_text() == leaves
    assert (project / "vendored.jitir").read_text() == WASTEFUL


def test_the_hooks_take_every_format():
    patterns = re.findall(r"files: (.*)", (ROOT / HOOKS).read_text())
    assert len(patterns) == 2
    assert all(re.search(pattern, f"a{entry.suffix}") for pattern in patterns for entry in CATALOG)
