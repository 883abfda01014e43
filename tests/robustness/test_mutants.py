"""A short, seeded run of what `make fuzz` does, and the inputs that it has failed on."""

from random import Random

import pytest

from irsight.formats.catalog import NAMES
from tests.robustness.invariants import check_text
from tests.robustness.mutations import mutant, real_texts
from tests.support.fixes import fixed

MUTANTS = 60


@pytest.mark.parametrize("format_name", NAMES)
def test_mutants_of_real_files(format_name):
    random, texts = Random(1), real_texts(format_name)
    for _ in range(MUTANTS):
        check_text(format_name, mutant(random, format_name, texts))


def test_a_debugger_statement_of_an_unknown_version_is_written_as_it_was():
    assert fixed("v8", "Ldar a0\nLdar a0\nDebugger\n") == "Ldar a0\nDebugger\n"


def test_a_block_goes_in_the_same_run_as_the_last_use_of_its_address():
    address = "  %a = ptrtoint ptr blockaddress(@f, %b) to i64\n"
    text = "define void @f() {{\n{}  ret void\n{}}}\n"
    assert fixed("llvm", text.format(address, "b:\n  ret void\n")) == text.format("", "")
