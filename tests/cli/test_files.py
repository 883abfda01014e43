"""Files as users really have them, and what can go wrong while one is replaced."""

import gzip
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from irsight_server.cli import check, sources
from tests.support.command import CLEAN, COMMAND, TIMEOUT, WASTEFUL, many_functions

ODD_COMMENT = b"; \x0c \xe2\x80\xa8 \xf0\x9f\x98\x80 \xff\xfe \x00 \x1b[2J\n"
HABITS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "mixed": lambda data: data.replace(b"{\n", b"{\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "tabs": lambda data: data.replace(b"  ", b"\t"),
    "no last newline": lambda data: data.rstrip(),
    "odd comment": lambda data: data.replace(b"{\n", b"{ " + ODD_COMMENT),
}


@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_a_fix_keeps_every_other_byte(irsight, found, write, habit):
    before, after = habit(WASTEFUL.encode()), habit(CLEAN.encode())
    path = write("a.jitir", before)
    assert found(fields=("rule", "line")) == [("dead-code", 2)]
    assert irsight("check", "--fix", "--format=jitir", "-", stdin=before).stdout == after
    assert irsight("check", "--fix").status == 0
    assert path.read_bytes() == after


@pytest.mark.judge
@pytest.mark.parametrize("name", ["a.jitir", "sub folder/a b.jitir", 'é"\\\t\udcff.jitir'])
@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_patch_applies_the_diff_exactly(irsight, write, habit, name):
    path = write(name, habit(WASTEFUL.encode()))
    patch = irsight("check", "--diff").stdout
    subprocess.run(["patch", "--batch", "--fuzz=0", "-p0"], input=patch, check=True)
    assert path.read_bytes() == habit(CLEAN.encode())


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"BC\xc0\xde\x35\x14\0\0", "LLVM bitcode; turn it into text with `llvm-dis`"),
        (b"\xde\xc0\x17\x0b\0\0\0\0", "LLVM bitcode"),
        (CLEAN.encode("utf-16"), "iconv -f UTF-16 -t UTF-8"),
        (CLEAN.encode("utf-16-le"), "binary or UTF-16"),
        (CLEAN.encode("utf-16-be"), "binary or UTF-16"),
        (CLEAN.encode("utf-32"), "iconv -f UTF-32 -t UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0), "unpack it"),
        (b"\x7fELF\2\1\1\0", "machine code"),
        (b'{\n "functions": []}', "bril2txt"),
        (b"\x89PNG" + bytes(64), "binary or UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_gets_its_cause_and_stops_no_other(irsight, write, data, advice):
    wrong, right = write("a.ll", data), write("b.jitir", WASTEFUL)
    done = irsight("check", "--fix")
    assert (done.status, wrong.read_bytes(), right.read_text()) == (2, data, CLEAN)
    assert advice in done.err
    assert done.err.count("\n") == 1


@pytest.mark.parametrize("name", ["huge.ll", "/dev/zero"])
def test_too_much_is_refused_under_a_cap_on_memory(write, name):
    os.truncate(write("huge.ll", ""), 8 << 30)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    command = [*COMMAND, "check", name]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, preexec_fn=cap)
    assert done.returncode == 2
    assert f"larger than the limit of {sources.MAX_FILE_MIB} MiB" in done.stderr


def test_a_fix_keeps_permissions_and_links(irsight, write):
    real = write("elsewhere/real.txt", WASTEFUL)
    real.chmod(0o751)
    owner = (1234, 4321) if os.geteuid() == 0 else (os.getuid(), os.getgid())
    os.chown(real, *owner)
    os.utime(real, (1, 1))
    Path("a.jitir").symlink_to(real)
    irsight("check", "--fix")
    status = real.stat()
    assert (real.read_text(), Path("a.jitir").readlink()) == (CLEAN, real)
    assert (status.st_mode & 0o7777, status.st_uid, status.st_gid) == (0o751, *owner)
    assert status.st_mtime > 1


def test_a_file_without_fixes_is_not_touched(irsight, write):
    path = write("a.jitir", CLEAN)
    before = path.stat()
    irsight("check", "--fix")
    assert (path.stat().st_ino, path.stat().st_ctime_ns) == (before.st_ino, before.st_ctime_ns)


def test_a_file_that_changed_meanwhile_is_not_overwritten(irsight, write, monkeypatch):
    path, newer = write("a.jitir", WASTEFUL), WASTEFUL.replace("1", "2")
    replace_file = check.replace_file

    def replace_after_the_user_saves(*arguments):
        path.write_text(newer)
        return replace_file(*arguments)

    monkeypatch.setattr(check, "replace_file", replace_after_the_user_saves)
    done = irsight("check", "--fix")
    assert (done.status, done.out, path.read_text()) == (2, "", newer)
    assert "changed meanwhile" in done.err
    assert list(Path().iterdir()) == [path]


def test_a_write_that_runs_out_of_room_loses_nothing(write):
    text = many_functions(10, padding=100)
    path = write("a.jitir", text)

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "XDG_CACHE_HOME": os.devnull}
    done = subprocess.run(
        [*COMMAND, "check", "--fix"], capture_output=True, preexec_fn=cap, env=environment
    )
    assert (done.returncode, path.read_text()) == (2, text)
    assert b"left as it was: File too large" in done.stderr
    assert list(Path().iterdir()) == [path]


def test_a_kill_while_writing_loses_nothing(write):
    path = write("a.jitir", WASTEFUL)
    script = (
        "import os; from irsight_server.cli.main import main;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "check", "--fix"], check=False)
    assert (done.returncode, path.read_text()) == (-signal.SIGKILL, WASTEFUL)
