"""The compiled wheel says what the checkout says, byte for byte: `make test COMPILED=1`."""

import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from irsight import is_compiled
from irsight.formats.catalog import CATALOG
from tests.robustness.mutations import mutant, real_texts
from tests.support.command import COMMAND

ROOT = Path(__file__).parents[2]
CHECKOUT = {"PYTHONPATH": os.pathsep.join([str(ROOT / "optimizer"), str(ROOT / "server")])}
MUTANTS = int(os.environ.get("IRSIGHT_MUTANTS", 300))

pytestmark = pytest.mark.skipif(not is_compiled(), reason="this is the checkout")


def answer(*arguments, environment=None):
    done = subprocess.run(
        [*COMMAND, *arguments], env=os.environ | (environment or {}), capture_output=True
    )
    return done.returncode, done.stdout.splitlines(), done.stderr.splitlines()


def test_the_two_are_different_builds():
    assert answer("--version") != answer("--version", environment=CHECKOUT)


@pytest.mark.parametrize("entry", CATALOG, ids=lambda entry: entry.name)
def test_findings_and_fixes_are_the_same(entry, tmp_path):
    random, texts = Random(1), real_texts(entry.name, with_corpus=True)
    mutants = [mutant(random, entry.name, texts) for _ in range(MUTANTS)]
    for number, text in enumerate([*texts, *mutants]):
        (tmp_path / f"{number}{entry.suffix}").write_bytes(text.encode("utf-8", "surrogateescape"))
    for mode in ("--output-format=full", "--diff"):
        arguments = ("check", "--select=ALL", mode, tmp_path)
        compiled = answer(*arguments)
        assert compiled == answer(*arguments, environment=CHECKOUT)
        assert compiled[1] and not any(b"irsight failed" in line for line in compiled[2])
