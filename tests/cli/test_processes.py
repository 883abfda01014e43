"""Workers, signals, pipes and what is imported."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.command import CLEAN, COMMAND, TIMEOUT, WASTEFUL, many_functions, spawn

CALLERS = "".join(f"func @g{n}(%x) {{\n  call @f{n}(%x)\n  ret %x\n}}\n" for n in range(20))
STUCK_WORKERS = """
import os, time
from irsight_server.cli import checking, main

def stick(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)

checking.source_of = stick
main.main()
"""


@pytest.fixture
def one_big_file(write):
    write("a.jitir", many_functions(40, padding=8000) + CALLERS)


@pytest.fixture
def many_files(write):
    for number in range(30):
        write(f"{number}.jitir", many_functions(1 + number % 3, padding=5000))


def traced(*arguments):
    """The output of a check, and the modules that it imported."""
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 1, done.stderr[-1000:]
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("option", ["--output-format=json", "--diff"])
@pytest.mark.parametrize("files", ["one_big_file", "many_files"])
def test_the_output_does_not_depend_on_jobs(request, files, option):
    request.getfixturevalue(files)
    alone, modules_alone = traced(option, "--jobs=1")
    spread, modules = traced(option, "--jobs=3")
    assert alone == spread
    assert "multiprocessing" in modules - modules_alone


def test_a_small_check_imports_little(write):
    write("a.jitir", WASTEFUL)
    _, modules = traced("a.jitir", "--jobs=8")
    assert "lark" in modules
    costly = {"pygls", "lsprotocol", "multiprocessing", "pathspec", "tomllib", "difflib", "json"}
    assert modules & {*costly, "irsight.formats.llvm", "irsight.interpreter"} == set()


@pytest.fixture
def stuck_run(many_files):
    """A run in a process group of its own, and its two workers, which are busy for good."""
    command = [sys.executable, "-c", STUCK_WORKERS, "check", "--jobs=2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        yield process, [int(process.stdout.readline()) for _ in range(2)]
        if not process.stdout.closed:
            os.killpg(process.pid, signal.SIGKILL)


# The pipes close only once every worker has ended, so `communicate` proves that they have.


def test_workers_end_with_a_killed_parent(stuck_run):
    process, _ = stuck_run
    process.kill()
    assert process.communicate(timeout=TIMEOUT) == (b"", b"")


def test_ctrl_c_ends_quietly(stuck_run):
    process, _ = stuck_run
    os.killpg(process.pid, signal.SIGINT)
    assert (*process.communicate(timeout=TIMEOUT), process.returncode) == (b"", b"", 130)


def test_a_killed_worker_is_exit_2(stuck_run):
    process, workers = stuck_run
    os.kill(workers[0], signal.SIGKILL)
    _, complaint = process.communicate(timeout=TIMEOUT)
    assert process.returncode == 2
    assert b"a worker process was killed" in complaint


@pytest.mark.parametrize("arguments", [["check"], ["check", "--diff"], ["cfg", "a.jitir"]])
def test_a_closed_pipe_ends_quietly(write, arguments):
    write("a.jitir", WASTEFUL)
    reading, writing = os.pipe()
    os.close(reading)
    process = spawn(*arguments, stdout=writing)
    os.close(writing)
    assert (process.communicate(timeout=TIMEOUT)[1], process.returncode) == (b"", 141)


@pytest.mark.interpreted
def test_a_broken_installation_is_exit_2_and_not_a_finding():
    script = (
        "import sys; sys.modules['irsight.ir.editor'] = None;"
        "from irsight_server.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "check"], capture_output=True)
    assert done.returncode == 2
    assert b"irsight.ir.editor" in done.stderr


def test_a_file_may_be_a_pipe():
    process = spawn("check", "--format=jitir", "/dev/stdin", stdin=subprocess.PIPE)
    output, _ = process.communicate(CLEAN.encode(), TIMEOUT)
    assert (process.returncode, output) == (0, b"No findings in 1 file.\n")
