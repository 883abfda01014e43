"""The fenced blocks of the manual, by their language.

- `console`: if each `$ ` line runs irsight, on a copy of `examples/`, it must print what follows
  it: standard output, then standard error. A line `...` stands for any lines.
- `sh`: each line that runs irsight on an example must work.
- The name of a format: the text must be valid. `toml` and `json` must parse.
"""

import json
import re
import shlex
import shutil
import tomllib

import pytest

from irsight.formats.catalog import NAMES
from tests.docs.pages import ROOT, blocks
from tests.support.fixes import analysed, findings

_RUNS_IRSIGHT = re.compile(r"(?:\.venv/bin/)?irsight ([^|&<>;$*]*)")


def arguments_of(command):
    """None unless it is one plain run of irsight."""
    found = _RUNS_IRSIGHT.fullmatch(command)
    return found and shlex.split(found[1], comments=True)


def steps_of(transcript):
    """The arguments and the output of each command."""
    steps = (step.partition("\n") for step in re.split(r"(?m)^\$ ", transcript)[1:])
    return [(arguments_of(command), output) for command, _, output in steps]


def shows(shown, printed):
    lines = [line.rstrip() for line in shown.strip("\n").splitlines()]
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
    tidy = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, tidy) is not None


def each(found):
    return pytest.mark.parametrize("block", list(found), ids=lambda block: block.place)


@pytest.fixture(autouse=True)
def examples(in_empty_folder):
    shutil.copytree(ROOT / "examples", "examples")


def test_only_dots_stand_for_other_lines():
    assert shows("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not shows("a\nd\n", "a\nb\nd\n")
    assert not shows("a\n...\nd\n", "a\nd\ne\n")


@each(b for b in blocks("console") if all(arguments for arguments, _ in steps_of(b.text)))
def test_a_session_prints_what_it_shows(irsight, block):
    for arguments, shown in steps_of(block.text):
        done = irsight(*arguments)
        assert shows(shown, done.out + done.err), f"{arguments} printed:\n{done.out}{done.err}"


@each(b for b in blocks("sh") if re.search(r"(?m)^\S*irsight .*examples", b.text))
def test_commands_on_the_examples_work(irsight, block):
    for line in block.text.splitlines():
        if "examples" in line and (arguments := arguments_of(line)):
            done = irsight(*arguments)
            assert done.status in ((0, 1) if arguments[0] == "check" else (0,)), done.err


@each(blocks(*NAMES))
def test_ir_is_valid(block):
    document = analysed(block.language, block.text)
    assert [found.message for _, found in findings(document) if found.problem] == []


@each(blocks("toml", "json"))
def test_settings_parse(block):
    assert {"toml": tomllib, "json": json}[block.language].loads(block.text)
